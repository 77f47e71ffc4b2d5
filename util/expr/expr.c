// SPDX-License-Identifier: GPL-2.0
#include "util/expr/expr.h"

#include <string.h>

/* Sharing lets a short expression stand for a huge tree. This bounds every walk. */
#define MAX_NODES 4096

struct expr_pool *expr_pool__new(struct arena *arena, const struct arch *arch)
{
	struct expr_pool *pool = arena__new(arena, struct expr_pool);

	pool->arena = arena;
	pool->arch = arch;
	return pool;
}

static bool is_same_node(const struct expr *a, const struct expr *b)
{
	return a->kind == b->kind && a->number == b->number && !a->name && !b->name &&
	       a->shift == b->shift && a->width == b->width && a->is_signed == b->is_signed &&
	       !memcmp(a->operands, b->operands, sizeof(a->operands));
}

const struct expr *expr__make(struct expr_pool *pool, struct expr node)
{
	u64 hash = node.number * 31 + node.kind;
	const struct expr **recent;
	struct expr *made;

	node.size = 1;
	for (size_t i = 0; i < expr__operand_count(&node); i++) {
		node.size += node.operands[i]->size;
		hash = hash * 31 + (uintptr_t)node.operands[i];
	}
	if (node.size > MAX_NODES)
		return expr__absent(pool, ABSENT_COMPUTED, NULL);
	recent = &pool->recent[hash % ARRAY_SIZE(pool->recent)];
	if (*recent && is_same_node(*recent, &node))
		return *recent;
	made = arena__new(pool->arena, struct expr);
	*made = node;
	return *recent = made;
}

const struct expr *expr__constant(struct expr_pool *pool, u64 value)
{
	return expr__make(pool, (struct expr){ EXPR_CONSTANT, .number = value });
}

const struct expr *expr__register(struct expr_pool *pool, u64 number)
{
	return expr__make(pool, (struct expr){ EXPR_REGISTER, .number = arch__plain_register(
								      pool->arch, number) });
}

const struct expr *expr__context(struct expr_pool *pool, enum hit_fact fact)
{
	return expr__make(pool, (struct expr){ EXPR_CONTEXT, .number = fact });
}

const struct expr *expr__absent(struct expr_pool *pool, enum absence reason,
				const struct expr *so_far)
{
	return expr__make(pool,
			  (struct expr){ EXPR_ABSENT, .number = reason, .operands = { so_far } });
}

const struct expr *expr__address(struct expr_pool *pool, enum expr_kind base, u64 offset)
{
	return expr__add(pool, expr__make(pool, (struct expr){ base }), offset);
}

const struct expr *expr__add(struct expr_pool *pool, const struct expr *expr, u64 addend)
{
	if (expr->kind == EXPR_CONSTANT)
		return expr__constant(pool, expr->number + addend);
	if (expr->kind == EXPR_ADD && expr->operands[1]->kind == EXPR_CONSTANT) {
		addend += expr->operands[1]->number;
		expr = expr->operands[0];
	}
	if (!addend)
		return expr;
	return expr__make(
		pool,
		(struct expr){ EXPR_ADD, .operands = { expr, expr__constant(pool, addend) } });
}

const struct expr *expr__load(struct expr_pool *pool, const struct expr *address, u64 size)
{
	return expr__make(pool,
			  (struct expr){ EXPR_LOAD, .number = size, .operands = { address } });
}

unsigned int expr__width(const struct expr_pool *pool, const struct expr *expr)
{
	if (expr->kind == EXPR_LOAD && expr->number != pool->arch->pointer_size)
		return expr->number * 8;
	return expr->kind == EXPR_BITS || expr->kind == EXPR_ENTRY ? expr->width : 0;
}

static u64 extract_bits(u64 value, unsigned int shift, unsigned int width, bool is_signed)
{
	u64 on_top = value >> shift << (64 - width);

	return is_signed ? (u64)((s64)on_top >> (64 - width)) : on_top >> (64 - width);
}

/* Whether the bits above the target's word are zeros. */
static bool is_bare_word(const struct expr *expr)
{
	return expr->kind < EXPR_CONTEXT || expr->kind == EXPR_LOAD;
}

const struct expr *expr__bits(struct expr_pool *pool, const struct expr *expr, u64 shift, u64 width,
			      bool is_signed)
{
	unsigned int word = pool->arch->pointer_size * 8, own = expr__width(pool, expr);
	struct expr node = { EXPR_BITS, shift, width, is_signed, .operands = { expr } };

	if (!width || width > 64 || shift > 64 - width)
		return expr__absent(pool, ABSENT_COMPUTED, expr);
	if (expr->kind == EXPR_CONSTANT)
		return expr__constant(pool, extract_bits(expr->number, shift, width, is_signed));
	if (expr->kind == EXPR_ENTRY && own)
		return shift + width > own ?
			       expr__make(pool, node) :
			       expr__bits(pool, expr->operands[0], shift, width, is_signed);
	if (!shift && width == word && own <= word &&
	    (!pool->computes || word == 64 || (!is_signed && is_bare_word(expr))))
		return expr;
	if (own && shift + width > own) {
		/* The upper bits come from an earlier extension, which then stays as it is. */
		if (shift >= own || (expr->is_signed && !is_signed))
			return expr__make(pool, node);
		node.width = own - shift;
		node.is_signed = expr->is_signed;
	}
	if (expr->kind == EXPR_BITS) {
		node.shift += expr->shift;
		node.operands[0] = expr->operands[0];
	}
	return expr__make(pool, node);
}

static u64 arithmetic_width(const struct expr_pool *pool)
{
	return pool->computes ? 64 : pool->arch->pointer_size * 8;
}

/* "x << N >> M" is how compilers take bits out of a word. */
static const struct expr *shift_right(struct expr_pool *pool, const struct expr *expr, u64 count,
				      bool is_signed)
{
	u64 width = arithmetic_width(pool) - count;

	if (expr->kind == EXPR_SHIFT_LEFT && expr->operands[1]->kind == EXPR_CONSTANT &&
	    expr->operands[1]->number <= count)
		return expr__bits(pool, expr->operands[0], count - expr->operands[1]->number, width,
				  is_signed);
	return expr__bits(pool, expr, count, width, is_signed);
}

/* NULL if there is no simpler way to say it. */
static const struct expr *simplify(struct expr_pool *pool, enum expr_kind kind,
				   const struct expr *left, u64 right, bool is_signed)
{
	if (kind == EXPR_ADD || kind == EXPR_SUBTRACT)
		return expr__add(pool, left, kind == EXPR_ADD ? right : -right);
	if (kind == EXPR_SHIFT_RIGHT && right < arithmetic_width(pool))
		return shift_right(pool, left, right, is_signed);
	if (kind == EXPR_AND && right && !(right & (right + 1)))
		return expr__bits(pool, left, 0, __builtin_popcountll(right), false);
	if (left->kind != EXPR_CONSTANT)
		return NULL;
	switch (kind) {
	case EXPR_AND:
		return expr__constant(pool, left->number & right);
	case EXPR_OR:
		return expr__constant(pool, left->number | right);
	case EXPR_XOR:
		return expr__constant(pool, left->number ^ right);
	case EXPR_MULTIPLY:
		return expr__constant(pool, left->number * right);
	case EXPR_SHIFT_LEFT:
		return expr__constant(pool, right < 64 ? left->number << right : 0);
	default:
		return NULL;
	}
}

const struct expr *expr__binary(struct expr_pool *pool, enum expr_kind kind,
				const struct expr *left, const struct expr *right, bool is_signed)
{
	const struct expr *simpler = NULL;

	if (right->kind == EXPR_CONSTANT)
		simpler = simplify(pool, kind, left, right->number, is_signed);
	else if (left->kind == EXPR_CONSTANT && (kind == EXPR_ADD || kind == EXPR_AND))
		simpler = simplify(pool, kind, right, left->number, is_signed);
	return simpler ?:
			 expr__make(pool, (struct expr){ kind, .is_signed = is_signed,
							 .operands = { left, right } });
}

const struct expr *expr__with_constant(struct expr_pool *pool, enum expr_kind kind,
				       const struct expr *left, u64 right)
{
	return expr__binary(pool, kind, left, expr__constant(pool, right), false);
}

const struct expr *expr__on_this_cpu(struct expr_pool *pool, const struct expr *table,
				     const struct expr *pointer)
{
	const struct expr *index =
		expr__with_constant(pool, EXPR_MULTIPLY, expr__context(pool, HIT_CPU), sizeof(u64));
	const struct expr *slot = expr__binary(pool, EXPR_ADD, index, table, false);

	return expr__binary(pool, EXPR_ADD, expr__load(pool, slot, sizeof(u64)), pointer, false);
}

const struct expr *expr__select(struct expr_pool *pool, const struct expr *condition,
				const struct expr *expr, const struct expr *otherwise)
{
	return expr__make(pool,
			  (struct expr){ EXPR_SELECT, .operands = { expr, otherwise, condition } });
}

const struct expr *expr__provided(struct expr_pool *pool, const struct expr *condition,
				  const struct expr *expr, enum absence otherwise)
{
	return expr__select(pool, condition, expr, expr__absent(pool, otherwise, NULL));
}

const struct expr *expr__at_entry(struct expr_pool *pool, const struct expr *expr)
{
	return expr__make(pool, (struct expr){ EXPR_AT_ENTRY, .operands = { expr } });
}

const struct expr *expr__replace(struct expr_pool *pool, const struct expr *expr, struct expr leaf,
				 const struct expr *with)
{
	struct expr node = *expr;

	if (!expr__operand_count(expr))
		return node.kind == leaf.kind && node.number == leaf.number ? with : expr;
	for (size_t i = 0; i < expr__operand_count(&node); i++)
		node.operands[i] = expr__replace(pool, node.operands[i], leaf, with);
	if (node.kind == EXPR_ADD)
		return expr__binary(pool, EXPR_ADD, node.operands[0], node.operands[1], false);
	return expr__make(pool, node);
}

const struct expr *expr__as_at_entry(struct expr_pool *pool, const struct expr *expr)
{
	struct expr node = *expr;

	if (node.kind == EXPR_AT_ENTRY)
		return expr;
	if (node.kind == EXPR_REGISTER)
		node.kind = EXPR_ENTRY;
	for (size_t i = 0; i < expr__operand_count(&node); i++)
		node.operands[i] = expr__as_at_entry(pool, node.operands[i]);
	return expr__make(pool, node);
}

bool expr__has(const struct expr *expr, enum expr_kind kind)
{
	if (!expr)
		return false;
	for (size_t i = 0; i < expr__operand_count(expr); i++) {
		if (expr__has(expr->operands[i], kind))
			return true;
	}
	return expr->kind == kind;
}

bool expr__leads_into_kernel(const struct expr *expr)
{
	for (size_t i = 0; i < expr__operand_count(expr); i++) {
		if (expr__leads_into_kernel(expr->operands[i]))
			return true;
	}
	return expr->kind == EXPR_CONTEXT && (expr->number == HIT_TASK || expr->number == HIT_COMM);
}
