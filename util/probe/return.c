// SPDX-License-Identifier: GPL-2.0
/*
 * The kernel's return probe on a program swaps the return address for one of its own. Whatever
 * then reads that address goes wrong: an exception aborts, dlsym() loses its caller, and a switch
 * of stacks ends in SIGILL. Plain probes on the function's exits do no harm, but after a tail call
 * they lie in the callee, and hit for that one's other callers too. --trace tells those hits apart
 * by the stack pointer. An event that stands alone cannot, so it gets the first of these that fits:
 *
 *	1. the kernel's probe, if all that the function reaches is harmless;
 *	2. the exits, if they see each of its returns and no others;
 *	3. the kernel's probe, if the program links nothing that would mind.
 */
#include "util/probe/return.h"

#include <errno.h>

#include "util/base/string.h"
#include "util/code/effect.h"
#include "util/code/steppable.h"
#include "util/expr/chain.h"
#include "util/syntax/facts.h"
#include "util/place/go.h"
#include "util/place/line/entry.h"
#include "util/place/return/hazard.h"
#include "util/tracefs/global.h"

DEFINE_VEC(exit_list, const struct function_exit *);

/* One return probe, and what could take its place. */
struct candidate {
	const struct probe *probe;
	struct function_exits *function; /* NULL if its code cannot be read */
	struct exit_list exits;
	const char *gap; /* completes "it ..." if @exits cannot stand for the return probe */
};

DEFINE_VEC(candidates, struct candidate);

static bool is_program_return(const struct probe *probe)
{
	return probe->definition.is_return && probe->place.target &&
	       probe->place.target->kind == TARGET_PROGRAM;
}

static bool is_go(const struct probe *probe)
{
	return is_go_code(probe->place.target, probe->place.site);
}

bool reads_values_at_exits(const struct probe *probe)
{
	return (is_program_return(probe) || probe->exit) && is_go(probe);
}

const char *exit_meaning(struct arena *arena, const struct probe *probe)
{
	const struct function_exit *exit = probe->exit;

	return arena__printf(arena, "%d %d %d %d %x %s", exit->kind, exit->is_uncertain,
			     exit_is_own(exit), exit_is_at_entry(probe->function, exit),
			     exit->condition, exit->callee ?: "");
}

static bool can_be_probed(const struct target *target, const struct function_exit *exit)
{
	bool can_be_passed;

	return !explain_unsteppable(target, exit->site, &can_be_passed) &&
	       (exit->kind != EXIT_RETURN || !exit->is_uncertain || exit->condition);
}

static bool is_result_register(const struct arch *arch, const struct definition_argument *argument)
{
	struct expr_chain chain;

	if (argument->fetch)
		return streq(argument->fetch, "$retval");
	if (argument->facts->data.count != 1)
		return false;
	chain = expr__chain(argument->facts->value);
	return expr_chain__is(chain, EXPR_RESULT) && chain.number == arch->result_register &&
	       argument->facts->data.items[0].kind == DATUM_NUMBER;
}

static bool reads_only_result(const struct probe *probe)
{
	vec_for_each(argument, &probe->definition.arguments) {
		if (!is_result_register(probe->place.target->arch, argument))
			return false;
	}
	return !is_go(probe);
}

/* Whether the tail callees only store, so that the result is complete before the jump to them. */
static bool callees_keep_result(const struct function_exits *function)
{
	const struct arch *arch = function->target->arch;
	u64 result = register_bit(arch->result_register);

	vec_for_each(exit, &function->exits) {
		if (exit->kind == EXIT_JUMP)
			return false;
	}
	vec_for_each(item, &function->regions) {
		const struct exit_region *region = *item;

		for (size_t i = 0; !region->is_own && i < region->code.count; i++) {
			const struct instruction *instruction = &region->code.items[i];

			if (region->is_reached[i] && instruction->kind != INSTRUCTION_RETURN &&
			    instruction__effect(instruction, arch).changed & result)
				return false;
		}
	}
	return true;
}

static const char *explain_exit(struct arena *arena, const struct function_exit *exit)
{
	if (exit->kind == EXIT_RETURN && exit->region->is_own)
		return "has a return instruction that a plain probe cannot count";
	if (exit->kind == EXIT_JUMP && !exit->callee)
		return "can end with a jump through a pointer";
	return arena__printf(arena, "can end with a jump to %s",
			     exit->callee		 ? exit->callee :
			     exit->region->extent.symbol ? exit->region->extent.symbol->name :
							   "another function");
}

/* Exits that need no pairing: each is passed once by each return, and by nothing else. */
static const char *choose_exact_exits(struct arena *arena, struct candidate *candidate)
{
	struct function_exits *function = candidate->function;
	bool stops_at_jumps;

	function_exits__adopt_callees(function);
	stops_at_jumps = reads_only_result(candidate->probe) && callees_keep_result(function);
	vec_for_each(exit, &function->exits) {
		if (!exit->region->is_own && stops_at_jumps)
			continue;
		if (exit->kind != EXIT_RETURN || !exit->region->is_own || exit->is_uncertain ||
		    !can_be_probed(function->target, exit))
			return explain_exit(arena, exit);
		vec__push(arena, &candidate->exits, exit);
	}
	vec_for_each(jump, &function->tail_calls) {
		if (!stops_at_jumps || !jump->region->is_own || jump->leads_to->is_own)
			continue;
		if (jump->is_uncertain)
			return explain_exit(arena, jump);
		vec__push(arena, &candidate->exits, jump);
	}
	return NULL;
}

static void choose_paired_exits(struct arena *arena, struct candidate *candidate)
{
	function_exits__add_callers(candidate->function);
	vec_for_each(exit, &candidate->function->exits) {
		if (can_be_probed(candidate->function->target, exit))
			vec__push(arena, &candidate->exits, exit);
	}
}

/* The kernel's probe fires after the return, with another %ip and on x86 another %sp. */
static const char *respell(struct arena *arena, const struct arch *arch, bool is_before_pop,
			   const char *fetch)
{
	const char *base = strrchr(fetch, '(') ? strrchr(fetch, '(') + 1 : fetch, *number = base;
	int length = (int)strcspn(base, ")");
	const char *word = arena__strndup(arena, base, length);

	if (streq(word, "$retval"))
		return arena__printf(arena, "%.*s%%%s%s", (int)(base - fetch), fetch,
				     arch__register_name(arch, arch->result_register),
				     base + length);
	if (*word == '%' && streq_or_null(arch->instruction_pointer, word + 1))
		return NULL;
	if (!is_before_pop || (!starts_with(word, "$stack") && !streq(word, "%sp")))
		return fetch;
	if (starts_with(word, "$stack") && word[strlen("$stack")])
		return arena__printf(arena, "%.*s$stack%lu%s", (int)(base - fetch), fetch,
				     strtoul(word + strlen("$stack"), NULL, 10) + 1, base + length);
	if (base == fetch)
		return NULL;
	for (number--; number > fetch && number[-1] != '(';)
		number--;
	return arena__printf(arena, "%.*s%+lld(%s", (int)(number - fetch), fetch,
			     (*number == '-' ? -1 : 1) *
					     strtoll(number + strspn(number, "+-u"), NULL, 0) +
				     arch->pointer_size,
			     base);
}

static const char *explain_arguments(struct arena *arena, const struct probe *probe)
{
	const struct arch *arch = probe->place.target->arch;

	vec_for_each(argument, &probe->definition.arguments) {
		const char *text = argument->fetch ?: argument->facts->expression;

		if (!respell(arena, arch, arch->call_pushes, text))
			return arena__printf(arena, "does not have %s before it has returned",
					     text);
	}
	return NULL;
}

static struct candidate study(const struct probe *probe)
{
	struct target *target = probe->place.target;
	struct arena *arena = target->context->arena;
	struct candidate candidate = { probe, arena__new(arena, struct function_exits) };
	struct error *error = find_exits(arena, target, probe->place.site, candidate.function);

	if (error) {
		candidate.function = NULL;
		candidate.gap = arena__printf(arena, "has exits that cannot be found: %s",
					      error__text(error));
		error__free(error);
	}
	return candidate;
}

/* NULL if each of @candidates has exits that will do. */
static const struct candidate *choose_exits(struct arena *arena, struct candidates *candidates,
					    bool is_paired)
{
	size_t count = 0;

	vec_for_each(candidate, candidates) {
		if (!candidate->gap && is_paired)
			choose_paired_exits(arena, candidate);
		else if (!candidate->gap)
			candidate->gap = choose_exact_exits(arena, candidate);
		candidate->gap = candidate->gap ?: explain_arguments(arena, candidate->probe);
		if (candidate->gap)
			return candidate;
		count += candidate->exits.count;
	}
	if (count)
		return NULL;
	candidates->items->gap = "has no exit that can be probed";
	return candidates->items;
}

static enum hazard worst_hazard(const struct candidates *candidates)
{
	enum hazard worst = HAZARD_NONE;

	vec_for_each(candidate, candidates) {
		enum hazard hazard = candidate->function && !is_go(candidate->probe) ?
					     find_hazard(candidate->function) :
					     HAZARD_POSSIBLE;

		/* The kernel's probe would report a return for each turn. */
		if (hazard == HAZARD_NONE && opens_with_loop(&candidate->probe->place))
			hazard = HAZARD_UNLIKELY;
		worst = hazard > worst ? hazard : worst;
	}
	return worst;
}

/* The kernel's probe does not know where a position-independent file is loaded. */
static bool needs_own_address(const struct candidates *candidates)
{
	vec_for_each(candidate, candidates) {
		struct definition definition = candidate->probe->definition;

		definition.kind = UPROBE;
		if (candidate->probe->place.target->file->header.e_type != ET_EXEC &&
		    reads_at_file_offset(&definition))
			return true;
	}
	return false;
}

static void add_exit_probe(const struct candidate *candidate, const struct function_exit *exit,
			   struct probes *probes)
{
	struct probe probe = *candidate->probe;
	struct target *target = probe.place.target;
	struct arena *arena = target->context->arena;
	bool is_before_pop = target->arch->call_pushes && exit->kind != EXIT_RESUMED;

	probe.function = candidate->function;
	probe.exit = exit;
	probe.entry =
		memcpy(arena__new(arena, struct probe_place), &probe.place, sizeof(probe.place));
	if (exit->region != candidate->function->regions.items[0]) {
		struct probe_place holder;

		error__ignore(probe_place__at(target, exit->site, &holder));
		probe.place.symbol = holder.symbol;
		probe.place.scope = holder.scope;
	}
	probe.place.kind = PLACE_RETURN;
	probe.place.site = exit->site;
	probe.place.pc = site__address(exit->site);
	probe.definition.is_return = false;
	probe.definition.arguments = (typeof(probe.definition.arguments)){};
	vec_for_each(argument, &candidate->probe->definition.arguments)
		vec__push(arena, &probe.definition.arguments, *argument)->fetch =
			argument->fetch ?
				respell(arena, target->arch, is_before_pop, argument->fetch) :
				NULL;
	vec__push(arena, probes, probe);
}

static struct error *refuse(const struct candidate *candidate, enum hazard hazard, bool is_paired)
{
	const char *function = candidate->probe->place.function;
	struct error *error;

	if (candidate->function && !candidate->function->exits.count)
		return error__new(ENOTSUP, "%s never returns.", function);
	error = error__hint(
		error__new(ENOTSUP, "The returns of %s cannot be probed safely.", function),
		"It %s", candidate->gap);
	if (is_paired)
		return error__append(error, ".");
	if (is_go(candidate->probe))
		return error__hint(error__append(error, "."), "--trace --calls follows its calls.");
	return error__hint(
		error__append(
			error, ", and the kernel's return probe %s.",
			hazard == HAZARD_CERTAIN ?
				"would replace the return address, which it reads" :
				"kills a program whose exception or switch of stacks passes it"),
		"--trace --calls follows its calls without harm. --uretprobe adds the kernel's probe anyway.");
}

/* The pieces of one function make one event, which cannot mix the two kinds of probe. */
static struct error *settle_function(struct arena *arena, enum return_method method,
				     struct candidates *candidates, struct probes *probes)
{
	bool is_paired = method == RETURNS_PAIRED;
	enum hazard hazard = is_paired ? HAZARD_POSSIBLE : worst_hazard(candidates);
	const struct candidate *incomplete = candidates->items;

	if (hazard != HAZARD_NONE || method == RETURNS_AT_EXITS || needs_own_address(candidates))
		incomplete = choose_exits(arena, candidates, is_paired);
	if (incomplete && hazard > HAZARD_UNLIKELY)
		return refuse(incomplete, hazard, is_paired);
	vec_for_each(candidate, candidates) {
		if (incomplete)
			vec__push(arena, probes, *candidate->probe);
		for (size_t i = 0; !incomplete && i < candidate->exits.count; i++)
			add_exit_probe(candidate, candidate->exits.items[i], probes);
	}
	return NULL;
}

static bool share_an_event(const struct probe *a, const struct probe *b)
{
	return is_program_return(b) && a->place.target == b->place.target &&
	       (!a->may_skip || streq(a->place.function, b->place.function));
}

struct error *settle_returns(struct context *context, enum return_method method,
			     struct probes *probes)
{
	struct probes settled = {};
	struct error *first = NULL;
	size_t skipped = 0;

	for (size_t next = 0; next < probes->count;) {
		const struct probe *probe = &probes->items[next];
		struct candidates candidates = {};
		struct error *error;

		if (!is_program_return(probe) || (method == RETURNS_BY_KERNEL && !is_go(probe))) {
			vec__push(context->arena, &settled, probes->items[next++]);
			continue;
		}
		for (; next < probes->count && share_an_event(probe, &probes->items[next]); next++)
			vec__push(context->arena, &candidates, study(&probes->items[next]));
		error = settle_function(context->arena, method, &candidates, &settled);
		if (error && !probe->may_skip)
			return error;
		if (error && skipped++)
			error__free(error);
		else
			first = first ?: error;
	}
	if (first && !settled.count)
		return first;
	if (first)
		context__warn(context, "Skipped %zu function%s. %-s", skipped,
			      skipped == 1 ? "" : "s, such as this", error__text(first));
	error__free(first);
	*probes = settled;
	return NULL;
}
