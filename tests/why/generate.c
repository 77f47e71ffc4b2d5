// SPDX-License-Identifier: GPL-2.0
/*
 * Usage: generate SEED CASES TWIN
 *
 * Writes functions that fail in the ways that C code does, and run_cases(), which calls case_0()
 * with many inputs. The twin is the same program, except that each test notes when it has failed
 * the call. It prints "ID FUNCTION LINE" for each call that fails, with the lines of CASES.
 *
 * A seed from 2000 on also gives rows of tests that end alike and share values, which compilers
 * make one test of.
 */
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

#define FUNCTIONS 14
#define FIELDS 24
#define CALLS 120
#define FIRST_SEED_WITH_ROWS 2000

enum result_type {
	GIVES_INT,
	GIVES_LONG,
	GIVES_POINTER,
	GIVES_BOOL
};

static const struct {
	const char *name, *success, *failed_before, *failed_after;
} types[] = {
	{ "int", "0", "", " < 0" },
	{ "long", "r->v[1]", "", " < 0" },
	{ "int *", "&r->v[2]", "!", "" },
	{ "_Bool", "1", "!", "" },
};

static FILE *cases, *twin;
static unsigned long long state;
static int current;
static bool has_rows;
static enum result_type type_of[FUNCTIONS];

static int below(int limit)
{
	state = state * 6364136223846793005ULL + 1442695040888963407ULL;
	return (int)((state >> 33) % limit);
}

/* The texts last until the end. */
__attribute__((format(printf, 1, 2))) static const char *text(const char *format, ...)
{
	static char pool[1 << 20], *next = pool;
	const char *result = next;
	va_list arguments;

	va_start(arguments, format);
	next += vsnprintf(next, pool + sizeof(pool) - next, format, arguments) + 1;
	va_end(arguments);
	return result;
}

static void put_apart(const char *in_cases, const char *in_twin)
{
	fprintf(cases, "%s\n", in_cases);
	fprintf(twin, "%s\n", in_twin);
}

#define put(...)                                        \
	({                                              \
		const char *words_ = text(__VA_ARGS__); \
		put_apart(words_, words_);              \
	})

static const char *condition(void)
{
	int field = below(FIELDS), other = below(FIELDS), limit = below(6);

	switch (below(6)) {
	case 0:
		return text("r->v[%d] > %d", field, 93 + limit);
	case 1:
		return text("(r->v[%d] & 15) == %d", field, limit);
	case 2:
		return text("a + r->v[%d] < %d", field, 25 + limit);
	case 3:
		return text("r->v[%d] < 25 && r->v[%d] > 75", field, other);
	case 4:
		return text("r->v[%d] == %d || a == %d", field, 10 + limit, 20 + other);
	default:
		return text("r->v[%d] < %d", field, 2 + limit);
	}
}

static void put_condition(const char *before, const char *test, const char *after)
{
	put_apart(text("%s(%s)%s", before, test, after),
		  text("%s(BLAME(%s))%s", before, test, after));
}

static void put_test(const char *before, const char *after)
{
	put_condition(before, condition(), after);
}

/* Few errors, so that compilers can merge the returns. */
static const char *error(void)
{
	static const char *const errors[] = { "-22", "-22", "-22", "-1", "-12" };

	return type_of[current] > GIVES_LONG ? "0" : errors[below(5)];
}

static int choose_callee(void)
{
	int left = FUNCTIONS - current - 1;

	return current + 1 + below(left < 5 ? left : 5);
}

static const char *call(int callee)
{
	int field = below(FIELDS);

	return text(below(5) ? "case_%d(r, r->v[%d])" : "pointer_%d(r, r->v[%d])", callee, field);
}

static const char *fails(int callee)
{
	return text("%s%s%s", types[type_of[callee]].failed_before, call(callee),
		    types[type_of[callee]].failed_after);
}

static bool can_pass_on(int callee)
{
	return type_of[current] == type_of[callee] ||
	       (type_of[current] <= GIVES_LONG && type_of[callee] == GIVES_INT);
}

static void put_handled_call(void)
{
	const char *test = fails(choose_callee());

	put_apart(text("\tif (%s)", test), text("\tif (HANDLED(%s))", test));
	put("\t\tr->spare++;");
}

static void put_call(void)
{
	int callee = choose_callee();

	if (!below(4)) {
		put_handled_call();
	} else if (can_pass_on(callee) && below(4)) {
		put("\tresult = %s;", call(callee));
		put("\tif (%sresult%s)", types[type_of[callee]].failed_before,
		    types[type_of[callee]].failed_after);
		put(below(2) ? "\t\tgoto out;" : "\t\treturn result;");
	} else {
		put("\tif (%s)", fails(callee));
		put("\t\treturn %s;", error());
	}
}

static void put_switch(void)
{
	put("\tswitch (r->v[%d] & 7) {", below(FIELDS));
	for (int i = 0; i < 6; i++) {
		put("\tcase %d:", i);
		if (below(2)) {
			put_test("\t\tif ", "");
			put("\t\t\treturn %s;", error());
		}
		put("\t\tr->v[%d + %d] += a;", FIELDS, i);
		put("\t\tbreak;");
	}
	put("\t}");
}

/* Of the row's x and y, which run from -2 to 97, or of its rare bits. */
static const char *row_condition(int shape)
{
	const char *value = below(4) ? "x" : "y";

	switch (shape) {
	case 0:
		return text("%s == %d", value, below(2) ? below(40) : 0);
	case 1:
		return text("%s < %d", value, below(2) * below(4));
	case 2:
		return text("%s > %d", value, 92 + below(5));
	case 3:
		return text("bits & %d", 1 << below(6));
	default:
		return below(2) ? "x_is_high" : "y_is_high";
	}
}

static void put_row(void)
{
	const char *exit = below(3) ? text("return %s;", error()) : "goto out;";
	int layout = below(4), shape = below(5);

	put("\t{");
	put("\t\tint x = r->v[%d] - 2, y = r->v[%d] - 2;", below(FIELDS), below(FIELDS));
	put("\t\tint bits = x & y & a & r->v[%d];", below(FIELDS));
	put("\t\tint x_is_high = (x + 2) / 96, y_is_high = (y + 2) / 96;");
	put("\t\tresult = %s;", error());
	for (int count = 2 + below(2); count; count--) {
		const char *test = row_condition(below(2) ? shape : below(5));

		if (!below(4))
			test = text("%s || %s", row_condition(below(5)), test);
		put_condition("\t\tif ", test, layout ? "" : text(" %s", exit));
		if (layout)
			put("\t\t\t%s%s", exit, layout == 1 ? "\n" : "");
	}
	put("\t}");
}

static void put_check(void)
{
	if (has_rows && !below(4)) {
		put_row();
		return;
	}
	switch (below(8)) {
	case 0:
		put_test("\tif ", " {");
		put("\t\tresult = %s;", error());
		put("\t\tgoto out;");
		put("\t}");
		break;
	case 1:
		put("\tresult = %s;", error());
		put_test("\tif ", "");
		put("\t\tgoto out;");
		break;
	case 2:
		put("\tfor (int i = 0; i < (a & 3); i++) {");
		put_test("\t\tif ", "");
		put("\t\t\treturn %s;", error());
		put("\t\trelease(r);");
		put("\t}");
		break;
	case 3:
		put_switch();
		break;
	case 4:
		put_test("\tif ", "");
		put(type_of[current] == GIVES_INT ? "\t\treturn complain(r, %s);" :
						    "\t\treturn %s;",
		    error());
		break;
	default:
		put_test("\tif ", "");
		put("\t\treturn %s;", error());
	}
}

static void put_function(void)
{
	static const char *const linkages[] = { "static", "static APART", "APART" };
	const char *type = types[type_of[current]].name, *success = types[type_of[current]].success;
	bool is_leaf = current == FUNCTIONS - 1;
	int callee = is_leaf ? 0 : choose_callee();

	put("%s %s case_%d(struct request *r, int a)", current ? linkages[below(3)] : "WHOLE", type,
	    current);
	put("{");
	put("\t%s result;", type);
	for (int count = 3 + below(3); count; count--)
		(!is_leaf && below(10) < 4 ? put_call : put_check)();
	if (!is_leaf && can_pass_on(callee) && !below(3))
		put("\treturn %s;", call(callee));
	else if (!below(3))
		put_test("\treturn ", text(" ? %s : %s;", error(), success));
	put("\tresult = %s;", success);
	put("out:");
	put("\tif (r->v[%d] & 1)", below(FIELDS));
	put("\t\trelease(r);");
	if (!is_leaf && !below(4))
		put_handled_call();
	put("\treturn result;");
	put("}");
	if (current)
		put("%s (*pointer_%d)(struct request *, int) = case_%d;", type, current, current);
}

static void put_head(void)
{
	put_apart("", "#include <stdio.h>");
	put_apart("", "static struct { const char *function; int line; } blame;");
	put_apart(
		"",
		"#define BLAME(test) (test) && (blame.function = __func__, blame.line = __LINE__)");
	put_apart(
		"",
		"#define HANDLED(test) ({ typeof(blame) old = blame; int r_ = test; blame = old; r_; })");
	put("#define APART __attribute__((__noinline__))");
	put("#define WHOLE __attribute__((__noinline__, __weak__))");
	put("struct request { int v[%d], spare; };", FIELDS + 6);
	put("APART void release(struct request *r) { r->spare--; }");
	put("APART int complain(struct request *r, int error) { r->spare += error; return error; }");
}

static void put_driver(void)
{
	put("struct request request;");
	put("void run_cases(void)");
	put("{");
	put("\tunsigned int state = %d;", below(1000000));
	put("\tfor (int id = 0; id < %d; id++) {", CALLS);
	put("\t\tfor (int i = 0; i < %d; i++)", FIELDS);
	put("\t\t\trequest.v[i] = ((state = state * 1103515245 + 12345) >> 16) %% 100;");
	put_apart(
		"\t\tcase_0(&request, id);",
		"\t\tif (case_0(&request, id) < 0) printf(\"%d %s %d\\n\", id, blame.function, blame.line);");
	put("\t}");
	put("}");
	put("#ifndef __KERNEL__");
	put("int main(void) { run_cases(); return 0; }");
	put("#endif");
}

int main(int argc, char **argv)
{
	if (argc != 4 || !(cases = fopen(argv[2], "w")) || !(twin = fopen(argv[3], "w")))
		return 2;
	state = strtoull(argv[1], NULL, 10);
	has_rows = state >= FIRST_SEED_WITH_ROWS;
	state *= 0x9e3779b97f4a7c15ULL;
	for (int i = 1; i < FUNCTIONS; i++)
		type_of[i] = below(2) ? GIVES_INT : below(4);
	put_head();
	for (current = FUNCTIONS - 1; current >= 0; current--)
		put_function();
	put_driver();
	return fclose(cases) || fclose(twin);
}
