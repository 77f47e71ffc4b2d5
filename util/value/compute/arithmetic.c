// SPDX-License-Identifier: GPL-2.0
#include "util/value/compute/arithmetic.h"

#include <errno.h>

#include "util/base/string.h"
#include "util/operand/number.h"
#include "util/value/compute/inheritance.h"

enum expr_kind kind_of_sign(const char *sign)
{
	static const char *const signs[] = {
		[EXPR_BOTH] = "&&",    [EXPR_EITHER] = "||",	  [EXPR_ADD] = "+",
		[EXPR_SUBTRACT] = "-", [EXPR_MULTIPLY] = "*",	  [EXPR_AND] = "&",
		[EXPR_OR] = "|",       [EXPR_XOR] = "^",	  [EXPR_SHIFT_LEFT] = "<<",
		[EXPR_DIVIDE] = "/",   [EXPR_SHIFT_RIGHT] = ">>", [EXPR_REMAINDER] = "%",
		[EXPR_EQUAL] = "==",   [EXPR_UNEQUAL] = "!=",	  [EXPR_LESS] = "<",
		[EXPR_AT_MOST] = "<=", [EXPR_GREATER] = ">",	  [EXPR_AT_LEAST] = ">=",
	};

	for (size_t kind = 0; kind < ARRAY_SIZE(signs); kind++) {
		if (streq_or_null(signs[kind], sign))
			return kind;
	}
	return EXPR_MATCH;
}

void apply_unary(struct computer *computer, const struct term *term, struct scalar *operand)
{
	struct expr_pool *pool = computer->pool;

	operand->is_pointer = false;
	if (*term->sign == '!')
		*operand = computer__int(computer__is_zero(computer, operand->expr));
	else if (*term->sign == '-')
		operand->expr = computer__apply(computer, EXPR_SUBTRACT, expr__constant(pool, 0),
						operand->expr, false);
	else if (*term->sign == '~')
		operand->expr = computer__apply(computer, EXPR_XOR, operand->expr,
						expr__constant(pool, ~0ULL), false);
}

struct error *measure(struct computer *computer, struct type *type, u64 *size)
{
	if (type__class(type) == TYPE_RECORD)
		type__complete(computer__frame(computer)->debuginfo, type);
	*size = type__size(type);
	if (*size || dwarf_hasattr(&type->die, DW_AT_byte_size))
		return NULL;
	return error__new(EINVAL, "The size of %s is not known.",
			  type__name(computer->arena, type));
}

/* As in GNU C, a pointer to void or to a function counts bytes. */
static struct error *measure_step(struct computer *computer, struct scalar *pointer, u64 *size)
{
	struct type inner;

	*size = 1;
	if (!type__inner(&pointer->type, &inner) || dwarf_tag(&inner.die) == DW_TAG_subroutine_type)
		return NULL;
	return measure(computer, &inner, size);
}

static struct error *move_pointer(struct computer *computer, enum expr_kind kind,
				  struct scalar *pointer, struct scalar steps)
{
	u64 size;

	TRY(measure_step(computer, pointer, &size));
	if (size != 1)
		steps.expr = computer__apply(computer, EXPR_MULTIPLY, steps.expr,
					     expr__constant(computer->pool, size), false);
	pointer->expr = computer__apply(computer, kind, pointer->expr, steps.expr, false);
	return NULL;
}

static struct error *subtract_pointers(struct computer *computer, const struct term *term,
				       struct scalar *left, struct scalar right)
{
	const struct expr *bytes =
		computer__apply(computer, EXPR_SUBTRACT, left->expr, right.expr, false);
	u64 size, other;

	TRY(measure_step(computer, left, &size));
	TRY(measure_step(computer, &right, &other));
	if (size != other || !size)
		return error__hint(
			error__new(EINVAL,
				   "The two pointers of '%s' are not to things of one size.",
				   term->text),
			"Cast both to (char *) for the distance in bytes.");
	bytes = expr__bits(computer->pool, bytes, 0, left->size * 8, true);
	*left = (struct scalar){ bytes, left->size, true };
	if (size != 1)
		left->expr = computer__apply(computer, EXPR_DIVIDE, bytes,
					     expr__constant(computer->pool, size), true);
	return NULL;
}

static struct error *add_with_pointer(struct computer *computer, const struct term *term,
				      struct scalar *left, struct scalar right)
{
	enum expr_kind kind = kind_of_sign(term->sign);
	struct scalar steps = *left;

	if (!right.is_pointer)
		return move_pointer(computer, kind, left, right);
	if (left->is_pointer && kind == EXPR_SUBTRACT)
		return subtract_pointers(computer, term, left, right);
	if (left->is_pointer || kind == EXPR_SUBTRACT)
		return error__new(EINVAL, "'%s' has no meaning with a pointer on its right.",
				  term->text);
	*left = right;
	return move_pointer(computer, kind, left, steps);
}

struct error *apply_binary(struct computer *computer, const struct term *term, struct scalar *left,
			   struct scalar right)
{
	enum expr_kind kind = kind_of_sign(term->sign);
	bool is_shift = kind == EXPR_SHIFT_LEFT || kind == EXPR_SHIFT_RIGHT;
	bool is_constant = right.expr->kind == EXPR_CONSTANT;

	if (kind == EXPR_BOTH || kind == EXPR_EITHER) {
		*left = computer__int(
			computer__apply(computer, kind, left->expr, right.expr, false));
		return NULL;
	}
	if ((kind == EXPR_ADD || kind == EXPR_SUBTRACT) && (left->is_pointer || right.is_pointer))
		return add_with_pointer(computer, term, left, right);
	if ((kind == EXPR_DIVIDE || kind == EXPR_REMAINDER) && is_constant && !right.expr->number)
		return error__new(EINVAL, "'%s' divides by zero.", term->text);
	if (is_shift && is_constant && right.expr->number >= left->size * 8)
		return error__new(EINVAL, "'%s' shifts a number of %llu bits too far.", term->text,
				  left->size * 8);
	if (is_shift)
		left->is_pointer = false;
	else
		computer__balance(computer, left, &right);
	left->expr = computer__apply(computer, kind, left->expr, right.expr,
				     left->is_signed && kind >= EXPR_SHIFT_RIGHT);
	return NULL;
}

void apply_choice(struct computer *computer, struct scalar *chosen, struct scalar other,
		  const struct expr *condition)
{
	const struct expr *first;

	if (!chosen->is_pointer && !other.is_pointer)
		computer__balance(computer, chosen, &other);
	first = chosen->expr;
	if (!chosen->is_pointer)
		*chosen = other;
	if (condition->kind == EXPR_CONSTANT)
		chosen->expr = condition->number ? first : other.expr;
	else
		chosen->expr = expr__select(computer->pool, condition, first, other.expr);
}

struct error *apply_cast(struct computer *computer, const struct term *term, struct type *type,
			 struct value *value)
{
	enum type_class class = type->die.addr ? type__class(type) : TYPE_OTHER;
	struct scalar scalar;

	if (class == TYPE_FLOAT)
		return error__new(EINVAL,
				  "Failed to compute '%s': the kernel has no floating point.",
				  term->text);
	if ((class != TYPE_INTEGER && class != TYPE_POINTER) || !is_word_size(type__size(type)))
		return error__hint(error__new(EINVAL,
					      "'%s' casts to what is not a number nor a pointer.",
					      term->text),
				   "To see memory as another type, write *(TYPE *)ADDRESS.");
	/* The low half of an __int128. */
	if (type__class(&value->type) == TYPE_INTEGER && type__size(&value->type) == 16 &&
	    !value->bit_size && type__encoding(type) != DW_ATE_boolean &&
	    !computer__frame(computer)->is_big_endian)
		value->type = made_types__integer(computer->types, sizeof(u64), false);
	TRY(computer__raw_scalar(computer, value, &scalar));
	TRY(cast_within_object(computer, &scalar, type));
	if (type__encoding(type) == DW_ATE_boolean)
		scalar.expr = computer__is_zero(computer, computer__is_zero(computer, scalar.expr));
	computer__typed_result(computer, term->text, type, scalar.expr, value);
	return NULL;
}
