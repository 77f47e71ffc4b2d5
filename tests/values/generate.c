// SPDX-License-Identifier: GPL-2.0
/*
 * Usage: generate SEED program|module SOURCE PROBES
 *
 * Writes a random C file that logs its own values, and the probes that must record the same, one
 * spec a line. Probe N is the event pN, and its arguments are a0, a1 and so on.
 *
 * An odd seed gives a plain program: its data are known only at run time, and each value is logged
 * just after its probe. An even seed gives a harsh one. Its data can be folded at compile time, and
 * half of its probes are on assignments, which may become no instruction, with values that were
 * logged before and may be dead.
 */
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define FUNCTIONS 10
#define MAX_PARAMETERS 10
#define MAX_VALUES 512
#define MAX_ARGUMENTS 6
#define COUNT(array) (int)(sizeof(array) / sizeof(*(array)))
#define PICK(array) (array)[below(COUNT(array))]

enum form {
	NUMBER,
	TEXT,
	ARRAY, /* of three numbers */
	REAL,
};

/* Something that can be probed, as C and perf probe both spell it. */
struct value {
	const char *text;
	enum form form;
	bool is_writable;
};

enum linkage {
	EXPORTED,
	STATIC, /* may be cloned */
	INLINED,
};

struct function {
	enum linkage linkage;
	int parameter_count;
	const char *types[MAX_PARAMETERS];
	const char *constants[MAX_PARAMETERS]; /* what every caller passes, or NULL */
};

static const char *const integers[] = {
	"int",		 "int",	      "long",		"unsigned",
	"unsigned long", "short",     "unsigned short", "signed char",
	"unsigned char", "long long",
};

static unsigned long long random_state;
static FILE *source, *probes;
static const char *source_name;
static bool has_floats, is_harsh;
static int line = 1, probe_count, name_count, indent;

static struct value values[MAX_VALUES]; /* in scope, the globals first */
static int value_count, global_count;
static struct value record_members[32];
static int member_count;
static struct function functions[FUNCTIONS];

/* splitmix64 */
static int below(int limit)
{
	unsigned long long bits = random_state += 0x9e3779b97f4a7c15;

	bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
	bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
	return (int)((bits ^ bits >> 31) % limit);
}

__attribute__((format(printf, 1, 2))) static const char *text(const char *format, ...)
{
	va_list arguments;
	char *result;

	va_start(arguments, format);
	if (vasprintf(&result, format, arguments) < 0)
		abort();
	va_end(arguments);
	return result;
}

/* One line of the source. */
#define emit(...) (fprintf(source, "%*s%s\n", 4 * indent, "", text(__VA_ARGS__)), line++)

static void declare(const char *name, enum form form, bool is_writable)
{
	if (value_count < MAX_VALUES)
		values[value_count++] = (struct value){ name, form, is_writable };
}

static const char *constant(void)
{
	int magnitude = below(3) ? below(200) : below(2000000000);

	return text("%d", below(3) ? magnitude : -magnitude);
}

/* Locals and parameters more often than globals. */
static struct value *any_value(void)
{
	int first = value_count > global_count && below(8) ? global_count : 0;

	return &values[first + below(value_count - first)];
}

static const char *operand(void)
{
	struct value *value;

	do
		value = any_value();
	while (value->form != NUMBER);
	return value->text;
}

static const char *expression(void)
{
	static const char *const operators[] = { "+", "-", "*", "^" };
	const char *left = operand(), *operator= PICK(operators);

	switch (is_harsh ? below(8) : -1) {
	case 0:
		return constant();
	case 1:
		return left;
	case 2:
		return text("%s %s %s", left, operator, constant());
	case 3:
		return text("%s %s", left, below(2) ? "& 0xff" : ">> 3");
	default:
		return text("%s %s (%s + input)", left, operator, operand());
	}
}

static void add_member(const char *name, enum form form)
{
	record_members[member_count++] = (struct value){ name, form, form == NUMBER };
}

static void emit_member(int i)
{
	const char *type = PICK(integers);

	switch (below(9)) {
	case 0:
	case 1:
		emit("%s m%d : %d;", below(2) ? "int" : "unsigned", i, 1 + below(30));
		break;
	case 2:
		emit("%s m%d : %d;", below(2) ? "long" : "unsigned long", i, 1 + below(50));
		break;
	case 3:
		emit("%s m%d[2][3];", type, i);
		add_member(text("m%d[%d][2]", i, below(2)), NUMBER);
		add_member(text("m%d[0]", i), ARRAY);
		return;
	case 4:
		emit("union { %s m%d; struct { char low%d; short high%d; }; };", type, i, i, i);
		add_member(text("high%d", i), NUMBER);
		break;
	case 5:
		emit("struct pair m%d;", i);
		add_member(text("m%d.y", i), NUMBER);
		return;
	default:
		emit("%s m%d;", type, i);
	}
	add_member(text("m%d", i), NUMBER);
}

static void emit_types(void)
{
	emit("#include \"log.h\"");
	emit("enum colour { RED, GREEN = 5, DARK = -2 };");
	emit("struct pair { int x, y; };");
	emit("struct span { long start; unsigned long length; };");
	emit("struct large { long a; int b; short c; long d[3]; };");
	emit("struct record {");
	for (int i = 0; i < 10; i++)
		emit_member(i);
	emit("const char *name; struct record *next;");
	emit("}%s;", below(4) ? "" : " __attribute__((packed))");
}

static void emit_globals(void)
{
	emit("volatile int input = %s;", constant());
	emit("struct record first = { .name = \"first\" };");
	emit("static struct record second = { .name = \"second\", .next = &first };");
	emit("struct record *volatile records[] = { &first, &second };");
	for (int i = 0; i < 4; i++) {
		const char *type = PICK(integers);

		emit("%s%s g%d = %s;", i % 2 ? "static " : "", type, i, constant());
		declare(text("g%d", i), NUMBER, true);
	}
	declare(text("first.%s", record_members[0].text), record_members[0].form, false);
	declare("second.name", TEXT, false);
	global_count = value_count;
}

static void declare_as(const char *type, const char *name)
{
	if (!strcmp(type, "struct record *")) {
		for (int i = 0; i < 3; i++) {
			struct value *member = &record_members[below(member_count)];

			declare(text("%s->%s%s", name, i ? "" : "next->", member->text),
				member->form, false);
		}
		declare(text("%s->name", name), TEXT, false);
	} else if (!strcmp(type, "struct pair")) {
		declare(text("%s.x", name), NUMBER, true);
		declare(text("%s.y", name), NUMBER, true);
	} else if (!strcmp(type, "struct span")) {
		declare(text("%s.start", name), NUMBER, true);
		declare(text("%s.length", name), NUMBER, true);
	} else if (!strcmp(type, "struct large")) {
		declare(text("%s.c", name), NUMBER, true);
		declare(text("%s.d", name), ARRAY, false);
	} else if (!strcmp(type, "const char *") || !strcmp(type, "double")) {
		declare(name, *type == 'c' ? TEXT : REAL, false);
	} else {
		declare(name, NUMBER, true);
	}
}

static const char *any_type(void)
{
	static const char *const others[] = {
		"struct record *", "struct record *", "struct pair", "struct span", "struct large",
		"const char *",	   "enum colour",     "_Bool",	     "double",
	};
	const char *type = below(5) < 3 ? PICK(integers) : PICK(others);

	return has_floats || strcmp(type, "double") ? type : "char";
}

static const char *value_of(const char *type)
{
	const char *number = expression();

	if (!strcmp(type, "struct record *"))
		return !is_harsh ? "records[input & 1]" :
		       below(2)	 ? "&second" :
				   "(input & 1 ? &first : first.next)";
	if (!strcmp(type, "const char *"))
		return is_harsh && below(2) ? text("\"text%d\"", below(100)) : "first.name";
	if (!strcmp(type, "struct large"))
		return text("(struct large){ 1, 2, %s, { 4, %s, 6 } }", number, operand());
	if (!strncmp(type, "struct", strlen("struct")))
		return text("(%s){ %s, %s }", type, number, expression());
	return text("(%s)(%s)", type, number);
}

static const char *logged_form(const struct value *value)
{
	const char *name = value->text;

	switch (value->form) {
	case TEXT:
		return text("digest_text(%s)", name);
	case ARRAY:
		return text("DIGEST(DIGEST(%s[0], %s[1]), %s[2])", name, name, name);
	case REAL:
		return text("(union { double real; long bits; }){ %s }.bits", name);
	default:
		return name;
	}
}

/* Logs some of the values in scope, and returns them as the arguments of a spec. */
static const char *emit_notes(int probe)
{
	const char *arguments = "";

	for (int i = 0; i < MAX_ARGUMENTS; i++) {
		struct value *value = any_value();

		emit("note(%d, %d, %s);", probe, i, logged_form(value));
		arguments = text("%s a%d=%s%s", arguments, i, value->text,
				 value->form == TEXT ? ":string" : "");
	}
	return arguments;
}

static void emit_assignment(void)
{
	struct value *value;

	do
		value = any_value();
	while (!value->is_writable);
	emit("%s = %s;", value->text, expression());
}

static void emit_probed_line(void)
{
	int probe = probe_count++, probed = line;
	bool is_assignment = is_harsh && below(2);
	const char *arguments;

	if (!is_assignment)
		emit("escape(0);");
	arguments = emit_notes(probe);
	if (is_assignment) {
		probed = line;
		emit_assignment();
	}
	fprintf(probes, "p%d=%s:%d%s\n", probe, source_name, probed, arguments);
}

static const char *call_of(int callee)
{
	const struct function *function = &functions[callee];
	const char *arguments = "";

	for (int i = 0; i < function->parameter_count; i++)
		arguments = text("%s%s%s", arguments, i ? ", " : "",
				 function->constants[i] ?: value_of(function->types[i]));
	return text("f%d(%s)", callee, arguments);
}

static void emit_local(void)
{
	const char *name = text("v%d", name_count++), *type = any_type();

	switch (below(8)) {
	case 0:
		emit("static int %s = %s;", name, constant());
		emit("%s++;", name);
		declare(name, NUMBER, true);
		return;
	case 1:
		emit("long %s = %s;", name, expression());
		emit("long *to_%s = &%s;", name, name);
		declare(text("to_%s[0]", name), NUMBER, true);
		return;
	case 2:
		emit("int %s[3] = { 7, %s, 9 };", name, expression());
		emit("escape(%s);", name);
		declare(name, ARRAY, false);
		return;
	default:
		emit("%s %s = %s;", type, name, value_of(type));
		if (!below(5))
			emit("escape(&%s);", name);
		declare_as(type, name);
	}
}

static void emit_statements(int function, int count, int depth);

static void emit_block(int function, int depth)
{
	const char *counter = text("i%d", name_count++);
	int outer = value_count;

	if (below(2)) {
		emit("for (int %s = 0; %s < 2 + (input & 1); %s++) {", counter, counter, counter);
		declare(counter, NUMBER, false);
	} else {
		emit("if ((%s ^ input) & 6) {", operand());
	}
	indent++;
	/* Every function has a "shade", which this one hides. */
	if (below(2))
		emit("long shade = input + %d;", below(1000));
	emit_statements(function, 2, depth + 1);
	emit_probed_line();
	indent--;
	emit("}");
	value_count = outer;
}

static void emit_statements(int function, int count, int depth)
{
	while (count--) {
		int choice = below(12);

		if (choice < 4)
			emit_local();
		else if (choice < 6)
			emit_assignment();
		else if (choice < 8 && depth < 2)
			emit_block(function, depth);
		else if (choice == 8 && function > 1 && !depth)
			emit("shade += %s;", call_of(below(2)));
		else
			emit_probed_line();
	}
}

static void emit_head(int number, const char *result)
{
	static const char *const linkages[] = {
		[EXPORTED] = "__attribute__((__noinline__))",
		[STATIC] = "static __attribute__((__noinline__))",
		[INLINED] = "static inline __attribute__((__always_inline__))",
	};
	struct function *function = &functions[number];
	const char *parameters = "";

	function->linkage = below(COUNT(linkages));
	function->parameter_count = 1 + below(below(3) ? 4 : MAX_PARAMETERS);
	for (int i = 0; i < function->parameter_count; i++) {
		const char *type = function->types[i] = any_type(), *name = text("p%d", i);

		if (!strcmp(type, "int") && !below(3))
			function->constants[i] = constant();
		parameters = text("%s%s%s %s", parameters, i ? ", " : "", type, name);
		declare_as(type, name);
	}
	emit("%s %s f%d(%s)", linkages[function->linkage], result, number, parameters);
}

static void emit_function(int number)
{
	const char *result = PICK(integers);
	int probe = probe_count++;

	emit_head(number, result);
	emit("{");
	indent++;
	fprintf(probes, "p%d=f%d%s\n", probe, number, emit_notes(probe));
	if (!below(4))
		emit("escape(&p%d);", below(functions[number].parameter_count));
	emit("long shade = input + %d;", number);
	declare("shade", NUMBER, true);
	emit_statements(number, 6, 0);
	emit("%s result = shade + (%s);", result, expression());
	if (functions[number].linkage != INLINED) {
		emit("note(%d, 0, result);", probe_count);
		fprintf(probes, "p%d=f%d%%return a0=$retval\n", probe_count++, number);
	}
	emit("return result;");
	indent--;
	emit("}");
	value_count = global_count;
}

static void emit_driver(void)
{
	emit("void run_cases(void)");
	emit("{");
	indent++;
	emit("first.next = &second;");
	for (int i = 0; i < 2 * member_count; i++) {
		if (record_members[i / 2].is_writable)
			emit("%s.%s = input * %s;", i % 2 ? "first" : "second",
			     record_members[i / 2].text, constant());
	}
	emit("escape(&first);");
	for (int i = 0; i < 2 * FUNCTIONS; i++)
		emit("input = (input + %s) %% 1000003;", call_of(i % FUNCTIONS));
	indent--;
	emit("}");
}

int main(int argc, char **argv)
{
	if (argc != 5 || !(source = fopen(argv[3], "w")) || !(probes = fopen(argv[4], "w"))) {
		fputs("usage: generate SEED program|module SOURCE PROBES\n", stderr);
		return 2;
	}
	random_state = strtoull(argv[1], NULL, 0);
	is_harsh = random_state % 2 == 0;
	has_floats = !strcmp(argv[2], "program");
	source_name = basename(argv[3]);
	emit_types();
	emit_globals();
	for (int i = 0; i < FUNCTIONS; i++)
		emit_function(i);
	emit_driver();
	return fclose(source) || fclose(probes);
}
