// SPDX-License-Identifier: GPL-2.0
#include "util/trace/pairing.h"

#include "arch/idioms.h"
#include "util/place/go.h"
#include "util/place/line/entry.h"
#include "util/place/return/unwinders.h"

/* What the return instruction of x86 takes off the stack, with room for i386's "ret $N". */
#define MAX_POPPED 16

/* The hidden arguments, counted back from an event's last. An event has those that it needs. */
enum {
	STACK_POINTER = 1,
	RETURN_ADDRESS,
	STACK_TOP,
	GOROUTINE,
	COUNTER = STACK_TOP,
	CONDITION_REGISTER,
};

static struct site entry_of(const struct probe *returns)
{
	return returns->exit ? returns->function->regions.items[0]->entered_at :
			       returns->place.site;
}

bool ends_calls_of(const struct probe *returns, const struct probe *entry)
{
	if (entry->place.kind == PLACE_INLINED)
		return false;
	if (!returns->exit)
		return returns->place.symbol == entry->place.symbol;
	return region__contains(&returns->function->regions.items[0]->extent,
				site__address(entry->place.site));
}

/* Go keeps the running goroutine in a register, and the top of its stack 8 bytes into it. */
static const char *goroutine_register(const struct probe *returns)
{
	struct target *target = returns->place.target;

	return returns->exit && is_go_code(target, entry_of(returns)) ? target->arch->goroutine :
									NULL;
}

static void add_hidden(struct probe *probe, const char *name, const char *fetch)
{
	struct arena *arena = probe->place.target->context->arena;

	vec__push(arena, &probe->definition.arguments,
		  (struct definition_argument){ arena__printf(arena, HIDDEN_ARGUMENT "%s", name),
						fetch });
}

void record_stack_pointer(struct probe *probe)
{
	add_hidden(probe, "stack", "$stack");
}

/* A probe that had to move past the prologue sees another stack pointer than the exits do. */
static bool is_late(const struct probe *probe, const struct probe *returns)
{
	return probe != returns && !site__equal(probe->place.site, entry_of(returns));
}

static bool find_late_stack(const struct probe *probe, const struct probe *returns,
			    struct entry_stack *stack)
{
	return returns->exit && is_late(probe, returns) &&
	       find_entry_stack(probe->place.target, probe->place.site, stack) &&
	       arch__register_name(probe->place.target->arch, stack->base);
}

void record_position(struct probe *probe, const struct probe *returns)
{
	bool is_paired = probe == returns || ends_calls_of(returns, probe);
	const char *goroutine = goroutine_register(returns), *caller = "\\0";
	struct arena *arena = probe->place.target->context->arena;
	const struct arch *arch = probe->place.target->arch;
	struct entry_stack stack;

	if (goroutine) {
		add_hidden(probe, "goroutine", goroutine);
		add_hidden(probe, "top", arena__printf(arena, "+8(%s)", goroutine));
	} else if (probe->exit && probe->exit->condition) {
		add_hidden(probe, "condition", probe->place.target->arch->idioms->flags_operand);
		add_hidden(probe, "counter", probe->place.target->arch->idioms->counter_operand);
	}
	if (probe->exit && probe->exit->kind == EXIT_RESUMED && arch->instruction_pointer)
		caller = arena__printf(arena, "%%%s", arch->instruction_pointer);
	else if (is_paired && !is_late(probe, returns))
		caller = arch->return_address;
	if (returns->exit)
		add_hidden(probe, "caller", caller);
	if (!is_paired)
		add_hidden(probe, "stack", "\\0");
	else if (find_late_stack(probe, returns, &stack))
		add_hidden(probe, "stack",
			   arena__printf(arena, "%%%s", arch__register_name(arch, stack.base)));
	else
		record_stack_pointer(probe);
}

static struct stack_gap find_gap(const struct probe *entry, const struct probe *returns)
{
	bool pops = entry->place.target->arch->call_pushes && !returns->exit;
	struct entry_stack stack;

	if (find_late_stack(entry, returns, &stack))
		return (struct stack_gap){ stack.offset, stack.offset };
	if (is_late(entry, returns))
		return (struct stack_gap){ !returns->exit, MAX_STACK_SIZE };
	return (struct stack_gap){ pops, pops ? MAX_POPPED : 0 };
}

static void add_entry(struct pairing *pairing, const struct probe *entry,
		      const struct probe *returns)
{
	struct arrival *arrival = &pairing->arrival;
	struct stack_gap gap;

	if (!pairing->role) {
		arrival->gap.least = MAX_STACK_SIZE;
		arrival->owns_its_frame = returns->exit;
		arrival->may_vanish = !returns->exit || pairing->is_go ||
				      jumps_within_one_stack(entry->place.target);
	}
	pairing->role = ROLE_ENTRY;
	if (!ends_calls_of(returns, entry))
		return;
	gap = find_gap(entry, returns);
	arrival->gap.least = gap.least < arrival->gap.least ? gap.least : arrival->gap.least;
	arrival->gap.most = gap.most > arrival->gap.most ? gap.most : arrival->gap.most;
	arrival->owns_its_frame &= returns->exit && !returns->function->reenters;
	arrival->is_loop_head |= returns->exit && opens_with_loop(&entry->place);
}

static void add_exit(struct pairing *pairing, const struct probe *probe)
{
	const struct arch *arch = probe->place.target->arch;
	const struct function_exit *exit = probe->exit;
	struct departure *departure = &pairing->departure;
	bool is_jump = exit && exit->kind == EXIT_JUMP;

	pairing->role = is_jump ? ROLE_TAIL_CALL : ROLE_RETURN;
	departure->ending = is_jump ? ENDED_BY_TAIL_CALL : ENDED_BY_RETURN;
	if (!exit)
		return;
	departure->callee = exit->callee;
	departure->is_uncertain = is_jump && exit->is_uncertain;
	departure->is_shared = !exit_is_own(exit);
	departure->is_at_entry = exit_is_at_entry(probe->function, exit);
	pairing->condition = exit->condition;
	pairing->idioms = arch->idioms;
	if (exit->kind == EXIT_RESUMED)
		pairing->popped = arch->call_pushes;
}

void pairing__add_site(struct pairing *pairing, const void *function, const struct probe *probe,
		       const struct probe *returns)
{
	pairing->arrival.function = pairing->departure.function = function;
	pairing->has_exits = returns->exit;
	pairing->is_go = goroutine_register(returns);
	pairing->is_in_kernel = returns->place.target->kind != TARGET_PROGRAM;
	if (probe == returns)
		add_exit(pairing, probe);
	else
		add_entry(pairing, probe, returns);
}

void pairing__add_unwinder(struct pairing *pairing, const struct probe *probe)
{
	pairing->role = probe->exit ? ROLE_LANDING : ROLE_THROW;
}

static u64 hidden(const struct hit *hit, size_t from_end)
{
	const struct event_format *format = hit->source->format;

	if (hit->data) {
		const struct datum_value *value = &hit->data[hit->data_count - from_end];

		return value->state == DATUM_READ ? value->number : 0;
	}
	return field__number(&format->arguments.items[format->arguments.count - from_end],
			     hit->sample.raw, 0);
}

static struct stack_position position_of(const struct pairing *pairing, const struct hit *hit)
{
	const struct sample *sample = &hit->sample;
	struct stack_position position = { sample->thread,
					   hidden(hit, STACK_POINTER) - pairing->popped };

	if (pairing->has_exits)
		position.return_address = hidden(hit, RETURN_ADDRESS);
	/* A goroutine changes threads, and its stack moves as it grows. */
	if (pairing->is_go && position.pointer) {
		position.owner = ~(hidden(hit, GOROUTINE) ^ (u64)sample->pid << 40);
		position.pointer -= hidden(hit, STACK_TOP);
	}
	/* Outside our pid namespace, the goroutines of two processes cannot be told apart. */
	if (pairing->is_go && sample->is_foreign)
		position.pointer = 0;
	return position;
}

static bool leave(const struct pairing *pairing, struct calls *calls,
		  struct stack_position position, const struct hit *hit)
{
	if (calls__leave(calls, &pairing->departure, position, hit))
		return true;
	return pairing->is_in_kernel && hit->sample.tid == hit->sample.pid &&
	       calls__find_former_owner(calls, &pairing->departure, &position, hit) &&
	       calls__leave(calls, &pairing->departure, position, hit);
}

bool pairing__take(const struct pairing *pairing, struct calls *calls, const struct hit *hit)
{
	struct stack_position position;

	if (pairing->role == ROLE_PLAIN)
		return false;
	if (pairing->condition &&
	    !pairing->idioms->is_return_taken(pairing->condition, hidden(hit, CONDITION_REGISTER),
					      hidden(hit, COUNTER)))
		return true;
	position = position_of(pairing, hit);
	if (!position.pointer)
		return false;
	if (pairing->role == ROLE_ENTRY)
		calls__enter(calls, &pairing->arrival, position, hit);
	else if (pairing->role == ROLE_THROW)
		calls__throw(calls, position);
	else if (pairing->role == ROLE_LANDING)
		calls__land(calls, position);
	else
		return leave(pairing, calls, position, hit);
	return true;
}
