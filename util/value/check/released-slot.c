// SPDX-License-Identifier: GPL-2.0
/*
 * A local keeps its slot in the debug info throughout the epilogue. In the kernel, a probe saves
 *the registers on the same stack:
 *
 *	add $0x98,%rsp
 *	pop %rbx	 <- the probe: the slot is now -104(%rsp), inside that struct pt_regs
 */
#include "util/value/check/released-slot.h"

#include "util/value/routine/spot.h"

/* Whether the stack pointer is back at the saved registers, since its next move pops one. */
static bool precedes_pop(struct frame *frame)
{
	u64 sp = register_bit(frame->arch->stack_pointer);
	u32 node;
	const struct routine *routine = frame__routine(frame, &node);

	for (; routine && node < routine->flow.code.count &&
	       routine->flow.code.items[node].kind < INSTRUCTION_CALL;
	     node++) {
		u64 changed = routine->steps[node].effect.changed;

		if (changed & sp)
			return changed != sp && !(changed & ~frame->arch->effects->kept_by_calls);
	}
	return false;
}

enum absence doubt_released_slot(struct frame *frame, const struct expr *expr)
{
	struct expr_chain chain = expr__chain(expr);
	const struct arch *arch = frame->arch;
	bool is_released;

	if (!chain.loads || chain.kind != EXPR_REGISTER || chain.offset >= 0 || !frame->target ||
	    frame->target->kind == TARGET_PROGRAM)
		return PRESENT;
	if (chain.number == arch->stack_pointer)
		is_released = chain.offset < -(s64)arch->kernel_red_zone;
	else
		is_released = arch->call_pushes && chain.number == arch->frame_pointer &&
			      frame__relate_to_cfa(frame, &expr) && precedes_pop(frame);
	return is_released ? ABSENT_BELOW_STACK : PRESENT;
}
