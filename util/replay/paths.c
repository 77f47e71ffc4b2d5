// SPDX-License-Identifier: GPL-2.0
#include "util/replay/paths.h"

#include <sys/param.h>

#include "util/base/string.h"

/* In instructions, of which a fork counts as FORK_COST. It bounds the memory too. */
#define MAX_WORK 3000000
#define FORK_COST 100

/* So many states are kept apart at one fork by their bits. Further ones are joined. */
#define MAX_VARIANTS 6

/* The same for imagined ways, by their errors and flags. */
#define MAX_IMAGINED_VARIANTS 32

/* A fork that is being run on. */
struct runner {
	struct paths *paths;
	struct arrival_at_fork arrival;
	struct fork now;
};

static const struct body_line *line_of(const struct paths *paths, u32 line)
{
	return &paths->setting->body->lines.items[line];
}

/* Calls that code without probes has made say nothing of the way through this function. */
static const struct call_step *next_step(struct runner *runner)
{
	const struct invocation *call = runner->paths->call;

	for (; call && runner->now.step < call->steps.count; runner->now.step++) {
		const struct call_step *step = &call->steps.items[runner->now.step];

		if (!step->callee || step->callee->is_tail_call ||
		    step->callee->called_at != NO_LINE)
			return step;
	}
	return NULL;
}

static void note_arrival(struct paths *paths, struct fork *fork, struct arrival_at_fork arrival)
{
	vec_for_each(known, &fork->arrivals) {
		if (known->from == arrival.from && known->way.line == arrival.way.line &&
		    known->way.holds == arrival.way.holds)
			return;
	}
	if (arrival.from)
		vec__push(paths->arena, &fork->arrivals, arrival);
}

static struct fork *add_fork(struct runner *runner, enum fork_kind kind)
{
	struct fork *fork = arena__new(runner->paths->arena, struct fork);

	*fork = (struct fork){ kind, runner->now.line, runner->now.step, runner->now.seen,
			       runner->now.coded };
	note_arrival(runner->paths, fork, runner->arrival);
	runner->paths->work += FORK_COST;
	return fork;
}

static void reach_fork(struct runner *runner)
{
	struct paths *paths = runner->paths;
	const struct fork *now = &runner->now;
	u64 place = (u64)now->step << 32 | now->line, errors = machine__hash_errors(&now->coded);
	u64 joined = paths->call ? place + errors : ~place;
	uintptr_t variants = (uintptr_t)idmap__get(&paths->variants, joined);
	u64 key = place + errors + (paths->call ? machine__hash_bits(&now->seen) : 0);
	struct fork *fork = idmap__get(&paths->forks, key);
	bool is_news = true;

	if (paths->is_barred && paths->is_barred[now->line])
		return;
	if (!fork && variants >= (paths->call ? MAX_VARIANTS : MAX_IMAGINED_VARIANTS))
		fork = idmap__get(&paths->forks, key = joined);
	if (fork) {
		is_news = machine__join(&fork->coded, &now->coded);
		is_news |= paths->call && machine__join(&fork->seen, &now->seen);
		note_arrival(paths, fork, runner->arrival);
	} else {
		fork = add_fork(runner, FORK_BRANCH);
		idmap__set(&paths->forks, key, fork);
		idmap__set(&paths->variants, joined, (void *)(variants + 1)); /* NOLINT */
	}
	if (is_news && !fork->is_pending)
		vec__push(paths->arena, &paths->pending, fork);
	fork->is_pending |= is_news;
}

static void reach_end(struct runner *runner)
{
	struct paths *paths = runner->paths;
	struct fork *end;

	if (next_step(runner))
		return;
	end = *vec__push(paths->arena, &paths->ends, add_fork(runner, FORK_END));
	paths->is_done |= paths->suffices && paths->suffices(paths->state, end);
}

/* Only the registers that a callee keeps are sure to reach it: stubs change others. */
static bool observe_entry(struct runner *runner, const struct invocation *callee)
{
	struct snapshot_of_thread *entry =
		arena__new(runner->paths->arena, struct snapshot_of_thread);

	*entry = *callee->entry;
	entry->valid &= runner->paths->setting->body->target->arch->effects->kept_by_calls;
	return machine__observe(&runner->now.seen, entry);
}

static bool fits_arguments(const struct runner *runner, const struct invocation *callee)
{
	const struct arch *arch = runner->paths->setting->body->target->arch;

	for (unsigned int i = 0; i < arch->argument_register_count; i++) {
		u8 number = arch->argument_registers[i];

		if (!word__admits(&runner->now.seen.registers[number],
				  callee->entry->registers[number], 8))
			return false;
	}
	return true;
}

/* A helper that has given the error would do the same on a way that is only imagined. */
static const struct invocation *helper_at(const struct paths *paths, u32 line)
{
	const char *name = line_of(paths, line)->callee;

	vec_for_each(helper, &paths->setting->helpers) {
		if (name && streq_or_null((*helper)->called_as, name))
			return *helper;
	}
	return NULL;
}

/* A constant that is loaded for this call alone is no failure of anything. */
static bool passes_earlier_failure(const struct runner *runner, const struct invocation *callee)
{
	struct provenance from = runner->now.coded.registers[callee->passed].from;
	const struct paths *paths = runner->paths;

	if (from.source == FROM_CODE)
		return !code_body__leads_straight(paths->setting->body, from.line,
						  runner->now.line);
	return from.source == FROM_UNSEEN_CALLEE ||
	       (from.source == FROM_CALLEE && paths->call &&
		paths->call->steps.items[from.index].callee->has_failed);
}

static struct word result_of(const struct runner *runner, const struct invocation *callee)
{
	const struct arch *arch = runner->paths->setting->body->target->arch;
	const struct fork *now = &runner->now;
	struct word word;

	if (!runner->paths->call)
		callee = helper_at(runner->paths, now->line);
	if (!callee || !callee->exit)
		return (struct word){ .from = { FROM_UNSEEN_CALLEE, now->line } };
	if (callee->result == RESULT_PASSED ||
	    (callee->result == RESULT_RELAYED && passes_earlier_failure(runner, callee)))
		return now->coded.registers[callee->passed];
	if (callee->result != RESULT_ALWAYS)
		return (struct word){ .from = { FROM_CALLEE, now->line, now->step } };
	word = word__exact(callee->exit->registers[arch->result_register]);
	word.from = (struct provenance){ FROM_CODE, now->line };
	return word;
}

static bool must_be_seen(const struct paths *paths, const struct body_line *line)
{
	const struct coverage *coverage = paths->coverage;

	if (!paths->call || line->idiom == CALL_PATCHED)
		return false;
	if (line->idiom == CALL_BY_POINTER)
		return coverage->has_pointer_calls;
	return coverage->has_callee(coverage->state, paths->setting->body, line);
}

/* The code goes on at the next probe, and all that is known there is what that has found. */
static bool resume_after_throw(struct runner *runner)
{
	const struct machine_setting *setting = runner->paths->setting;
	struct fork *now = &runner->now;
	const struct call_step *step;

	runner->arrival = (struct arrival_at_fork){ add_fork(runner, FORK_THROW), { NO_LINE } };
	now->step++;
	step = next_step(runner);
	if (!step || step->callee)
		return false;
	now->line = step->line;
	machine__begin(&now->coded, setting);
	for (unsigned int i = 0; i < REPLAYED_REGISTERS; i++) {
		u64 found = step->snapshot->registers[i];
		u64 sp = step->snapshot->registers[setting->body->target->arch->stack_pointer];

		now->coded.registers[i] = found >= sp && found <= setting->position ?
						  word__exact(found) :
						  (struct word){};
	}
	now->seen = now->coded;
	return true;
}

static const struct invocation *callee_at(struct runner *runner, bool is_tail)
{
	const struct call_step *step = next_step(runner);
	const struct invocation *callee = step ? step->callee : NULL;

	if (!callee || callee->is_tail_call != is_tail)
		return NULL;
	return is_tail || callee->called_at == runner->now.line ? callee : NULL;
}

/* False if the recording rules it out. */
static bool run_call(struct runner *runner, const struct invocation *callee)
{
	const struct body_line *line = line_of(runner->paths, runner->now.line);
	bool must_be = must_be_seen(runner->paths, line);
	struct fork *now = &runner->now;

	if (!callee && must_be)
		return false;
	if (callee && callee->function &&
	    ((must_be && !line->idiom && !fits_arguments(runner, callee)) ||
	     !observe_entry(runner, callee)))
		return false;
	machine__call(&now->coded, now->line, result_of(runner, callee));
	machine__call(&now->seen, now->line, (struct word){});
	now->step += callee != NULL;
	return !callee || !callee->exit || machine__observe(&now->seen, callee->exit);
}

static bool pass_probe(struct runner *runner)
{
	const struct call_step *step;

	if (!runner->paths->call || !line_of(runner->paths, runner->now.line)->is_probed)
		return true;
	step = next_step(runner);
	if (!step || step->callee || step->line != runner->now.line)
		return false;
	runner->now.step++;
	return machine__observe(&runner->now.seen, step->snapshot);
}

static void run_plain(struct runner *runner, bool holds)
{
	machine__run(&runner->now.coded, runner->now.line, holds);
	if (runner->paths->call)
		machine__run(&runner->now.seen, runner->now.line, holds);
}

/* Moves on to the next line. False where the way ends. */
static bool run_line(struct runner *runner, struct way way)
{
	const struct invocation *call = runner->paths->call, *callee;
	struct fork *now = &runner->now;
	const struct body_line *line = line_of(runner->paths, now->line);
	u32 next = line->next;

	if (way.line != NO_LINE) {
		machine__forget(&now->seen, line->may_fault ? ALL_REGISTERS : 0, now->line);
		next = way.line;
	} else if (line->role == LINE_RETURN) {
		if (!call || machine__observe(&now->seen, call->exit))
			reach_end(runner);
		return false;
	} else if (line->role == LINE_JUMP) {
		run_plain(runner, way.holds);
		next = way.holds || !line->operation.test ? line->destination : next;
		if (next == NO_LINE && run_call(runner, callee_at(runner, true)) &&
		    (!call || machine__observe(&now->seen, call->exit)))
			reach_end(runner);
	} else if ((callee = callee_at(runner, false)) || line->role == LINE_CALL) {
		if (callee && !callee->exit &&
		    runner->paths->setting->body->target->kind == TARGET_PROGRAM)
			return resume_after_throw(runner);
		if (!run_call(runner, callee))
			return false;
	} else {
		run_plain(runner, way.holds);
	}
	now->line = next;
	return next != NO_LINE && line->role != LINE_STOP;
}

static void run_to_fork(struct runner *runner)
{
	struct paths *paths = runner->paths;

	while (paths->work++ < MAX_WORK && pass_probe(runner)) {
		if (body_line__forks(line_of(paths, runner->now.line))) {
			reach_fork(runner);
			return;
		}
		if (!run_line(runner, (struct way){ NO_LINE }))
			return;
	}
}

static void take_way(struct paths *paths, const struct fork *fork, struct way way,
		     const struct way *except)
{
	struct runner runner;

	if (paths->is_done || (except && except->line == way.line && except->holds == way.holds))
		return;
	runner = (struct runner){ paths, { paths->call ? (struct fork *)fork : NULL, way }, *fork };
	if (run_line(&runner, way))
		run_to_fork(&runner);
}

static void take_switch(struct paths *paths, const struct fork *fork, const struct way *except)
{
	const struct code_body *body = paths->setting->body;
	const struct replay_machine *machine = paths->call ? &fork->seen : &fork->coded;
	struct word to = machine__read(machine, &line_of(paths, fork->line)->operation.left);
	const struct flow_indexes *own_cases = line_of(paths, fork->line)->cases;
	const struct word *sp = &machine->registers[body->target->arch->stack_pointer];

	if (word__is_known(&to, 8)) {
		take_way(paths, fork,
			 (struct way){ code_body__line_at(body, to.bits - paths->setting->bias) },
			 except);
		return;
	}
	vec_for_each(line, own_cases ?: &body->cases)
		take_way(paths, fork, (struct way){ *line }, except);
	if (!own_cases && word__admits(sp, paths->setting->position, 8))
		take_way(paths, fork, (struct way){ NO_LINE }, except);
}

bool fork__is_decided(const struct fork *fork, bool holds)
{
	const struct replay_machine *machine = &fork->coded;
	enum machine_test test = machine->setting->body->lines.items[fork->line].operation.test;
	enum source_of_word source = machine->flags.left.from.source;

	return test && machine__test(machine, test) == holds &&
	       (source == FROM_CODE || source == FROM_ANYWHERE);
}

static bool tests_flag(const struct fork *fork, bool holds)
{
	const struct machine_setting *setting = fork->coded.setting;

	return fork__is_decided(fork, holds) &&
	       !word__admits(&fork->coded.flags.left, setting->result,
			     MIN(setting->result_size, fork->coded.flags.size));
}

/* With @except, only constants decide a test: an earlier test of the same word is not its cause. */
static void take_ways(struct paths *paths, const struct fork *fork, const struct way *except)
{
	const struct body_line *line = line_of(paths, fork->line);
	int holds = machine__test(paths->call ? &fork->seen : &fork->coded, line->operation.test);

	if (except && holds == except->holds && !fork__is_decided(fork, holds))
		holds = -1;
	if (paths->heeds_flag && !paths->heeds_flag[fork->line] && holds >= 0 &&
	    tests_flag(fork, holds))
		holds = -1;
	if (line->detour != NO_LINE) {
		if (!line->may_fault || paths->call)
			take_way(paths, fork, (struct way){ line->detour }, except);
		take_way(paths, fork, (struct way){ NO_LINE }, except);
	} else if (line->operation.test) {
		if (holds)
			take_way(paths, fork, (struct way){ NO_LINE, true }, except);
		if (holds <= 0)
			take_way(paths, fork, (struct way){ NO_LINE, false }, except);
	} else {
		take_switch(paths, fork, except);
	}
}

/* In order of arrival, so that ways mostly meet before they go on. */
static void finish(struct paths *paths)
{
	for (size_t i = 0; i < paths->pending.count && !paths->is_done && paths->work < MAX_WORK;
	     i++) {
		struct fork *fork = paths->pending.items[i];

		fork->is_pending = false;
		take_ways(paths, fork, NULL);
	}
	paths->is_cut = paths->work >= MAX_WORK;
	idmap__release(&paths->forks, NULL);
	idmap__release(&paths->variants, NULL);
}

void paths__replay(struct paths *paths)
{
	struct runner runner = { paths, .now.line = paths->setting->body->entry };

	machine__begin(&runner.now.coded, paths->setting);
	runner.now.seen = runner.now.coded;
	machine__observe(&runner.now.seen, paths->call->entry);
	runner.arrival = (struct arrival_at_fork){ add_fork(&runner, FORK_ENTRY), { NO_LINE } };
	run_to_fork(&runner);
	finish(paths);
}

void paths__imagine(struct paths *paths, const struct fork *fork, struct way taken)
{
	take_ways(paths, fork, &taken);
	finish(paths);
}

void paths__force(struct paths *paths, const struct fork *fork, struct way way)
{
	take_way(paths, fork, way, NULL);
	finish(paths);
}
