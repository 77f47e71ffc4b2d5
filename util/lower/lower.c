// SPDX-License-Identifier: GPL-2.0
#include "util/lower/lower.h"

#include "util/expr/chain.h"
#include "util/lower/kernel-data.h"
#include "util/lower/program-data.h"

static const struct expr *absent(const struct lowering *lowering, enum absence reason)
{
	return expr__absent(lowering->pool, reason, NULL);
}

/* A 64-bit kernel may leave anything in the upper half of a 32-bit program's word. */
static const struct expr *as_word(const struct lowering *lowering, const struct expr *expr)
{
	u8 width = lowering->pool->arch->pointer_size * 8;

	if (width == 64)
		return expr;
	return expr__make(lowering->pool,
			  (struct expr){ EXPR_BITS, .width = width, .operands = { expr } });
}

static const struct expr *lower_register(const struct lowering *lowering, u64 number)
{
	if (!arch__register_name(lowering->pool->arch, number))
		return absent(lowering, ABSENT_FLOAT_REGISTER);
	return as_word(lowering, expr__register(lowering->pool, number));
}

static const struct expr *keep(const struct lowering *lowering, const struct expr *expr)
{
	return lowering->keep ? lowering->keep(lowering, expr) :
				absent(lowering, ABSENT_OVERWRITTEN);
}

static bool is_entry_stack(const struct lowering *lowering, const struct expr *expr)
{
	return expr->kind == EXPR_ENTRY && expr->number == lowering->pool->arch->stack_pointer;
}

static const struct expr *lower_entry_register(const struct lowering *lowering,
					       const struct expr *expr)
{
	if (!arch__register_name(lowering->pool->arch, expr->number))
		return absent(lowering, ABSENT_FLOAT_REGISTER);
	if (is_entry_stack(lowering, expr))
		return absent(lowering, ABSENT_GONE_AT_RETURN);
	return keep(lowering, expr__register(lowering->pool, expr->number));
}

static bool leads_into_kernel(const struct expr *expr)
{
	for (size_t i = 0; i < expr__operand_count(expr); i++) {
		if (leads_into_kernel(expr->operands[i]))
			return true;
	}
	return expr->kind == EXPR_CONTEXT && (expr->number == HIT_TASK || expr->number == HIT_COMM);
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
	return expr__load(pool, leads_into_kernel(address) ? address : as_word(lowering, address),
			  expr->number);
}

/* The kernel's return probe on a program does not know where that is loaded. Its entry does. */
static const struct expr *lower_static(const struct lowering *lowering, const struct expr *expr)
{
	struct expr_chain chain = expr__chain(expr);

	if (lowering->place->target->kind != TARGET_PROGRAM)
		return kernel_data_address(lowering, &chain);
	if (lowering->is_after_return)
		return keep(lowering, expr);
	return program_data_address(lowering, &chain);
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
				 expr->number == lowering->pool->arch->stack_pointer ? lowering->unpopped : 0);
	case EXPR_ENTRY:
		return lower_entry_register(lowering, expr);
	case EXPR_AT_ENTRY:
		return keep(lowering, expr->operands[0]);
	case EXPR_CFA:
		return absent(lowering, ABSENT_NO_UNWIND_RULE);
	case EXPR_ABSENT:
		return absent(lowering, expr->number);
	case EXPR_THREAD_LOCAL:
		return absent(lowering, ABSENT_THREAD_LOCAL);
	case EXPR_LOAD:
		return lower_load(lowering, expr);
	default:
		return lower_operands(lowering, expr);
	}
}

enum absence certain_absence(const struct expr *lowered)
{
	const struct expr *const *operands = lowered->operands;
	enum absence reason = PRESENT;

	if (lowered->kind == EXPR_ABSENT)
		return lowered->number;
	if (lowered->kind == EXPR_SELECT)
		reason = certain_absence(operands[2]);
	if (lowered->kind == EXPR_SELECT || lowered->kind == EXPR_BOTH ||
	    lowered->kind == EXPR_EITHER)
		return reason ?: certain_absence(operands[1]) ? certain_absence(operands[0]) : PRESENT;
	for (size_t i = 0; i < expr__operand_count(lowered); i++)
		reason = reason ?: certain_absence(operands[i]);
	return reason;
}
