// SPDX-License-Identifier: GPL-2.0
/*
 * A local keeps its slot in the debug info throughout the epilogue. In the kernel, a probe saves
 * the registers on the same stack:
 *
 *	add $0x98,%rsp
 *	pop %rbx	 <- the probe: the slot is now -104(%rsp), inside that struct pt_regs
 */
#include "util/value/check/released-slot.h"

#include "util/dwarf/compiler.h"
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

/* Whether the unwind rules have the stack pointer at @pc where it is at the probe. */
static bool has_same_height(struct frame *frame, u64 pc)
{
	struct memory_access top = { .base = frame->arch->stack_pointer };
	struct frame there = frame_before(frame, pc);
	s64 then, now;

	return access__frame_offset(&top, &there, &then) &&
	       access__frame_offset(&top, frame, &now) && then == now;
}

/* clang may begin an epilogue some instructions before its unwind information says so. */
static bool has_stale_unwind_rule(struct frame *frame)
{
	u64 sp = register_bit(frame->arch->stack_pointer);
	const struct routine *routine;
	u32 node;

	if (frame->at_entry || !frame->arch->call_pushes || is_from_gcc(&frame->subprogram))
		return false;
	routine = frame__routine(frame, &node);
	while (routine && flow__step_back_in_block(&routine->flow, &node) &&
	       !routine__is_call(routine, node)) {
		if (routine->steps[node].effect.changed == sp)
			return has_same_height(frame, flow__address(&routine->flow, node));
	}
	return false;
}

enum absence doubt_released_slot(struct frame *frame, const struct expr *expr)
{
	struct expr_chain chain = expr__chain(expr);
	const struct arch *arch = frame->arch;
	bool is_released;

	if (!chain.loads || chain.kind != EXPR_REGISTER || !frame->target)
		return PRESENT;
	if (chain.number == arch->stack_pointer && has_stale_unwind_rule(frame))
		return ABSENT_NO_UNWIND_RULE;
	if (chain.offset >= 0 || frame->target->kind == TARGET_PROGRAM)
		return PRESENT;
	if (chain.number == arch->stack_pointer)
		is_released = chain.offset < -(s64)arch->kernel_red_zone;
	else
		is_released = arch->call_pushes && chain.number == arch->frame_pointer &&
			      frame__relate_to_cfa(frame, &expr) && precedes_pop(frame);
	return is_released ? ABSENT_BELOW_STACK : PRESENT;
}
