// SPDX-License-Identifier: GPL-2.0
#include "util/value/compute/computer.h"

#include <errno.h>

#include "util/operand/number.h"
#include "util/value/show/library.h"
#include "util/value/show/scalar.h"

struct frame *computer__plain_frame(struct computer *computer, struct target *target)
{
	struct frame *frame = arena__new(computer->arena, struct frame);
	struct debuginfo *debuginfo = target->debuginfo;

	if (!debuginfo) {
		debuginfo = arena__new(computer->arena, struct debuginfo);
		*debuginfo =
			(struct debuginfo){ target->context, computer->arena, &target->layout };
	}
	*frame = (struct frame){ debuginfo,
				 computer->pool,
				 target->arch,
				 has_big_endian_data(target),
				 .scope = computer->types->unit,
				 .subprogram = computer->types->unit,
				 .is_fixed = true,
				 .find_base = frame__base };
	return frame;
}

struct frame *computer__frame(struct computer *computer)
{
	if (computer->frame->scope.addr)
		return computer->frame;
	if (!computer->plain_frame)
		computer->plain_frame = computer__plain_frame(computer, computer->target);
	return computer->plain_frame;
}

const struct expr *computer__address(struct computer *computer, struct value *value)
{
	return computer->hooks->check(computer, value__address(value),
				      computer->pool->arch->pointer_size);
}

static struct error *explain_no_number(struct computer *computer, struct value *value)
{
	const char *type = type__name(computer->arena, &value->type);

	if (type__class(&value->type) == TYPE_FLOAT)
		return error__hint(
			error__new(
				EINVAL,
				"Failed to compute with %s(%s): the kernel has no floating point.",
				value->name, type),
			"It can be printed, and compared with a constant.");
	return error__new(EINVAL, "%s(%s) is not a number of up to 64 bits, nor a pointer.",
			  value->name, type);
}

static bool unwrap_smart_pointer(struct computer *computer, struct value *value,
				 struct scalar *scalar)
{
	u64 size = computer->pool->arch->pointer_size;
	struct library_contents contents;

	if (!open_contents(value, &contents) || contents.kind != CONTENTS_POINTEE)
		return false;
	*scalar = (struct scalar){
		computer->hooks->check(computer, contents.count, size), size, .is_pointer = true,
		.type = made_types__pointer(computer->types, &contents.first.type)
	};
	return true;
}

struct error *computer__raw_scalar(struct computer *computer, struct value *value,
				   struct scalar *scalar)
{
	enum type_class class = type__class(&value->type);
	u64 size = type__size(&value->type);
	struct type element;

	if (class == TYPE_RECORD && unwrap_smart_pointer(computer, value, scalar))
		return NULL;
	if (class == TYPE_ARRAY && type__inner(&value->type, &element)) {
		*scalar = (struct scalar){ computer__address(computer, value),
					   computer->pool->arch->pointer_size, .is_pointer = true,
					   .type = made_types__pointer(computer->types, &element) };
		return NULL;
	}
	if ((class != TYPE_INTEGER && class != TYPE_POINTER) || !is_word_size(size))
		return explain_no_number(computer, value);
	*scalar = (struct scalar){ computer->hooks->check(computer, value__read(value), size), size,
				   type__is_signed(&value->type), class == TYPE_POINTER,
				   .type = value->type };
	scalar->may_be_error = computer->target->kind != TARGET_PROGRAM && !scalar->is_signed &&
			       size == sizeof(u64) && (scalar->is_pointer || value->is_result);
	if (value->bit_size && value->bit_size <= 32)
		scalar->size = sizeof(s32);
	if (size < sizeof(s32) || (value->bit_size && value->bit_size < 32))
		*scalar = computer__int(scalar->expr);
	return NULL;
}

const struct expr *computer__from_network(struct computer *computer, const struct expr *expr,
					  u64 size)
{
	struct expr_pool *pool = computer->pool;
	const struct expr *result = NULL;

	if (computer__frame(computer)->is_big_endian)
		return expr;
	for (u64 i = 0; i < size; i++) {
		const struct expr *byte = expr__bits(pool, expr, 8 * i, 8, false);

		if (result)
			result = computer__apply(computer, EXPR_SHIFT_LEFT, result,
						 expr__constant(pool, 8), false);
		result = result ? computer__apply(computer, EXPR_OR, result, byte, false) : byte;
	}
	return result;
}

struct error *computer__scalar(struct computer *computer, struct value *value,
			       struct scalar *scalar)
{
	TRY(computer__raw_scalar(computer, value, scalar));
	if (computer->is_filter && !value->bit_size && is_big_endian_type(&value->type))
		scalar->expr =
			computer__from_network(computer, scalar->expr, type__size(&value->type));
	return NULL;
}

static const struct expr *narrow(struct computer *computer, struct scalar scalar)
{
	return expr__bits(computer->pool, scalar.expr, 0, scalar.size * 8, scalar.is_signed);
}

void computer__typed_result(struct computer *computer, const char *name, struct type *type,
			    const struct expr *expr, struct value *value)
{
	struct expr_pool *pool = computer->pool;
	u64 size = type__size(type);

	/* Trees for tracefs have arithmetic only on words. */
	if (!pool->computes && size > pool->arch->pointer_size && expr->kind != EXPR_CONSTANT)
		expr = expr__absent(pool, ABSENT_COMPUTED, expr);
	value__of_expr(value, computer__frame(computer), name, type,
		       expr__bits(pool, expr, 0, size * 8, type__is_signed(type)));
}

void computer__result(struct computer *computer, const char *name, struct scalar scalar,
		      struct value *value)
{
	if (!scalar.is_pointer)
		scalar.type = made_types__integer(computer->types, scalar.size, scalar.is_signed);
	computer__typed_result(computer, name, &scalar.type, scalar.expr, value);
}

struct scalar computer__int(const struct expr *expr)
{
	return (struct scalar){ expr, sizeof(s32), true };
}

static void convert(struct computer *computer, struct scalar *scalar, u64 size, bool is_signed)
{
	bool changes_value = scalar->is_signed && !is_signed;

	*scalar = (struct scalar){ scalar->expr, size, is_signed };
	if (changes_value)
		scalar->expr = narrow(computer, *scalar);
}

void computer__balance(struct computer *computer, struct scalar *left, struct scalar *right)
{
	const struct scalar *wider = left->size > right->size ? left : right;
	bool is_signed =
		left->size == right->size ? left->is_signed && right->is_signed : wider->is_signed;
	u64 size = wider->size;

	convert(computer, left, size, is_signed);
	convert(computer, right, size, is_signed);
}

static u64 divide(enum expr_kind kind, u64 left, u64 right, bool is_signed)
{
	if (!is_signed)
		return kind == EXPR_DIVIDE ? left / right : left % right;
	if ((s64)right == -1)
		return kind == EXPR_DIVIDE ? -left : 0;
	return kind == EXPR_DIVIDE ? (s64)left / (s64)right : (s64)left % (s64)right;
}

/* False for the kinds that expr__binary() works out by itself, and for division by zero. */
static bool fold(enum expr_kind kind, u64 left, u64 right, bool is_signed, u64 *result)
{
	bool is_less = is_signed ? (s64)left < (s64)right : left < right;

	if (kind == EXPR_BOTH || kind == EXPR_EITHER)
		*result = kind == EXPR_BOTH ? left && right : left || right;
	else if ((kind == EXPR_DIVIDE || kind == EXPR_REMAINDER) && right)
		*result = divide(kind, left, right, is_signed);
	else if (kind == EXPR_SHIFT_RIGHT && right < 64)
		*result = is_signed ? (u64)((s64)left >> right) : left >> right;
	else if (kind == EXPR_EQUAL || kind == EXPR_UNEQUAL)
		*result = (left == right) == (kind == EXPR_EQUAL);
	else if (kind == EXPR_LESS || kind == EXPR_AT_LEAST)
		*result = is_less == (kind == EXPR_LESS);
	else if (kind == EXPR_AT_MOST || kind == EXPR_GREATER)
		*result = (is_less || left == right) == (kind == EXPR_AT_MOST);
	else
		return false;
	return true;
}

const struct expr *computer__apply(struct computer *computer, enum expr_kind kind,
				   const struct expr *left, const struct expr *right,
				   bool is_signed)
{
	u64 result;

	if (left->kind == EXPR_CONSTANT && right->kind == EXPR_CONSTANT &&
	    fold(kind, left->number, right->number, is_signed, &result))
		return expr__constant(computer->pool, result);
	return expr__binary(computer->pool, kind, left, right, is_signed);
}

const struct expr *computer__is_zero(struct computer *computer, const struct expr *expr)
{
	return computer__apply(computer, EXPR_EQUAL, expr, expr__constant(computer->pool, 0),
			       false);
}
