// SPDX-License-Identifier: GPL-2.0
#include "util/value/compute/constant.h"

#include <errno.h>

#include "util/base/string.h"
#include "util/display/number.h"

static void open_number(struct computer *computer, const char *name, u64 number, u64 size,
			bool is_signed, struct value *value)
{
	computer__result(computer, name,
			 (struct scalar){ expr__constant(computer->pool, number), size, is_signed },
			 value);
}

/* The first of int, unsigned, long and so on that holds it and that its spelling allows. */
static void open_integer(struct computer *computer, const struct term *term, struct value *value)
{
	u64 size = term->longs > 1 ? sizeof(s64) :
		   term->longs	   ? computer->pool->arch->pointer_size :
				     sizeof(s32);
	bool may_be_unsigned = term->is_unsigned || !term->is_decimal;

	if (term->is_negative) {
		open_number(computer, term->text, -term->number,
			    term->number > INT32_MAX ? sizeof(s64) : size, true, value);
		return;
	}
	if (term->number > (may_be_unsigned ? UINT32_MAX : INT32_MAX))
		size = sizeof(s64);
	open_number(computer, term->text, term->number, size,
		    !term->is_unsigned && !(term->number >> (size * 8 - 1)), value);
}

static bool read_character(const char *text, u64 *number)
{
	static const char letters[] = "abfnrtv\\'\"", meanings[] = "\a\b\f\n\r\t\v\\'\"";

	*number = (u8)*text;
	if (strlen(text) < 2 || *text != '\\')
		return strlen(text) == 1;
	if (!text[2] && strchr(letters, text[1])) {
		*number = (u8)meanings[strchr(letters, text[1]) - letters];
		return true;
	}
	return (text[1] == 'x' ? parse_u64(text + 2, 16, number) :
				 parse_u64(text + 1, 8, number)) &&
	       *number <= UINT8_MAX;
}

bool is_one_character(const struct term *term)
{
	return strlen(term->name) == 1 ||
	       (*term->text == '\'' && read_character(term->name, &(u64){ 0 }));
}

bool open_character(struct computer *computer, const struct term *term, bool is_signed,
		    struct value *value)
{
	u64 character;

	if (term->kind != TERM_STRING || !read_character(term->name, &character))
		return false;
	open_number(computer, term->text, is_signed ? (u64)(int8_t)character : character,
		    sizeof(s32), true, value);
	return true;
}

struct error *open_literal(struct computer *computer, const struct term *term, struct value *value)
{
	if (open_character(computer, term, !computer->pool->arch->has_unsigned_char, value))
		return NULL;
	if (term->kind == TERM_INTEGER)
		open_integer(computer, term, value);
	else if (term->kind == TERM_IP)
		open_number(computer, term->text, term->number, sizeof(u32), false, value);
	else if (term->kind == TERM_STRING)
		return error__new(EINVAL, "The text %s can only be compared with a string.",
				  term->text);
	else if (term->kind == TERM_CPUS)
		return error__new(EOPNOTSUPP, "Only tracefs can test %s.", term->text);
	else
		return error__new(
			EINVAL, "%s serves only in a comparison: the kernel has no floating point.",
			term->text);
	return NULL;
}

static void open_enumerator(struct computer *computer, const char *name, struct named_type *found,
			    struct value *value)
{
	bool is_signed = type__is_signed(&found->type);

	if ((is_signed || (s64)found->value >= 0) && (s64)found->value == (s32)found->value)
		open_number(computer, name, found->value, sizeof(s32), true, value);
	else
		open_number(computer, name, found->value,
			    type__size(&found->type) == sizeof(u32) ? sizeof(u32) : sizeof(u64),
			    is_signed, value);
}

/* 0 if @name is none. */
static int errno_number(const char *name)
{
	if (streq(name, "EWOULDBLOCK"))
		return EAGAIN;
	for (int code = 1; *name == 'E' && code <= MAX_ERRNO; code++) {
		if (streq_or_null(errno_name(code), name))
			return code;
	}
	return 0;
}

static void open_address(struct computer *computer, const char *name, const struct expr *address,
			 struct value *value)
{
	computer__result(computer, name,
			 (struct scalar){ address, computer->pool->arch->pointer_size,
					  .is_pointer = true,
					  .type = made_types__pointer(computer->types, NULL) },
			 value);
}

/* A module also has those of the kernel. NULL if @name is no function. */
static const struct expr *function_address(struct computer *computer, const char *name)
{
	struct target *target = computer->target;
	const struct symbol *symbol = symbols__named(target->symbols, name);

	if (!symbol && target->kind == TARGET_MODULE &&
	    !error__ignore(targets__kernel(target->owner, &target)))
		symbol = symbols__named(target->symbols, name);
	if (!symbol || symbol->kind != SYMBOL_FUNCTION)
		return NULL;
	if (!symbols__is_unique(target->symbols, symbol))
		return expr__absent(computer->pool, ABSENT_AMBIGUOUS_SYMBOL, NULL);
	if (target->kind == TARGET_PROGRAM)
		return expr__address(computer->pool, EXPR_IMAGE, site__address(symbol->site).value);
	return expr__make(computer->pool, (struct expr){ EXPR_SYMBOL, .name = name });
}

struct error *open_constant(struct computer *computer, const char *name, struct value *value)
{
	struct named_type found;

	if (streq(name, "NULL") || streq(name, "nullptr") || streq(name, "nil")) {
		open_address(computer, name, expr__constant(computer->pool, 0), value);
	} else if (streq(name, "true") || streq(name, "false")) {
		open_number(computer, name, *name == 't', sizeof(s32), true, value);
	} else if (errno_number(name)) {
		open_number(computer, name, errno_number(name), sizeof(s32), true, value);
	} else {
		TRY(find_enumerator(computer->target, computer->frame, name, &found));
		open_enumerator(computer, name, &found, value);
	}
	return NULL;
}

bool open_function(struct computer *computer, const char *name, struct value *value)
{
	const struct expr *address = function_address(computer, name);

	if (!address)
		return false;
	open_address(computer, name, computer->hooks->check(computer, address, sizeof(u64)), value);
	return true;
}

bool open_enumerator_of(struct computer *computer, struct type *type, const struct term *term,
			struct value *value)
{
	struct named_type found;

	if (term->kind != TERM_NAME && term->kind != TERM_STRING)
		return false;
	if (type__encoding(type) == DW_ATE_boolean &&
	    (streq(term->name, "true") || streq(term->name, "false")))
		return !error__ignore(open_constant(computer, term->name, value));
	found = find_enumerator_of(type, term->name);
	if (found.is_found)
		open_enumerator(computer, term->name, &found, value);
	return found.is_found;
}

bool is_real_constant(const struct term *term, bool has_names, double *real)
{
	char *end;

	if (term__is_sign(term, TERM_UNARY, "-") || term__is_sign(term, TERM_UNARY, "+")) {
		if (!is_real_constant(term->operands[0], has_names, real))
			return false;
		*real = *term->sign == '-' ? -*real : *real;
		return true;
	}
	*real = term->real;
	if (term->kind != TERM_NAME || !has_names)
		return term->kind == TERM_REAL;
	*real = strtod(term->name, &end);
	return !*end;
}
