// SPDX-License-Identifier: GPL-2.0
#include "util/trace/calls.h"

#include <stdlib.h>

#include "util/base/memory.h"

/* Calls that never return would otherwise pile up for as long as their thread lives. */
#define MAX_DEPTH 4096

struct call_stack {
	struct call *top;
	size_t depth;
};

/* Unlinks and reports *@link. */
static void end_call(struct calls *calls, struct call_stack *stack, struct call **link,
		     const struct hit *exit)
{
	struct call *call = *link;

	*link = call->caller;
	stack->depth--;
	calls->on_call(calls->state, call, exit);
	free(call);
}

static struct call *copy_entry(const struct hit *hit)
{
	size_t frames_size = hit->sample.frame_count * sizeof(u64);
	struct call *call = xcalloc(1, sizeof(*call) + frames_size + hit->sample.raw_size);
	u8 *bytes = (u8 *)(call + 1);

	call->task = *hit->task;
	call->task.space = NULL;
	call->entry = (struct hit){ hit->source, &call->task, hit->sample };
	if (hit->sample.frames)
		call->entry.sample.frames = memcpy(bytes, hit->sample.frames, frames_size);
	call->entry.sample.raw = memcpy(bytes + frames_size, hit->sample.raw, hit->sample.raw_size);
	return call;
}

/* The kernel follows the outermost calls of a deep recursion, so the inner half is given up. */
static void make_room(struct calls *calls, struct call_stack *stack)
{
	while (stack->depth > MAX_DEPTH / 2)
		end_call(calls, stack, &stack->top, NULL);
}

void calls__enter(struct calls *calls, const void *function, struct stack_position position,
		  struct stack_gap gap, const struct hit *hit)
{
	struct call_stack *stack = idmap__get(&calls->by_owner, position.owner);
	struct call *call = copy_entry(hit);

	if (!stack) {
		stack = xcalloc(1, sizeof(*stack));
		idmap__set(&calls->by_owner, position.owner, stack);
	}
	if (stack->depth == MAX_DEPTH)
		make_room(calls, stack);
	call->caller = stack->top;
	call->function = function;
	call->stack_pointer = position.pointer;
	call->gap = gap;
	stack->top = call;
	stack->depth++;
}

/* Of those that fit, the one with the smallest gap, and then the latest. */
static struct call *find_entry(const struct call_stack *stack, const void *function, u64 pointer)
{
	struct call *best = NULL;

	for (struct call *call = stack->top; call; call = call->caller) {
		u64 gap = pointer - call->stack_pointer;

		if (call->function != function)
			continue;
		if (gap < call->gap.least || gap > call->gap.most) {
			if (best)
				break;
		} else if (!best || call->stack_pointer > best->stack_pointer) {
			best = call;
		}
	}
	return best;
}

static void forget_if_empty(struct calls *calls, u64 owner, struct call_stack *stack)
{
	if (stack->top)
		return;
	idmap__remove(&calls->by_owner, owner);
	free(stack);
}

void calls__leave(struct calls *calls, const void *function, struct stack_position position,
		  const struct hit *hit)
{
	struct call_stack *stack = idmap__get(&calls->by_owner, position.owner);
	struct call *entry = stack ? find_entry(stack, function, position.pointer) : NULL, **link;

	if (!entry)
		return;
	/* Later calls deeper on the same stack are over. Others may be on another, as a
	 * coroutine's. */
	for (link = &stack->top; *link != entry;) {
		u64 deeper_by = entry->stack_pointer - (*link)->stack_pointer;

		if (deeper_by && deeper_by <= MAX_STACK_SIZE)
			end_call(calls, stack, link, NULL);
		else
			link = &(*link)->caller;
	}
	end_call(calls, stack, link, hit);
	forget_if_empty(calls, position.owner, stack);
}

void calls__abandon(struct calls *calls, u64 owner)
{
	struct call_stack *stack = idmap__get(&calls->by_owner, owner);

	if (!stack)
		return;
	while (stack->top)
		end_call(calls, stack, &stack->top, NULL);
	forget_if_empty(calls, owner, stack);
}

void calls__abandon_all(struct calls *calls)
{
	for (size_t i = 0; i < calls->by_owner.capacity; i++) {
		struct call_stack *stack = calls->by_owner.slots[i].value;

		while (stack && stack->top)
			end_call(calls, stack, &stack->top, NULL);
	}
	idmap__release(&calls->by_owner, free);
}
