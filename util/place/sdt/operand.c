// SPDX-License-Identifier: GPL-2.0
/*
 * An operand is a constant, a register, memory as "OFFSET(BASE)" or "[BASE, OFFSET]", or a symbol.
 * Each processor's struct operand_syntax has the details. The kernel adds only constants to a
 * register, so an operand with an index cannot be read.
 */
#include "util/place/sdt/operand.h"

#include "arch/syntax.h"
#include "util/base/string.h"

#define BLANKS " \t"

static const char has_index[] = "has an index register, which a probe cannot add";
static const char not_understood[] = "is not an operand that a probe can read";

static bool parse_number(const char *text, s64 *number)
{
	bool is_negative = *text == '-';
	u64 size;

	if (!parse_u64(text + (is_negative || *text == '+'), 0, &size))
		return false;
	*number = (s64)(is_negative ? -size : size);
	return true;
}

/* Sets the operand's register. False if @name is none, or one that a probe cannot read. */
static bool set_register(const struct arch *arch, const char *name, struct sdt_operand *operand)
{
	const struct operand_syntax *syntax = arch->syntax;
	char buffer[MAX_REGISTER_NAME];
	bool has_prefix;
	u64 number;

	name += *name == '%';
	has_prefix = *name && strchr(syntax->number_prefixes ?: "", *name);
	if ((has_prefix || syntax->has_bare_numbers) && parse_u64(name + has_prefix, 10, &number)) {
		operand->register_number = number;
		return number < 32 && arch__register_name(arch, number);
	}
	if (syntax->kernel_name)
		name = syntax->kernel_name(name, buffer);
	for (unsigned int i = 0; i < arch->register_count; i++) {
		if (streq_or_null(arch->registers[i], name)) {
			operand->register_number = i;
			return true;
		}
	}
	return false;
}

static void set_memory(const struct arch *arch, const char *base, const char *offset,
		       struct sdt_operand *operand)
{
	if (set_register(arch, base, operand) &&
	    (!*offset || parse_number(offset, &operand->number)))
		operand->kind = OPERAND_MEMORY;
}

/* "name", "name+4", "name-4" or "4+name" */
static void set_static(struct sdt_operand *operand, char *text)
{
	char *sign = *text ? strpbrk(text + 1, "+-") : NULL;

	if (sign && parse_number(sign, &operand->number)) {
		*sign = '\0';
	} else if (sign && *sign == '+') {
		*sign = '\0';
		if (!parse_number(text, &operand->number))
			return;
		text = sign + 1;
	}
	for (const char *c = text; *c; c++) {
		if (!is_identifier_char(*c) && *c != '.')
			return;
	}
	operand->symbol = text;
	if (*text && (*text < '0' || *text > '9'))
		operand->kind = OPERAND_STATIC;
}

/* "OFFSET(BASE)", of which @open is the parenthesis. */
static void parse_parenthesized(const struct arch *arch, char *text, char *open,
				struct sdt_operand *operand)
{
	char *base = open + 1;

	if (!ends_with(base, ")"))
		return;
	*open = '\0';
	base[strlen(base) - 1] = '\0';
	if (strchr(base, ','))
		operand->obstacle = has_index;
	else if (streq_or_null(arch->syntax->relative_base, base))
		set_static(operand, text);
	else if (!arch->syntax->has_bare_numbers || !streq(base, "0"))
		set_memory(arch, base, text, operand);
}

/* "[BASE]" or "[BASE,OFFSET]" */
static void parse_bracketed(const struct arch *arch, char *text, struct sdt_operand *operand)
{
	char *offset = text + strcspn(text, ",]");

	if (!ends_with(text, "]"))
		return;
	text[strlen(text) - 1] = '\0';
	if (*offset)
		*offset++ = '\0';
	offset += *offset == '#';
	if (*offset && strchr("xwr", *offset))
		operand->obstacle = has_index;
	else
		set_memory(arch, text + 1, offset, operand);
}

static void parse_sum(const struct arch *arch, char *text, struct sdt_operand *operand)
{
	if (starts_with(text, "0,"))
		set_memory(arch, text + 2, "", operand);
	else
		operand->obstacle = has_index;
}

static void parse_operand(const struct arch *arch, char *text, struct sdt_operand *operand)
{
	const struct operand_syntax *syntax = arch->syntax;
	const char *digits = syntax->constant_prefix ? skip_prefix(text, syntax->constant_prefix) :
						       text + (*text == '#');
	bool is_zero = streq_or_null(syntax->zero_registers[0], text) ||
		       streq_or_null(syntax->zero_registers[1], text);
	char *open = strchr(text, '(');

	if ((digits && parse_number(digits, &operand->number)) || is_zero) {
		operand->kind = OPERAND_CONSTANT;
	} else if (*text == '[') {
		parse_bracketed(arch, text, operand);
	} else if (open) {
		parse_parenthesized(arch, text, open, operand);
	} else if (syntax->has_bare_numbers && strchr(text, ',')) {
		parse_sum(arch, text, operand);
	} else if (syntax->has_bare_symbols && *text != '%') {
		set_static(operand, text);
	} else if (syntax->has_bare_numbers && operand->is_float) {
		operand->obstacle = "may be in a floating-point register, which is numbered alike";
	} else if (set_register(arch, text, operand)) {
		operand->kind = OPERAND_REGISTER;
	}
}

/* What follows the size. The oldest notes give none, and mean a long. */
static const char *parse_size(const struct arch *arch, const char *text,
			      struct sdt_operand *operand)
{
	const char *digits = text + (*text == '-'), *end = digits + strspn(digits, "0123456789");

	operand->size = arch->pointer_size;
	if (end == digits || end[*end == 'f'] != '@')
		return text;
	operand->size = end == digits + 1 ? *digits - '0' : 0;
	operand->is_float = *end == 'f';
	operand->is_signed = digits > text && !operand->is_float;
	return end + operand->is_float + 1;
}

/* A blank ends an argument, unless it follows a comma or is inside brackets. */
static char *next_argument(struct arena *arena, const char **text)
{
	const char *start = *text + strspn(*text, BLANKS), *end;
	char *argument, *next;
	int depth = 0;

	for (end = start; *end && (depth > 0 || !strchr(BLANKS, *end) || end[-1] == ','); end++)
		depth += (*end == '[' || *end == '(') - (*end == ']' || *end == ')');
	*text = end;
	next = argument = arena__alloc(arena, end - start + 1, 1);
	for (; start < end; start++) {
		if (!strchr(BLANKS, *start))
			*next++ = *start;
	}
	return *argument ? argument : NULL;
}

void sdt_operands__parse(struct arena *arena, const struct arch *arch, const char *text,
			 struct sdt_operands *operands)
{
	for (const char *argument; (argument = next_argument(arena, &text));) {
		struct sdt_operand operand = { .obstacle = not_understood };

		operand.text = parse_size(arch, argument, &operand);
		if (!operand.size || operand.size > 8 || (operand.size & (operand.size - 1)))
			operand.obstacle = "has a size that a probe cannot record";
		else
			parse_operand(arch, arena__strdup(arena, operand.text), &operand);
		if (operand.kind == OPERAND_REGISTER && operand.size > arch->pointer_size) {
			operand.kind = OPERAND_UNREADABLE;
			operand.obstacle = "is in a pair of registers";
		}
		vec__push(arena, operands, operand);
	}
}
