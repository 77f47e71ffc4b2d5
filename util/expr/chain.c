// SPDX-License-Identifier: GPL-2.0
#include "util/expr/chain.h"

s64 expr__take_addend(const struct expr **expr)
{
	const struct expr *sum = *expr;

	if (sum->kind != EXPR_ADD || sum->operands[1]->kind != EXPR_CONSTANT)
		return 0;
	*expr = sum->operands[0];
	return (s64)sum->operands[1]->number;
}

struct expr_chain expr__chain(const struct expr *expr)
{
	unsigned int loads = 0;
	s64 addend, offset;

	while (expr->kind == EXPR_BITS || (expr->kind == EXPR_ENTRY && expr->operands[0]))
		expr = expr->operands[0];
	offset = addend = expr__take_addend(&expr);
	for (; expr->kind == EXPR_LOAD; loads++) {
		expr = expr->operands[0];
		offset = expr__take_addend(&expr);
	}
	return (struct expr_chain){ expr->kind, expr->number, expr->name, offset, loads, addend };
}

const struct expr *expr__last_load(const struct expr *expr)
{
	while (expr->kind != EXPR_LOAD)
		expr = expr->operands[0];
	return expr;
}

/* Whether @expr continues a chain, given that its operands are chains. */
static bool is_link(const struct expr_pool *pool, const struct expr *expr)
{
	const struct expr *inner = expr->operands[0];

	switch (expr->kind) {
	case EXPR_REGISTER:
		return arch__register_name(pool->arch, expr->number);
	case EXPR_ENTRY:
		return inner;
	case EXPR_ADD:
		return expr->operands[1]->kind == EXPR_CONSTANT && !expr__width(pool, inner);
	case EXPR_LOAD:
		return inner->kind != EXPR_CONSTANT && !expr__width(pool, inner);
	case EXPR_BITS:
		return (inner->kind == EXPR_REGISTER || inner->kind == EXPR_RESULT ||
			inner->kind == EXPR_LOAD) &&
		       expr->shift + expr->width <=
			       (expr__width(pool, inner) ?: pool->arch->pointer_size * 8);
	default:
		return expr->kind < EXPR_ABSENT;
	}
}

const struct expr *expr__first_break(const struct expr_pool *pool, const struct expr *expr)
{
	if (expr->kind == EXPR_JOIN)
		return expr;
	for (size_t i = 0; i < expr__operand_count(expr); i++) {
		const struct expr *found = expr__first_break(pool, expr->operands[i]);

		if (found)
			return found;
	}
	/* These are more bits of it than are left. */
	if (expr->kind == EXPR_BITS && expr->operands[0]->kind == EXPR_ENTRY)
		return expr->operands[0];
	return is_link(pool, expr) ? NULL : expr;
}
