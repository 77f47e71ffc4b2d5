// SPDX-License-Identifier: GPL-2.0
#include "util/lower/lowering.h"

#include "util/place/tracepoint.h"

#define SMALLEST_PAGE 4096ULL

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
		return reason				    ?:
			       certain_absence(operands[1]) ? certain_absence(operands[0]) :
							      PRESENT;
	for (size_t i = 0; i < expr__operand_count(lowered); i++)
		reason = reason ?: certain_absence(operands[i]);
	return reason;
}

const struct expr *lower_word(const struct lowering *lowering, const struct expr *expr)
{
	u8 width = lowering->pool->arch->pointer_size * 8;

	if (width == 64)
		return expr;
	return expr__make(lowering->pool,
			  (struct expr){ EXPR_BITS, .width = width, .operands = { expr } });
}

const struct expr *kprobe_address(const struct lowering *lowering)
{
	if (lowering->place->tracepoint) {
		u64 address = tracepoint_address(lowering->place);

		return address ? expr__constant(lowering->pool, address) :
				 lowering__absent(lowering, ABSENT_HIDDEN_ADDRESS);
	}
	return expr__context(lowering->pool,
			     lowering->is_after_return ? HIT_FUNCTION : HIT_ADDRESS);
}

const struct expr *slide_from(const struct lowering *lowering, u64 address)
{
	struct expr_pool *pool = lowering->pool;

	return expr__with_constant(
		pool, EXPR_AND,
		expr__add(pool, kprobe_address(lowering), SMALLEST_PAGE / 2 - address),
		-SMALLEST_PAGE);
}
