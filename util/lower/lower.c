// SPDX-License-Identifier: GPL-2.0
#include "util/lower/lower.h"

#include "util/expr/chain.h"
#include "util/lower/kernel-data.h"
#include "util/lower/program-data.h"
#include "util/lower/thread-data.h"

static const struct expr *lower_register(const struct lowering *lowering, u64 number)
{
	if (!arch__register_name(lowering->pool->arch, number))
		return lowering__absent(lowering, ABSENT_FLOAT_REGISTER);
	return lower_word(lowering, expr__register(lowering->pool, number));
}

static const struct expr *keep(const struct lowering *lowering, const struct expr *expr)
{
	return lowering->keep ? lowering->keep(lowering, expr) :
				lowering__absent(lowering, ABSENT_OVERWRITTEN);
}

static bool is_entry_stack(const struct lowering *lowering, const struct expr *expr)
{
	return expr->kind == EXPR_ENTRY && expr->number == lowering->pool->arch->stack_pointer;
}

static const struct expr *lower_entry_register(const struct lowering *lowering,
					       const struct expr *expr)
{
	if (!arch__register_name(lowering->pool->arch, expr->number))
		return lowering__absent(lowering, ABSENT_FLOAT_REGISTER);
	if (is_entry_stack(lowering, expr))
		return lowering__absent(lowering, ABSENT_GONE_AT_RETURN);
	return keep(lowering, expr__register(lowering->pool, expr->number));
}

static const struct expr *lower_load(const struct lowering *lowering, const struct expr *expr)
{
	const struct expr *base = expr->operands[0], *address;
	struct expr_pool *pool = lowering->pool;
	s64 offset = expr__take_addend(&base);

	/* A function may reuse the slots of its arguments, so they are read as it is entered. */
	if (is_entry_stack(lowering, base)) {
		address = expr__add(pool, expr__register(pool, base->number), offset);
		return keep(lowering, expr__load(pool, address, expr->number));
	}
	address = lower(lowering, expr->operands[0]);
	return expr__load(pool,
			  expr__leads_into_kernel(base) ? address : lower_word(lowering, address),
			  expr->number);
}

/* The kernel's return probe on a program does not know where that is loaded. Its entry does. */
static const struct expr *lower_static(const struct lowering *lowering, const struct expr *expr)
{
	struct expr_chain chain = expr__chain(expr);
	const struct expr *in_thread = NULL;

	if (lowering->place->target->kind != TARGET_PROGRAM)
		return kernel_data_address(lowering, &chain);
	if (lowering->is_after_return)
		return keep(lowering, expr);
	if (chain.kind == EXPR_SYMBOL)
		in_thread = thread_symbol_address(lowering, chain.name);
	if (in_thread)
		return lower_word(lowering, expr__add(lowering->pool, in_thread, chain.offset));
	return program_data_address(lowering, &chain);
}

static const struct expr *lower_thread_local(const struct lowering *lowering,
					     const struct expr *expr)
{
	if (lowering->place->target->kind != TARGET_PROGRAM ||
	    expr->operands[0]->kind != EXPR_CONSTANT)
		return lowering__absent(lowering, ABSENT_THREAD_LOCAL);
	if (lowering->is_after_return)
		return keep(lowering, expr);
	return lower_word(lowering, thread_data_address(lowering, expr->operands[0]->number));
}

static const struct expr *lower_operands(const struct lowering *lowering, const struct expr *expr)
{
	struct expr node = *expr;

	for (size_t i = 0; i < expr__operand_count(expr); i++)
		node.operands[i] = lower(lowering, expr->operands[i]);
	return expr__make(lowering->pool, node);
}

const struct expr *lower(const struct lowering *lowering, const struct expr *expr)
{
	const struct expr *base = expr;

	if (!expr)
		return NULL;
	expr__take_addend(&base);
	if (base->kind == EXPR_IMAGE || base->kind == EXPR_SYMBOL)
		return lower_static(lowering, expr);
	switch (expr->kind) {
	case EXPR_REGISTER:
		return lower_register(lowering, expr->number);
	case EXPR_RESULT:
		return expr__add(lowering->pool, lower_register(lowering, expr->number),
				 expr->number == lowering->pool->arch->stack_pointer ?
					 lowering->unpopped :
					 0);
	case EXPR_ENTRY:
		return lower_entry_register(lowering, expr);
	case EXPR_AT_ENTRY:
		return keep(lowering, expr->operands[0]);
	case EXPR_CFA:
		return lowering__absent(lowering, ABSENT_NO_UNWIND_RULE);
	case EXPR_ABSENT:
		return lowering__absent(lowering, expr->number);
	case EXPR_THREAD_LOCAL:
		return lower_thread_local(lowering, expr);
	case EXPR_LOAD:
		return lower_load(lowering, expr);
	default:
		return lower_operands(lowering, expr);
	}
}
