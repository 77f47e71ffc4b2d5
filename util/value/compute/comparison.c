// SPDX-License-Identifier: GPL-2.0
#include "util/value/compute/comparison.h"

#include <errno.h>
#include <math.h>

#include "util/base/strbuf.h"
#include "util/base/string.h"
#include "util/display/number.h"
#include "util/value/show/library.h"
#include "util/value/show/variants.h"

enum expr_kind mirror_relation(enum expr_kind relation)
{
	switch (relation) {
	case EXPR_LESS:
		return EXPR_GREATER;
	case EXPR_GREATER:
		return EXPR_LESS;
	case EXPR_AT_MOST:
		return EXPR_AT_LEAST;
	case EXPR_AT_LEAST:
		return EXPR_AT_MOST;
	default:
		return relation;
	}
}

static bool wants_less(enum expr_kind relation)
{
	return relation == EXPR_LESS || relation == EXPR_AT_MOST;
}

static const struct expr *apply_constant(struct computer *computer, enum expr_kind kind,
					 const struct expr *left, u64 right, bool is_signed)
{
	return computer__apply(computer, kind, left, expr__constant(computer->pool, right),
			       is_signed);
}

/* @answer, provided that @expr can be read. */
static const struct expr *if_read(struct computer *computer, const struct expr *expr, bool answer)
{
	return computer__apply(computer, answer ? EXPR_EQUAL : EXPR_UNEQUAL, expr, expr, false);
}

static bool has_top_bit(struct scalar scalar)
{
	return scalar.expr->kind == EXPR_CONSTANT ? (s64)scalar.expr->number < 0 :
						    scalar.is_signed || scalar.size == sizeof(u64);
}

static const struct expr *is_negative(struct computer *computer, struct scalar scalar)
{
	if (scalar.may_be_error)
		return apply_constant(computer, EXPR_AT_LEAST, scalar.expr, -MAX_ERRNO, false);
	return scalar.is_signed ? apply_constant(computer, EXPR_LESS, scalar.expr, 0, true) :
				  expr__constant(computer->pool, 0);
}

/* Where the signs are the same, the bits are in the order of the numbers. */
static const struct expr *compare_any_signs(struct computer *computer, enum expr_kind relation,
					    struct scalar left, struct scalar right)
{
	const struct expr *by_bits =
		computer__apply(computer, relation, left.expr, right.expr, false);
	const struct expr *differ = computer__apply(computer, EXPR_XOR, is_negative(computer, left),
						    is_negative(computer, right), false);
	const struct expr *same_bits =
		computer__apply(computer, EXPR_EQUAL, left.expr, right.expr, false);
	const struct expr *by_signs;

	/* An error pointer also equals its address. */
	if (left.may_be_error || right.may_be_error)
		differ = computer__apply(computer, EXPR_GREATER, differ, same_bits, false);
	if (relation == EXPR_EQUAL || relation == EXPR_UNEQUAL)
		by_signs = expr__constant(computer->pool, relation == EXPR_UNEQUAL);
	else
		by_signs = is_negative(computer, wants_less(relation) ? left : right);
	by_signs = computer__apply(computer, EXPR_OR, by_signs, if_read(computer, same_bits, false),
				   false);
	return expr__select(computer->pool, differ, by_signs, by_bits);
}

const struct expr *compare_scalars(struct computer *computer, enum expr_kind relation,
				   struct scalar left, struct scalar right)
{
	bool has_error = left.may_be_error || right.may_be_error;
	struct scalar with_sign = left.is_signed ? left : right;
	struct scalar without = left.is_signed ? right : left;

	if (!computer->is_filter)
		computer__balance(computer, &left, &right);
	else if (has_error && relation != EXPR_EQUAL && relation != EXPR_UNEQUAL)
		return compare_any_signs(computer, relation, left, right);
	if (left.is_signed == right.is_signed || has_error)
		return computer__apply(computer, relation, left.expr, right.expr, left.is_signed);
	if (has_top_bit(with_sign) && has_top_bit(without))
		return compare_any_signs(computer, relation, left, right);
	return computer__apply(computer, relation, left.expr, right.expr, has_top_bit(with_sign));
}

/* @bound is what lies next to the number that is meant: above it if @excess > 0, or below. */
static const struct expr *compare_near(struct computer *computer, enum expr_kind relation,
				       struct scalar number, struct scalar bound, int excess)
{
	if (excess && (relation == EXPR_EQUAL || relation == EXPR_UNEQUAL))
		return if_read(computer, number.expr, relation == EXPR_UNEQUAL);
	if (excess > 0)
		relation = wants_less(relation) ? EXPR_LESS : EXPR_AT_LEAST;
	else if (excess < 0)
		relation = wants_less(relation) ? EXPR_AT_MOST : EXPR_GREATER;
	return compare_scalars(computer, relation, number, bound);
}

static struct error *compare_integer(struct computer *computer, enum expr_kind relation,
				     struct value *value, double real, const struct expr **result)
{
	struct scalar number, bound = { .size = sizeof(u64), .is_signed = real < 0 };
	struct computer exact = *computer;
	double nearest = real < -0x1p63 ? -0x1p63 : real;
	u64 bits = real >= 0x1p64 ? UINT64_MAX : real < 0 ? (u64)(s64)nearest : (u64)nearest;

	TRY(computer__scalar(computer, value, &number));
	nearest = real < 0 ? (double)(s64)bits : (double)bits;
	bound.expr = expr__constant(computer->pool, bits);
	exact.is_filter = true;
	*result = compare_near(&exact, relation, number, bound,
			       real >= 0x1p64 ? -1 : COMPARE(nearest, real));
	return NULL;
}

/* An integer that is in the same order as the floating-point number with these @bits. */
static struct scalar rank_of(struct computer *computer, const struct expr *bits, u64 size)
{
	const struct expr *magnitude = expr__bits(computer->pool, bits, 0, size * 8 - 1, false);
	const struct expr *sign = expr__bits(computer->pool, bits, size * 8 - 1, 1, true);

	return (struct scalar){ computer__apply(
					computer, EXPR_SUBTRACT,
					computer__apply(computer, EXPR_XOR, magnitude, sign, false),
					sign, false),
				size, true };
}

static const struct expr *compare_float(struct computer *computer, enum expr_kind relation,
					const struct expr *bits, u64 size, double real)
{
	u64 infinity = size == sizeof(float) ? 0x7f800000 : 0x7ffULL << 52, bound;
	const struct expr *is_number = apply_constant(
		computer, EXPR_AT_MOST, expr__bits(computer->pool, bits, 0, size * 8 - 1, false),
		infinity, false);
	const struct expr *holds;
	float single = (float)real;
	double nearest = single;
	int excess = 0;
	u32 narrow;

	memcpy(&bound, &real, sizeof(bound));
	if (size == sizeof(float)) {
		memcpy(&narrow, &single, sizeof(narrow));
		bound = narrow;
		/* The float that prints as 0.1 is not the double 0.1. */
		if (computer->is_filter)
			number__real(&(struct display){ .style = STYLE_FLOAT, .bits = 32 }, narrow,
				     &nearest);
		excess = COMPARE(nearest, real);
	}
	holds = compare_near(computer, relation, rank_of(computer, bits, size),
			     rank_of(computer, expr__constant(computer->pool, bound), size),
			     excess);
	if (relation == EXPR_UNEQUAL)
		return computer__apply(computer, EXPR_OR, holds,
				       computer__is_zero(computer, is_number), false);
	return computer__apply(computer, EXPR_AND, holds, is_number, false);
}

struct error *compare_with_real(struct computer *computer, enum expr_kind relation,
				struct value *value, double real, const struct expr **result)
{
	u64 size = type__size(&value->type);
	bool is_float = type__class(&value->type) == TYPE_FLOAT &&
			(size == sizeof(float) || size == sizeof(double));
	struct scalar number = {};

	if (is_float)
		number.expr = computer->hooks->check(computer, value__read(value), size);
	else if (isnan(real))
		TRY(computer__scalar(computer, value, &number));
	else
		return compare_integer(computer, relation, value, real, result);
	*result = isnan(real) ? if_read(computer, number.expr, relation == EXPR_UNEQUAL) :
				compare_float(computer, relation, number.expr, size, real);
	return NULL;
}

/* An interface or a slice of Go is nil if its first word is 0. */
static bool enter_first_word(struct value *value)
{
	static const char *const names[] = { "tab", "_type", "array" };

	for (size_t i = 0; i < ARRAY_SIZE(names); i++) {
		if (!error__ignore(value__member(value, names[i], false)))
			return true;
	}
	return false;
}

static const struct expr *test_for_name(struct computer *computer, struct value value,
					const char *name)
{
	struct library_contents contents;

	/* A reference of Rust's is shown as its enum. */
	if (type__class(&value.type) == TYPE_POINTER &&
	    language_of(&value.type.die) == DW_LANG_Rust && !value__follow(&value))
		return NULL;
	if (type__class(&value.type) != TYPE_RECORD)
		return NULL;
	if (streq(skip_prefix(name, "std::") ?: name, "nullopt") &&
	    open_contents(&value, &contents) && contents.kind == CONTENTS_OPTIONAL)
		return computer__is_zero(computer, contents.count);
	if (streq(name, "nil") && language_of(&value.type.die) == DW_LANG_Go &&
	    enter_first_word(&value))
		return computer__is_zero(computer, value__read(&value));
	return test_for_variant(value, name);
}

bool compare_with_variant(struct computer *computer, enum expr_kind relation, struct value *value,
			  const char *name, const struct expr **result)
{
	*result = test_for_name(computer, *value, name);
	if (!*result)
		return false;
	*result = computer->hooks->check(computer, *result, sizeof(u64));
	if (relation == EXPR_UNEQUAL)
		*result = computer__is_zero(computer, *result);
	return true;
}

bool may_be_text(struct computer *computer, struct value *value)
{
	enum type_class class = type__class(&value->type);
	struct type inner;

	if (class != TYPE_POINTER && class != TYPE_ARRAY)
		return made_types__is_word(computer->types, &value->type);
	return !type__inner(&value->type, &inner) ||
	       (type__class(&inner) == TYPE_INTEGER && type__size(&inner) == 1);
}

struct error *explain_text_relation(const char *name)
{
	return error__new(EINVAL, "%s is a string. Compare it with ==, != or ~ to text in quotes.",
			  name);
}

static const char *as_glob(struct arena *arena, const char *text)
{
	STRBUF(glob);

	for (; *text; text++) {
		if (strchr("*?[\\", *text))
			strbuf__add_char(&glob, '\\');
		strbuf__add_char(&glob, *text);
	}
	return arena__strdup(arena, strbuf__str(&glob));
}

struct error *compare_with_text(struct computer *computer, enum expr_kind relation,
				struct value *value, const char *text, const struct expr **result)
{
	bool is_negated = relation == EXPR_MATCH ? *text == '!' : relation == EXPR_UNEQUAL;
	u64 length = type__class(&value->type) == TYPE_ARRAY ? type__length(&value->type) : 0;
	struct expr match = { EXPR_MATCH, .number = value->count ? TEXT_COUNTED : TEXT_TO_NUL };
	struct scalar start;

	if (relation != EXPR_MATCH && relation != EXPR_EQUAL && relation != EXPR_UNEQUAL)
		return explain_text_relation(value->name);
	TRY(computer__raw_scalar(computer, value, &start));
	match.name = relation == EXPR_MATCH ? text + is_negated : as_glob(computer->arena, text);
	match.operands[0] = start.expr;
	match.operands[1] = value->count ?: expr__constant(computer->pool, length ?: UINT64_MAX);
	*result = expr__make(computer->pool, match);
	if (is_negated)
		*result = computer__is_zero(computer, *result);
	return NULL;
}
