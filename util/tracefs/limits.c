// SPDX-License-Identifier: GPL-2.0
/* The grammar and the limits of Linux's kernel/trace/trace_probe.c. */
#include "util/tracefs/limits.h"

#include <errno.h>

#include "util/base/string.h"
#include "util/base/suggest.h"
#include "util/kernel/features.h"

#define MAX_FETCH_STEPS 15 /* in the program that the kernel makes of one argument */
#define MAX_ARRAY_LENGTH 64
#define MAX_LINE_LENGTH 4094
#define MAX_MAXACTIVE 4096

enum operand_kind {
	OPERAND_VALUE, /* a register, a stack slot or an argument */
	OPERAND_MEMORY,
	OPERAND_USER_MEMORY,
	OPERAND_NUMBER,
	OPERAND_TEXT,
	OPERAND_BY_BTF, /* only the kernel knows which of these it is */
};

struct checker {
	struct arena *arena;
	const struct definition *definition;
	const struct arch *arch; /* NULL leaves registers unchecked */
	struct definition_needs *needs;
	size_t record_size;

	/* Of the argument at hand. */
	enum operand_kind operand;
	unsigned int steps;
};

#define refuse(...) error__new(EINVAL, __VA_ARGS__)

static void need(struct checker *checker, enum kernel_feature feature)
{
	checker->needs->features |= 1U << feature;
}

/* With a sign, it has to fit in a signed long. */
static bool is_number(const char *text)
{
	bool has_sign = *text == '-' || *text == '+';
	u64 value;

	return parse_u64(text + has_sign, 0, &value) &&
	       (!has_sign || value <= (u64)INT64_MAX + (*text == '-'));
}

/* Whether @word is in a list with a space at each end and between the words. */
static bool is_among(struct arena *arena, const char *word, const char *list)
{
	return strstr(list, arena__printf(arena, " %s ", word));
}

static struct error *suggest_among(struct error *error, struct arena *arena, const char *word,
				   const char *list)
{
	struct strings words = {};

	strings__split(arena, arena__strdup(arena, list), " ", &words);
	return error__suggest_from(error, word, &words);
}

static struct error *check_register(struct checker *checker, const char *name)
{
	const struct arch *arch = checker->arch;
	STRBUF(known);

	if (!arch)
		return NULL;
	for (size_t i = 0; i < arch->register_count; i++) {
		if (streq_or_null(arch->registers[i], name))
			return NULL;
		if (arch->registers[i])
			strbuf__addf(&known, " %s", arch->registers[i]);
	}
	if (is_among(checker->arena, name, arch->other_registers))
		return NULL;
	return refuse("The kernel has no register %%%s on %s. It has%s.", name, arch->name,
		      strbuf__str(&known));
}

static struct error *check_entry_argument(struct checker *checker, const char *text,
					  enum kernel_feature feature)
{
	if (checker->definition->kind == UPROBE)
		return refuse("A uprobe cannot read %s. Name a variable or a register.", text);
	need(checker, feature);
	if (checker->definition->is_return)
		need(checker, FEATURE_ARGUMENTS_AT_RETURN);
	checker->needs->function_entry = true;
	return NULL;
}

static struct error *check_variable(struct checker *checker, const char *text)
{
	const char *slot = skip_prefix(text, "$stack"), *position = skip_prefix(text, "$arg");
	u64 number;

	if (starts_with(text, "$retval->")) {
		checker->operand = OPERAND_BY_BTF;
		need(checker, FEATURE_BTF_ARGUMENTS);
	}
	if (streq(text, "$retval") || checker->operand == OPERAND_BY_BTF)
		return checker->definition->is_return ?
			       NULL :
			       refuse("$retval can be read only by a return probe: add %%return.");
	if (streq(text, "$comm") || streq(text, "$COMM")) {
		checker->operand = OPERAND_TEXT;
		return NULL;
	}
	if (slot && !*slot)
		return NULL;
	if (slot && parse_u64(slot, 10, &number))
		return number <= UINT32_MAX ?
			       NULL :
			       refuse("The slot %s does not fit in the kernel's 32 bits.", slot);
	if (streq(text, "$arg*"))
		return check_entry_argument(checker, text, FEATURE_BTF_ARGUMENTS);
	if (position && parse_u64(position, 10, &number))
		return number ? check_entry_argument(checker, text, FEATURE_NUMBERED_ARGUMENTS) :
				refuse("Arguments count from $arg1.");
	return suggest_among(refuse("The kernel has no variable %s.", text), checker->arena, text,
			     "$retval $comm $stack $arg1 $params $vars");
}

/* What follows the '@'. */
static struct error *check_address(struct checker *checker, const char *text)
{
	/* A file offset may be negative: "@+-8". */
	const char *offset = starts_with(text, "+-") ? text + 1 : text + strcspn(text, "+-");
	bool is_user = checker->definition->kind == UPROBE;

	checker->operand = OPERAND_MEMORY;
	checker->steps++;
	if (*text >= '0' && *text <= '9')
		return is_number(text) ? NULL : refuse("%s is not an address.", text);
	if (!*text || (*offset && !is_number(offset)))
		return refuse("'@' takes an address, or a symbol with an optional offset.");
	if (*text == '+')
		return is_user ? NULL : refuse("Only a uprobe can read at a file offset.");
	checker->steps++;
	return is_user ? refuse("A uprobe cannot read by symbol. Name the variable without '@'.") :
			 NULL;
}

static struct error *check_constant(struct checker *checker, const char *text)
{
	need(checker, FEATURE_CONSTANTS);
	checker->operand = *text == '"' ? OPERAND_TEXT : OPERAND_NUMBER;
	if (*text == '"' ? text[1] && ends_with(text, "\"") : is_number(text))
		return NULL;
	return refuse("A constant is \\NUMBER or \\\"text\", and the text holds no space or ':'.");
}

static struct error *check_base(struct checker *checker, const char *text)
{
	checker->steps++;
	switch (*text) {
	case '%':
		return check_register(checker, text + 1);
	case '$':
		return check_variable(checker, text);
	case '@':
		return check_address(checker, text + 1);
	case '\\':
		return check_constant(checker, text + 1);
	default:
		if (!is_identifier_char(*text) || (*text >= '0' && *text <= '9'))
			return refuse("'%s' is no operand that the kernel knows.", text);
		checker->operand = OPERAND_BY_BTF;
		return check_entry_argument(checker, text, FEATURE_BTF_ARGUMENTS);
	}
}

/* Peels "+OFFSET(...)" off @text, from the outside in. */
static struct error *check_operand(struct checker *checker, char *text)
{
	bool is_memory = *text == '+' || *text == '-', is_user = is_memory && text[1] == 'u';

	for (char *inner; *text == '+' || *text == '-'; text = inner + 1, checker->steps++) {
		u64 offset;

		inner = strchr(text, '(');
		if (!inner || !ends_with(inner, ")"))
			return refuse("A dereference is written +OFFSET(OPERAND).");
		inner[strlen(inner) - 1] = '\0';
		*inner = '\0';
		if (text[1] == 'u')
			need(checker, FEATURE_USER_DEREFERENCE);
		text += text[1] == 'u' ? 2 : 1;
		if (!parse_u64(text, 0, &offset))
			return refuse("The offset '%s' is not a number.", text);
		/* The kernel keeps it in an int, and cuts off the rest unasked. */
		if (offset > INT32_MAX)
			return refuse("The offset %s does not fit in the kernel's 32 bits.", text);
	}
	TRY(check_base(checker, text));
	if (is_memory && checker->operand == OPERAND_TEXT)
		return refuse("%s is a string and cannot be dereferenced.", text);
	if (is_memory)
		checker->operand = is_user ? OPERAND_USER_MEMORY : OPERAND_MEMORY;
	return NULL;
}

/* "bWIDTH@OFFSET/SIZE" */
static struct error *check_bitfield(struct checker *checker, char *type, size_t *size)
{
	char *at = strchr(type, '@'), *slash = at ? strchr(at, '/') : NULL;
	u64 width, offset, bits;

	if (slash)
		*at = *slash = '\0';
	if (!slash || !parse_u64(type + 1, 0, &width) || !parse_u64(at + 1, 0, &offset) ||
	    !parse_u64(slash + 1, 0, &bits) ||
	    (bits != 8 && bits != 16 && bits != 32 && bits != 64))
		return refuse("A bitfield is bWIDTH@OFFSET/SIZE, with a SIZE of 8, 16, 32 or 64.");
	if (!width || width > bits || offset > bits - width)
		return refuse("A field of %llu bits at bit %llu does not fit in %llu bits.", width,
			      offset, bits);
	checker->steps++;
	*size = bits / 8;
	return NULL;
}

static bool is_string_type(const char *type)
{
	return streq(type, "string") || streq(type, "ustring");
}

static struct error *check_element_type(struct checker *checker, char *type, size_t *size)
{
	static const char integers[] = " u8 u16 u32 u64 s8 s16 s32 s64 x8 x16 x32 x64 ";
	u64 bits;

	*size = sizeof(u32); /* where a string's bytes are */
	if (is_among(checker->arena, type, integers) && parse_u64(type + 1, 10, &bits)) {
		*size = bits / 8;
		if (*type == 'x')
			need(checker, FEATURE_TYPE_HEX);
	} else if (*type == 'b' && type[1] >= '0' && type[1] <= '9') {
		return check_bitfield(checker, type, size);
	} else if (streq(type, "char")) {
		*size = 1;
		need(checker, FEATURE_TYPE_CHAR);
	} else if (is_string_type(type)) {
		if (*type == 'u')
			need(checker, FEATURE_TYPE_USTRING);
		if (checker->operand == OPERAND_VALUE)
			return refuse("A string is read from memory: write +0(OPERAND):%s.", type);
	} else if (is_among(checker->arena, type, " ip be be16 be32 be64 ") ||
		   starts_with(type, "enum(")) {
		return refuse("tracefs has no type '%s'. --trace shows it, with BPF.", type);
	} else if (!is_among(checker->arena, type, " symbol symstr %pd %pD ")) {
		return suggest_among(
			refuse("There is no type '%s'. There are u8 to u64, s8 to s64, x8 to x64, string, ustring, char, symbol and symstr.",
			       type),
			checker->arena, type, "string ustring symbol symstr char");
	} else if (checker->definition->kind == UPROBE) {
		return refuse("The type %s is for the kernel's own addresses. Use x64.", type);
	} else if (streq(type, "symbol")) {
		*size = checker->arch ? checker->arch->pointer_size : sizeof(u32);
	} else {
		need(checker, *type == '%' ? FEATURE_TYPE_DENTRY : FEATURE_TYPE_SYMSTR);
	}
	return NULL;
}

/* Cuts "[LENGTH]" off @type. *@length is 0 if there is none. */
static struct error *take_array_length(struct checker *checker, char *type, u64 *length)
{
	char *bracket = strchr(type, '[');
	bool is_closed = ends_with(type, "]");

	*length = 0;
	if (!bracket)
		return NULL;
	type[strlen(type) - 1] = '\0';
	*bracket = '\0';
	if (!is_closed || !parse_u64(bracket + 1, 0, length) || !*length ||
	    *length > MAX_ARRAY_LENGTH)
		return refuse("An array is TYPE[N], with N from 1 to %d.", MAX_ARRAY_LENGTH);
	if (checker->operand != OPERAND_MEMORY && checker->operand != OPERAND_BY_BTF &&
	    !is_string_type(type))
		return refuse("An array is read from memory: write +0(OPERAND):%s[%llu].", type,
			      *length);
	need(checker, FEATURE_TYPE_ARRAY);
	checker->steps += is_string_type(type) ? 2 : 1;
	return NULL;
}

static struct error *check_type(struct checker *checker, const char *type)
{
	size_t size = checker->arch ? checker->arch->pointer_size : sizeof(u32);
	u64 length = 0;

	if (type && checker->operand == OPERAND_TEXT && !streq(type, "string"))
		return refuse("It is a string and can have no other type.");
	if (type) {
		char *element = arena__strdup(checker->arena, type);

		TRY(take_array_length(checker, element, &length));
		TRY(check_element_type(checker, element, &size));
	}
	checker->record_size += size * (length ?: 1);
	return NULL;
}

static struct error *check_word(const char *word)
{
	if (!word || is_tracefs_word(word))
		return NULL;
	return refuse(
		"'%s' cannot be written to tracefs, which has no way to quote white space or '#'.",
		word);
}

static struct error *check_argument(struct checker *checker,
				    const struct definition_argument *argument)
{
	size_t length = strlen(argument->fetch) + (argument->type ? 1 + strlen(argument->type) : 0);

	TRY(check_word(argument->fetch));
	TRY(check_word(argument->type));
	if (length > MAX_ARGUMENT_TEXT)
		return refuse(
			"It takes %zu bytes to write, and the kernel's limit is %d. Follow fewer pointers.",
			length, MAX_ARGUMENT_TEXT);
	if (strchr(argument->fetch, ':') || (!argument->name && strchr(argument->fetch, '=')))
		return refuse("The kernel would split it at the ':' or the '='.");
	checker->operand = OPERAND_VALUE;
	checker->steps = 0;
	TRY(check_operand(checker, arena__strdup(checker->arena, argument->fetch)));
	TRY(check_type(checker, argument->type));
	if (checker->steps > MAX_FETCH_STEPS)
		return refuse("It is nested too deeply for the kernel. Follow fewer pointers.");
	return NULL;
}

bool is_reserved_field(const char *name)
{
	static const char *const reserved[] = {
		"common_type", "common_flags", "common_preempt_count", "common_pid",
		"common_tgid", "__probe_ip",   "__probe_ret_ip",       "__probe_func",
	};

	for (size_t i = 0; i < ARRAY_SIZE(reserved); i++) {
		if (streq(name, reserved[i]))
			return true;
	}
	return false;
}

static struct error *check_argument_name(struct arena *arena, const char *name, struct strmap *seen)
{
	const char *fault = NULL;

	if (!is_identifier(name))
		fault = "is not a C identifier";
	else if (strlen(name) > MAX_ARGUMENT_NAME)
		fault = "is longer than the kernel's 32 bytes";
	else if (is_reserved_field(name))
		fault = "is one that the kernel keeps for itself";
	else if (strmap__get(seen, name))
		fault = "is used twice";
	strmap__set(arena, seen, name, name);
	return fault ? refuse("The argument name '%s' %s. Choose another with NAME=.", name,
			      fault) :
		       NULL;
}

static struct error *check_arguments(struct checker *checker)
{
	const struct definition *definition = checker->definition;
	struct strmap names = {};
	size_t position = 0;

	if (definition->arguments.count > MAX_ARGUMENTS)
		return refuse(
			"There are %zu arguments, and the kernel's limit is %d. Spread them over several events.",
			definition->arguments.count, MAX_ARGUMENTS);
	vec_for_each(argument, &definition->arguments) {
		const char *unnamed = arena__printf(checker->arena, "arg%zu", ++position);
		struct error *error = argument->fetch ? check_argument(checker, argument) : NULL;

		if (error)
			return error__prepend(error, "Bad argument '%s%s%s%s%s':\n ",
					      argument->name ?: "", argument->name ? "=" : "",
					      argument->fetch, argument->type ? ":" : "",
					      argument->type ?: "");
		TRY(check_argument_name(checker->arena, argument->name ?: unnamed, &names));
	}
	if (checker->record_size > MAX_RECORD_SIZE)
		return refuse(
			"The arguments take %zu bytes, and the kernel's limit is %d. Spread them over several events.",
			checker->record_size, MAX_RECORD_SIZE);
	return NULL;
}

bool is_control_file(const char *event)
{
	return streq(event, "enable") || streq(event, "filter");
}

static struct error *check_event_name(const char *name, const char *what)
{
	if (!is_identifier(name))
		return refuse("The %s name '%s' is not a C identifier.", what, name);
	if (strlen(name) > MAX_EVENT_NAME)
		return refuse("The %s name '%s' is longer than the kernel's %d bytes. Shorten it.",
			      what, name, MAX_EVENT_NAME);
	if (is_control_file(name))
		return refuse(
			"The %s name '%s' is taken by a control file of tracefs. Choose another with GROUP:EVENT=.",
			what, name);
	return NULL;
}

static struct error *check_place(struct checker *checker)
{
	const struct definition *definition = checker->definition;

	if (definition->maxactive > MAX_MAXACTIVE)
		return refuse("A return probe can follow at most %d calls at once.", MAX_MAXACTIVE);
	/* The kernel would take it on a uprobe, and throw the event's name away. */
	if (definition->maxactive && (!definition->is_return || definition->kind == UPROBE))
		return refuse("Only a return probe in the kernel takes a maxactive.");
	if (definition->maxactive)
		need(checker, FEATURE_MAXACTIVE);
	TRY(check_word(definition->path));
	TRY(check_word(definition->module));
	TRY(check_word(definition->symbol));
	if (definition->counter_offset)
		need(checker, FEATURE_SDT_COUNTER);
	if (definition->counter_offset % 2)
		return refuse("The SDT semaphore at 0x%llx is misaligned.",
			      definition->counter_offset);
	if (definition->kind == UPROBE)
		return NULL;
	if (!definition->symbol || !is_symbol_word(definition->symbol) ||
	    (definition->module && !is_symbol_word(definition->module)))
		return refuse("The kernel's grammar cannot spell the symbol '%s' in %s.",
			      definition->symbol ?: "", definition->module ?: "vmlinux");
	if (definition->offset > UINT32_MAX)
		return refuse("The offset %llu does not fit in the kernel's 32 bits.",
			      definition->offset);
	if (definition->is_return && definition->offset)
		need(checker, FEATURE_RETURN_OFFSET);
	return NULL;
}

struct error *check_limits(const struct definition *definition, const struct arch *arch,
			   struct definition_needs *needs)
{
	ARENA(scratch);
	struct checker checker = { &scratch, definition, arch, needs };
	STRBUF(line);

	*needs = (struct definition_needs){};
	TRY(check_event_name(definition->group, "group"));
	TRY(check_event_name(definition->event, "event"));
	TRY(check_place(&checker));
	TRY(check_arguments(&checker));
	definition__format(definition, &line);
	if (line.length > MAX_LINE_LENGTH)
		return refuse(
			"The definition of %s takes %zu bytes, and the kernel's limit is %d. Spread the arguments over several events.",
			definition->event, line.length, MAX_LINE_LENGTH);
	return NULL;
}

struct error *check_features(struct context *context, const struct definition *definition)
{
	struct definition_needs needs;

	TRY(check_limits(definition, NULL, &needs));
	for (unsigned int feature = 0; needs.features >> feature; feature++) {
		if (needs.features >> feature & 1)
			TRY(kernel__require_feature(context, feature));
	}
	return NULL;
}
