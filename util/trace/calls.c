// SPDX-License-Identifier: GPL-2.0
#include "util/trace/calls.h"

#include <stdlib.h>

#include "util/base/memory.h"

/* Calls that never return would otherwise pile up for as long as their thread lives. */
#define MAX_DEPTH 4096

struct call_stack {
	struct call *top;
	size_t depth;
	struct call *early; /* the hit of an exit that has come just ahead of its entry's */
};

/* Unlinks and reports *@link. */
static void end_call(struct calls *calls, struct call_stack *stack, struct call **link,
		     struct call_end end)
{
	struct call *call = *link;

	*link = call->caller;
	stack->depth--;
	calls->on_call(calls->state, call, &end);
	free(call);
}

static void give_up(struct calls *calls, struct call_stack *stack, struct call **link)
{
	const struct departure *last = (*link)->departure;

	end_call(calls, stack, link,
		 last ? (struct call_end){ last->ending, NULL, last->callee } :
			(struct call_end){ ENDED_UNSEEN });
}

static struct call *keep_hit(const struct hit *hit, struct stack_position position)
{
	size_t frames_size = hit->sample.frame_count * sizeof(u64);
	size_t data_size = hit->data_count * sizeof(*hit->data);
	struct call *call =
		xcalloc(1, sizeof(*call) + data_size + frames_size + hit->sample.raw_size);
	struct datum_value *data = (struct datum_value *)(call + 1);
	u8 *bytes = (u8 *)data + data_size;

	call->position = position;
	call->task = *hit->task;
	call->task.space = NULL;
	call->entry = (struct hit){ hit->source, &call->task, hit->sample, hit->data ? data : NULL,
				    hit->data_count };
	if (hit->sample.frames)
		call->entry.sample.frames = memcpy(bytes, hit->sample.frames, frames_size);
	call->entry.sample.raw = memcpy(bytes + frames_size, hit->sample.raw, hit->sample.raw_size);
	for (size_t i = 0; hit->data && i < hit->data_count; i++) {
		data[i] = hit->data[i];
		if (data[i].bytes)
			data[i].bytes = call->entry.sample.raw + (data[i].bytes - hit->sample.raw);
	}
	return call;
}

static struct call_stack *stack_of(struct calls *calls, u64 owner)
{
	struct call_stack *stack = idmap__get(&calls->by_owner, owner);

	if (!stack) {
		stack = xcalloc(1, sizeof(*stack));
		idmap__set(&calls->by_owner, owner, stack);
	}
	return stack;
}

static void free_stack(void *object)
{
	struct call_stack *stack = object;

	free(stack->early);
	free(stack);
}

static void forget_if_empty(struct calls *calls, u64 owner, struct call_stack *stack)
{
	if (stack->top || stack->early)
		return;
	idmap__remove(&calls->by_owner, owner);
	free_stack(stack);
}

static bool is_call_at(const struct call *call, const void *function, u64 pointer)
{
	return call && call->arrival->function == function && call->position.pointer == pointer;
}

static bool fits(const struct call *call, const struct departure *departure,
		 struct stack_position position)
{
	u64 gap = position.pointer - call->position.pointer;

	return gap >= call->arrival->gap.least && gap <= call->arrival->gap.most &&
	       (!departure->is_shared || !call->position.return_address ||
		call->position.return_address == position.return_address);
}

/* Of those that fit, the one with the smallest gap, and then the latest. */
static struct call *find_entry(const struct call_stack *stack, const struct departure *departure,
			       struct stack_position position)
{
	struct call *best = NULL;

	for (struct call *call = stack->top; call; call = call->caller) {
		if (call->arrival->function != departure->function)
			continue;
		if (!fits(call, departure, position)) {
			if (best)
				break;
		} else if (!best || call->position.pointer > best->position.pointer) {
			best = call;
		}
	}
	return best;
}

/* Later, deeper calls are over too, unless they may be on another stack, as a coroutine's. */
static struct call **end_callees(struct calls *calls, struct call_stack *stack,
				 const struct call *entry)
{
	struct call **link = &stack->top;

	while (*link != entry) {
		u64 deeper_by = entry->position.pointer - (*link)->position.pointer;

		if (deeper_by && deeper_by <= MAX_STACK_SIZE &&
		    ((*link)->arrival->may_vanish || (*link)->departure))
			give_up(calls, stack, link);
		else
			link = &(*link)->caller;
	}
	return link;
}

static void depart(struct calls *calls, struct call_stack *stack, struct call *entry,
		   const struct departure *departure, const struct hit *hit)
{
	struct call_end end = { departure->ending,
				departure->ending == ENDED_BY_RETURN ? hit : NULL,
				departure->callee };
	struct stack_position position = entry->position;
	struct call **link;

	entry->departure = departure;
	if (departure->is_uncertain)
		return;
	/* Calls that have tail-called one another end together. */
	link = end_callees(calls, stack, entry);
	end_call(calls, stack, link, end);
	while (*link && (*link)->position.pointer == position.pointer) {
		if (is_call_at(*link, departure->function, position.pointer) &&
		    position.return_address &&
		    (*link)->position.return_address == position.return_address)
			end_call(calls, stack, link, end);
		else
			link = &(*link)->caller;
	}
}

static void end_earlier_call(struct calls *calls, struct call_stack *stack, const struct call *call)
{
	for (struct call *earlier = stack->top; earlier; earlier = earlier->caller) {
		if (is_call_at(earlier, call->arrival->function, call->position.pointer)) {
			give_up(calls, stack, end_callees(calls, stack, earlier));
			return;
		}
	}
}

void calls__enter(struct calls *calls, const struct arrival *arrival,
		  struct stack_position position, const struct hit *hit)
{
	struct call_stack *stack = stack_of(calls, position.owner);
	struct call *call, *early = stack->early;

	if (arrival->is_loop_head && is_call_at(stack->top, arrival->function, position.pointer))
		return;
	call = keep_hit(hit, position);
	call->arrival = arrival;
	if (arrival->owns_its_frame)
		end_earlier_call(calls, stack, call);
	/* The kernel follows the outermost calls of a deep recursion, so the inner half goes. */
	if (stack->depth == MAX_DEPTH) {
		while (stack->top && stack->depth > MAX_DEPTH / 2)
			give_up(calls, stack, &stack->top);
	}
	call->caller = stack->top;
	stack->top = call;
	stack->depth++;
	if (!early || early->departure->function != arrival->function)
		return;
	stack->early = NULL;
	early->entry.sample.time = hit->sample.time;
	if (fits(call, early->departure, early->position))
		depart(calls, stack, call, early->departure, &early->entry);
	free(early);
	forget_if_empty(calls, position.owner, stack);
}

bool calls__leave(struct calls *calls, const struct departure *departure,
		  struct stack_position position, const struct hit *hit)
{
	struct call_stack *stack = departure->is_at_entry ?
					   stack_of(calls, position.owner) :
					   idmap__get(&calls->by_owner, position.owner);
	struct call *entry;

	if (!stack)
		return false;
	entry = find_entry(stack, departure, position);
	if (departure->is_at_entry && (!entry || entry->departure)) {
		free(stack->early);
		stack->early = keep_hit(hit, position);
		stack->early->departure = departure;
		return true;
	}
	if (!entry)
		return false;
	depart(calls, stack, entry, departure, hit);
	forget_if_empty(calls, position.owner, stack);
	return true;
}

bool calls__find_former_owner(const struct calls *calls, const struct departure *departure,
			      struct stack_position *position, const struct hit *hit)
{
	for (size_t i = 0; i < calls->by_owner.capacity; i++) {
		struct call_stack *stack = calls->by_owner.slots[i].value;
		const struct call *top = stack ? stack->top : NULL;

		if (top && top->entry.sample.pid == hit->sample.pid &&
		    top->arrival->function == departure->function &&
		    top->arrival->gap.most < MAX_STACK_SIZE && fits(top, departure, *position)) {
			position->owner = top->position.owner;
			return true;
		}
	}
	return false;
}

void calls__throw(struct calls *calls, struct stack_position position)
{
	struct call_stack *stack = idmap__get(&calls->by_owner, position.owner);

	for (struct call *call = stack ? stack->top : NULL; call; call = call->caller)
		call->thrown_from = position.pointer;
}

void calls__land(struct calls *calls, struct stack_position position)
{
	struct call_stack *stack = idmap__get(&calls->by_owner, position.owner);

	if (!stack)
		return;
	for (struct call **link = &stack->top; *link;) {
		const struct call *call = *link;
		u64 frame = call->position.pointer + call->arrival->gap.least;

		if (!call->thrown_from || frame <= call->thrown_from || frame > position.pointer ||
		    call->arrival->gap.least != call->arrival->gap.most)
			link = &(*link)->caller;
		else if (call->departure)
			give_up(calls, stack, link);
		else
			end_call(calls, stack, link, (struct call_end){ ENDED_BY_EXCEPTION });
	}
	forget_if_empty(calls, position.owner, stack);
}

void calls__abandon(struct calls *calls, u64 owner)
{
	struct call_stack *stack = idmap__get(&calls->by_owner, owner);

	if (!stack)
		return;
	while (stack->top)
		give_up(calls, stack, &stack->top);
	idmap__remove(&calls->by_owner, owner);
	free_stack(stack);
}

void calls__abandon_all(struct calls *calls)
{
	for (size_t i = 0; i < calls->by_owner.capacity; i++) {
		struct call_stack *stack = calls->by_owner.slots[i].value;

		while (stack && stack->top)
			give_up(calls, stack, &stack->top);
	}
	idmap__release(&calls->by_owner, free_stack);
}
