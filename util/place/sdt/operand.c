// SPDX-License-Identifier: GPL-2.0
/*
 *		constant   register   memory		   static
 *   x86	$42	   %eax	      -8(%rbp)		   name+4(%rip), 4+name(%rip), name
 *   arm64, arm	42, #42	   x1, r1     [sp, 28], [fp, #-8]
 *   ppc64le	i42	   9	      -8(31)
 *   riscv64	42	   a0	      -8(s0)
 *   s390x	42	   %r2	      160(%r15)
 *
 * The kernel adds only constants to a register, so an operand with an index cannot be read.
 */
#include "util/place/sdt/operand.h"

#include <stdio.h>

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

static const char *known_register(const struct arch *arch, const char *name)
{
	for (size_t i = 0; i < arch->register_count; i++) {
		if (streq_or_null(arch->registers[i], name))
			return arch->registers[i];
	}
	return NULL;
}

/* The kernel has one name for rax, eax, ax and al, and one for r8, r8d, r8w and r8b. */
static const char *x86_register(const struct arch *arch, const char *name)
{
	size_t length = strlen(name);
	char whole[8];

	if (length < 2 || length > 4)
		return NULL;
	if (name[0] == 'r' && name[1] >= '0' && name[1] <= '9')
		snprintf(whole, sizeof(whole), "%.*s", (int)strcspn(name, "dwbl"), name);
	else if (length == 2 && name[1] == 'l')
		snprintf(whole, sizeof(whole), "%cx", name[0]);
	else if (length == 3 && name[2] == 'l')
		snprintf(whole, sizeof(whole), "%.2s", name);
	else
		snprintf(whole, sizeof(whole), "%s", name + (length == 3 && strchr("re", *name)));
	return known_register(arch, whole);
}

/* NULL if @name is none, or one that a probe cannot read. */
static const char *kernel_register(const struct arch *arch, const char *name)
{
	const char *digits;
	u64 number;

	name += *name == '%';
	if (arch__is_x86(arch))
		return x86_register(arch, name);
	digits = name + (*name && strchr(arch == &arch_arm64 ? "xw" : "r", *name));
	if ((digits > name || arch == &arch_ppc64le) && parse_u64(digits, 10, &number))
		return number < 32 ? arch__register_name(arch, number) : NULL;
	return known_register(arch, arch == &arch_arm && streq(name, "sl") ? "r10" : name);
}

static void set_memory(struct sdt_operand *operand, const char *base, const char *offset)
{
	operand->register_name = base;
	if (base && (!*offset || parse_number(offset, &operand->number)))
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
	else if (arch == &arch_x86_64 && streq(base, "%rip"))
		set_static(operand, text);
	else if (arch != &arch_ppc64le || !streq(base, "0")) /* there a base of 0 is the number */
		set_memory(operand, kernel_register(arch, base), text);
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
		set_memory(operand, kernel_register(arch, text + 1), offset);
}

static void parse_ppc64le_pair(const struct arch *arch, char *text, struct sdt_operand *operand)
{
	if (starts_with(text, "0,"))
		set_memory(operand, kernel_register(arch, text + 2), "");
	else
		operand->obstacle = has_index;
}

static const char *constant_digits(const struct arch *arch, const char *text)
{
	if (arch__is_x86(arch))
		return skip_prefix(text, "$");
	if (arch == &arch_ppc64le)
		return skip_prefix(text, "i");
	return text + (*text == '#');
}

static void parse_operand(const struct arch *arch, char *text, struct sdt_operand *operand)
{
	const char *digits = constant_digits(arch, text);
	bool is_zero = streq(text, "xzr") || streq(text, "wzr") ||
		       (arch == &arch_riscv64 && streq(text, "zero"));
	char *open = strchr(text, '(');

	if ((digits && parse_number(digits, &operand->number)) || is_zero) {
		operand->kind = OPERAND_CONSTANT;
	} else if (*text == '[') {
		parse_bracketed(arch, text, operand);
	} else if (open) {
		parse_parenthesized(arch, text, open, operand);
	} else if (arch == &arch_ppc64le && strchr(text, ',')) {
		parse_ppc64le_pair(arch, text, operand);
	} else if (arch__is_x86(arch) && *text != '%') {
		set_static(operand, text);
	} else if (arch == &arch_ppc64le && operand->is_float) {
		operand->obstacle = "may be in a floating-point register, which is numbered alike";
	} else {
		operand->register_name = kernel_register(arch, text);
		operand->kind = operand->register_name ? OPERAND_REGISTER : OPERAND_UNREADABLE;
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
