// SPDX-License-Identifier: GPL-2.0
#include "util/value/computed.h"

#include "util/expr/chain.h"
#include "util/lower/call-entry.h"
#include "util/lower/lower.h"
#include "util/value/check/moved-probe.h"
#include "util/value/check/released-slot.h"
#include "util/value/check/memory.h"

/* Stands in for the probe on the entry, which is planned only once the probes are final. */
static const struct expr *try_entry(const struct lowering *lowering, const struct expr *expr)
{
	struct reader *reader = lowering->state;
	struct probe_place entry;
	struct lowering there = { &entry, lowering->pool };
	enum absence reason;

	if (!find_call_entry(lowering->place, &entry))
		reason = reader->at_return ? ABSENT_GONE_AT_RETURN : ABSENT_OVERWRITTEN;
	else if (!reader->at_return && !entry_stack_pointer(lowering->place, lowering->pool))
		reason = ABSENT_OVERWRITTEN;
	else
		reason = doubt_moved_probe(&entry, expr) ?: certain_absence(lower(&there, expr));
	return reason ? expr__absent(lowering->pool, reason, NULL) :
			expr__make(lowering->pool, (struct expr){ EXPR_KEPT });
}

enum absence doubt_chain(struct reader *reader, const struct expr *expr, u64 size)
{
	return doubt_moved_probe(&reader->place, expr)		 ?:
		       doubt_released_slot(&reader->frame, expr) ?:
		       doubt_memory(&reader->frame, expr, size);
}

/* The checks know chains, and a tree is as sound as each register and each load in it. */
static enum absence doubt_parts(struct reader *reader, const struct expr *expr, u64 size)
{
	enum absence reason = doubt_chain(reader, expr, size);

	if (!expr__first_break(reader->pool, expr) || expr->kind == EXPR_AT_ENTRY)
		return reason;
	for (size_t i = 0; !reason && i < expr__operand_count(expr); i++) {
		const struct expr *part = expr->operands[i];

		reason = doubt_parts(reader, part,
				     part->kind == EXPR_LOAD ? part->number : sizeof(u64));
	}
	return reason;
}

enum absence check_computed(struct reader *reader, const struct expr *expr, u64 size)
{
	struct lowering lowering = { &reader->place, reader->pool, .keep = try_entry,
				     .state = reader };
	const struct expr *meant = reader->at_return ? expr__as_at_entry(reader->pool, expr) : expr;

	return certain_absence(lower(&lowering, meant)) ?: doubt_parts(reader, expr, size);
}
