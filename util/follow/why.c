// SPDX-License-Identifier: GPL-2.0
#include "util/follow/why.h"

#include <sys/param.h>

#include "util/follow/doubt.h"
#include "util/follow/inquest.h"
#include "util/follow/shared-tail.h"
#include "util/follow/test-line.h"
#include "util/place/shown-name.h"

struct explainer {
	struct arena *arena;
	struct net *net;
	struct why_answer *explanation;
	struct inquest inquest;
};

static struct doubt doubt_cause(struct explainer *explainer, const struct invocation *call,
				const struct cause *cause)
{
	if (cause->kind != CAUSE_TEST)
		return (struct doubt){};
	return doubt_test(explainer->arena, call->function, cause, line_to_show(call, cause));
}

/* How many spots, from the outermost, all the causes have in common. */
static size_t count_shared_spots(const struct invocation *call, const struct causes *causes)
{
	const struct located_line *first =
		locate_line(call->function, line_to_show(call, causes->items));
	size_t shared = first->spots.count;

	vec_for_each(cause, causes) {
		const struct located_line *other =
			locate_line(call->function, line_to_show(call, cause));
		size_t same = 0;

		while (same < shared && same < other->spots.count &&
		       first->spots.items[same].line &&
		       is_same_spot(&first->spots.items[same], &other->spots.items[same]))
			same++;
		shared = same;
	}
	return shared;
}

static bool is_rest_of(const struct invocation *call, const struct chain_link *link)
{
	return followed_function__is_part(call->function) &&
	       streq(call->function->name, link->spot.function);
}

static struct chain_link *add_spots(struct explainer *explainer, const struct invocation *call,
				    const struct located_line *located, size_t count)
{
	struct chain_links *chain = &explainer->explanation->chain;
	struct chain_link *link = NULL;

	for (size_t i = 0; i < count; i++) {
		struct chain_link next = { located->spots.items[i], i ? NULL : call };

		if (!i && chain->count && is_rest_of(call, &chain->items[chain->count - 1])) {
			link = &chain->items[--chain->count];
			next.call = link->call;
			next.spot.is_inlined = link->spot.is_inlined;
		}
		link = vec__push(explainer->arena, chain, next);
	}
	return link;
}

static struct chain_link *add_spots_without_last_line(struct explainer *explainer,
						      const struct invocation *call,
						      const struct located_line *located,
						      size_t count)
{
	struct chain_link *link = add_spots(explainer, call, located, count);

	link->spot =
		(struct source_spot){ link->spot.function, .is_inlined = link->spot.is_inlined };
	return link;
}

/* Where the pointer of the call at @line has led; or NULL. */
static struct followed_function *pointed_callee(const struct invocation *caller, u32 line,
						const struct invocation *made)
{
	struct followed_image *image = caller->function->image;
	const struct machine_operand *pointer =
		&caller->function->body->lines.items[line].operation.left;
	struct site site;
	u64 address;

	if (!made || pointer->place != PLACED_IN_REGISTER)
		return NULL;
	address = made->entry->registers[pointer->base];
	if (image->target->kind != TARGET_PROGRAM)
		return followed_functions__in_kernel(image->owner, address);
	return layout__code_at(&image->target->layout,
			       (struct image_addr){ address - caller->bias }, &site) ?
		       followed_functions__at(image->owner, image->target, site) :
		       NULL;
}

const char *name_unknown_callee(const struct invocation *caller, u32 line,
				const struct invocation *made)
{
	const char *name = caller->function->body->lines.items[line].callee;
	const struct followed_function *callee;

	if (name)
		return shown_symbol_name(caller->function->image->target, name, false);
	callee = pointed_callee(caller, line, made);
	return callee ? callee->name : NULL;
}

static const struct invocation *last_unknown_at(const struct invocation *call, u32 line)
{
	const struct invocation *found = NULL;

	vec_for_each(step, &call->steps) {
		if (step->callee && !step->callee->function && step->callee->called_at == line)
			found = step->callee;
	}
	return found;
}

static void conclude(struct explainer *explainer, enum why_verdict verdict, const char *note)
{
	explainer->explanation->verdict = verdict;
	explainer->explanation->note = note;
}

static struct followed_function *callee_at(const struct invocation *call, u32 line)
{
	const struct code_body *body = call->function->body;

	return followed_functions__called_by(call->function->image->owner, body, &body->lines.items[line]) ?:
		       pointed_callee(call, line, last_unknown_at(call, line));
}

static bool is_callee_refused(const struct invocation *call, u32 line)
{
	const struct followed_function *callee = callee_at(call, line);

	return callee && callee->is_refused;
}

/* @lead begins the sentence. */
static void tell_of_unfollowed(struct explainer *explainer, const struct invocation *call, u32 line,
			       const char *lead)
{
	const char *name = name_unknown_callee(call, line, last_unknown_at(call, line));
	bool is_beyond_probes = explainer->net->link.has_all || is_callee_refused(call, line);
	const char *fate = is_beyond_probes ? "cannot be probed" : "was not followed";

	if (is_beyond_probes && name && strings__contains(&explainer->net->left_out, name))
		fate = "needs a larger --max-probes";
	add_note(explainer->arena, &explainer->explanation->note,
		 arena__printf(explainer->arena, "%s %s, which %s.", lead,
			       name ?: "a call through a pointer", fate));
	explainer->explanation->also = is_beyond_probes ? NULL : name;
}

/* The cause may lie in the call at @line, if that can fail and --also can follow it. */
static void tell_of_tested_call(struct explainer *explainer, const struct invocation *call,
				u32 line)
{
	struct followed_function *callee = callee_at(call, line);

	if (callee && followed_function__read_result(callee) == RESULT_OTHER)
		return;
	tell_of_unfollowed(explainer, call, line, "It tests the result of");
	if (explainer->explanation->also)
		explainer->explanation->verdict = VERDICT_PARTIAL;
}

static void add_values(struct explainer *explainer, const struct invocation *call,
		       const struct cause *cause, struct chain_link *link)
{
	struct located_line *located = locate_line(call->function, cause->line);
	const struct named_facts_list *variables;

	if (!streq(innermost(located)->function, link->spot.function))
		return;
	variables = located_line__variables(located);
	vec_for_each(variable, variables) {
		struct recalled_value value =
			recall_value(explainer->arena, call, cause->state, variable);

		if (value.display && (link->spot.text || (value.display->kind == DISPLAY_NUMBER &&
							  value.display->style != STYLE_POINTER)))
			vec__push(explainer->arena, &link->values, value);
	}
}

static void explain_call(struct explainer *explainer, struct invocation *call);

static bool leads_on(struct explainer *explainer, const struct invocation *call,
		     const struct cause *test, struct doubt doubt)
{
	struct invocation *tested = test->callee;

	if (!tested || !tested->function)
		return false;
	return tested->has_failed ?
		       !doubt.note || !inquest__is_mere_number(&explainer->inquest, tested) :
		       inquest__has_failed_with_zero(&explainer->inquest, call, tested) ||
			       (!doubt.note &&
				inquest__has_failed_with_status(&explainer->inquest, call, test));
}

static void explain_test(struct explainer *explainer, const struct invocation *call,
			 const struct cause *cause, struct doubt doubt, struct chain_link *link)
{
	struct invocation *tested = cause->callee, *helper = NULL;

	link->is_test = true;
	if (leads_on(explainer, call, cause, doubt)) {
		explain_call(explainer, tested);
		return;
	}
	conclude(explainer, VERDICT_LINE, NULL);
	doubt.is_of_function |= tested && tested->has_failed;
	if (doubt.note)
		conclude(explainer, doubt.is_of_function ? VERDICT_PARTIAL : VERDICT_FUNCTION,
			 doubt.note);
	else if (!call->function->image->target->debug_file)
		conclude(explainer, VERDICT_FUNCTION,
			 "The test that has decided can be named only with the debug info.");
	else if (!link->spot.line && link->spot.is_inlined)
		conclude(explainer, VERDICT_PARTIAL,
			 "The debug info gives that test no line, so it may be a caller's.");
	else if (!link->spot.line)
		conclude(explainer, VERDICT_FUNCTION, "The debug info gives that test no line.");
	vec_for_each(step, &call->steps)
		helper = step->callee && step->callee->result == RESULT_ALWAYS ? step->callee :
										 helper;
	if (helper)
		add_note(explainer->arena, &explainer->explanation->note,
			 arena__printf(explainer->arena,
				       "That leads to %s, which has no other result.",
				       helper->function->name));
	if (tested && !tested->function && tested->called_at != NO_LINE)
		tell_of_tested_call(explainer, call, tested->called_at);
	else if (cause->unseen_call != NO_LINE)
		tell_of_tested_call(explainer, call, cause->unseen_call);
}

static void explain_cause(struct explainer *explainer, const struct invocation *call,
			  const struct cause *cause)
{
	static const char *const notes[] = {
		[CAUSE_EXCEPTION] = "That call was ended by an exception or longjmp().",
		[CAUSE_ARGUMENT] = "It returns what it was passed.",
		[CAUSE_ALWAYS] = "It has no other result.",
		[CAUSE_MEMORY] =
			"The result was read from memory there. What stored it is not known.",
		[CAUSE_ARITHMETIC] = "The result was worked out there, without a branch.",
		[CAUSE_UNKNOWN] = "Where the result comes from cannot be told.",
	};

	conclude(explainer, cause->kind == CAUSE_ALWAYS ? VERDICT_FUNCTION : VERDICT_PARTIAL,
		 notes[cause->kind]);
	if (cause->kind == CAUSE_CALLEE && cause->callee && cause->callee->function)
		explain_call(explainer, cause->callee);
	else if (cause->kind == CAUSE_CALLEE || cause->kind == CAUSE_UNSEEN_CALLEE)
		tell_of_unfollowed(explainer, call, cause->line, "The result is that of");
}

static void add_candidate(struct explainer *explainer, struct chain_link candidate)
{
	vec_for_each(known, &explainer->explanation->candidates) {
		if (is_same_spot(&known->spot, &candidate.spot))
			return;
	}
	if (candidate.spot.line)
		vec__push(explainer->arena, &explainer->explanation->candidates, candidate);
}

static int compare_links(const void *a, const void *b)
{
	return COMPARE(((const struct chain_link *)a)->spot.line,
		       ((const struct chain_link *)b)->spot.line);
}

/* Below the @shared spots, the causes part. */
static void explain_doubt(struct explainer *explainer, const struct invocation *call,
			  const struct causes *causes, size_t shared)
{
	struct why_answer *explanation = explainer->explanation;
	const struct located_line *first =
		locate_line(call->function, line_to_show(call, causes->items));
	bool is_here = true, has_lines = true, may_be_merged = false;

	add_spots_without_last_line(explainer, call, first, shared + 1);
	vec_for_each(cause, causes) {
		const struct located_line *located =
			locate_line(call->function, line_to_show(call, cause));

		is_here &=
			cause->kind == CAUSE_TEST && !(cause->callee && cause->callee->has_failed);
		may_be_merged |= doubt_cause(explainer, call, cause).note != NULL;
		has_lines &= located->spots.items[shared].line > 0;
		add_candidate(explainer, (struct chain_link){ located->spots.items[shared] });
	}
	vec__sort(&explanation->candidates, compare_links);
	conclude(explainer, is_here ? VERDICT_FUNCTION : VERDICT_PARTIAL,
		 "What was recorded fits several ways through it.");
	if (!has_lines)
		add_note(explainer->arena, &explainer->explanation->note,
			 "Not all of them lead to a line.");
	else if (may_be_merged)
		add_note(explainer->arena, &explanation->note,
			 "One of them may stand for another line.");
	if (!call->function->is_probed && call->function->is_seen_by_callers)
		add_note(explainer->arena, &explanation->note, "The kernel takes no probe in it.");
	else if (!call->function->has_branch_probes && call->function->is_asked_for)
		add_note(explainer->arena, &explanation->note,
			 "Its branches need a larger --max-probes.");
	else if (!call->function->has_branch_probes)
		explanation->also = call->function->name;
}

/* Without a link, the error may have come from a callee that has no probes. */
static void tell_of_live_callees(struct explainer *explainer,
				 const struct followed_function *function)
{
	struct why_answer *explanation = explainer->explanation;

	if (function->calls_by_pointer)
		add_note(
			explainer->arena, &explanation->note,
			"The last has a call through a pointer, which is followed only to the functions that --also GLOB names.");
	vec_for_each(callee, &function->live_callees) {
		if (!strings__contains(&explainer->net->left_out, (*callee)->name))
			continue;
		add_note(explainer->arena, &explanation->note,
			 arena__printf(explainer->arena, "It calls %s, which was not followed.",
				       (*callee)->name));
		if (!function->calls_by_pointer)
			explanation->also = function->depth ? function->name : (*callee)->name;
		return;
	}
}

/* All that can be said without the code. */
static void explain_by_results(struct explainer *explainer, struct invocation *call)
{
	struct invocation *last = NULL;

	add_spots(explainer, call, locate_line(call->function, NO_LINE), 1);
	vec_for_each(step, &call->steps) {
		if (!step->callee)
			continue;
		judge_result(step->callee);
		if (step->callee->has_failed && step->callee->function &&
		    (u32)raw_result(step->callee) == (u32)raw_result(call))
			last = step->callee;
	}
	if (last) {
		explain_by_results(explainer, last);
		return;
	}
	conclude(explainer, VERDICT_PARTIAL,
		 "Without the code, these are only the last calls that had the same result.");
	tell_of_live_callees(explainer, call->function);
}

/* Its return was not seen, which is no wonder if it has ended by a jump to code without probes. */
static void explain_by_jumps(struct explainer *explainer, const struct invocation *call)
{
	const struct call_step *last = call->steps.items + call->steps.count - 1;
	const struct located_line *located;
	u32 line;

	if (!call->steps.count || !last->callee || !last->callee->is_tail_call) {
		conclude(explainer, VERDICT_PARTIAL, "Its return was not seen.");
		return;
	}
	line = call->steps.count > 1 ? last[-1].line : NO_LINE;
	located = locate_line(call->function, line);
	add_spots(explainer, call, located, located->spots.count);
	conclude(explainer, VERDICT_PARTIAL, NULL);
	if (last->callee->function)
		explain_by_jumps(explainer, last->callee);
	else
		tell_of_unfollowed(explainer, call, last->callee->called_at,
				   "The result is that of");
}

/* Whether the causes are one to the user. *@shared then counts the spots that are certain. */
static bool is_one_cause(const struct invocation *call, const struct causes *causes, size_t *shared)
{
	bool is_alike = true, is_exhausted = false;

	*shared = count_shared_spots(call, causes);
	vec_for_each(cause, causes) {
		is_alike &= cause->kind == causes->items->kind &&
			    (cause->kind == CAUSE_TEST || cause->callee == causes->items->callee);
		is_exhausted |=
			locate_line(call->function, line_to_show(call, cause))->spots.count ==
			*shared;
	}
	if (causes->count == 1)
		*shared =
			locate_line(call->function, line_to_show(call, causes->items))->spots.count;
	else if (is_exhausted && !is_alike)
		--*shared;
	return causes->count == 1 || (is_alike && is_exhausted);
}

/* The callee's answer leaves no room for a note, and an inlined IS_ERR() has not called it. */
static bool can_stand_for_call(const struct invocation *call, const struct located_line *test,
			       struct doubt doubt, const struct invocation *callee)
{
	return !doubt.note && !inlined_callee(test, locate_line(call->function, callee->called_at));
}

/* Of a @cause that is no test. It shows at most @count spots. */
static void explain_origin(struct explainer *explainer, const struct invocation *call,
			   const struct cause *cause, size_t count)
{
	u32 line = line_to_show(call, cause);
	const struct located_line *located = locate_line(call->function, line);
	size_t sure = cause->kind == CAUSE_CALLEE || cause->kind == CAUSE_UNSEEN_CALLEE ?
			      count_sure_spots_of_call(call->function, line) :
			      count;

	count = MIN(count, located->spots.count);
	if (sure < count)
		add_spots_without_last_line(explainer, call, located, sure + 1);
	else
		add_spots(explainer, call, located, count);
	explain_cause(explainer, call, cause);
}

/* The @causes agree in their first @shared spots. */
static void explain_alike(struct explainer *explainer, const struct invocation *call,
			  const struct causes *causes, size_t shared)
{
	struct cause cause = causes->items[0];
	const struct located_line *located =
		locate_line(call->function, line_to_show(call, &cause));
	struct doubt doubt = {};
	struct chain_link *link;

	vec_for_each(other, causes) {
		if (other->callee != cause.callee || other->unseen_call != cause.unseen_call) {
			cause.callee = NULL;
			cause.unseen_call = NO_LINE;
		}
		if (!doubt.note)
			doubt = doubt_cause(explainer, call, other);
	}
	if (cause.kind != CAUSE_TEST)
		return explain_origin(explainer, call, &cause, shared);
	if (leads_on(explainer, call, &cause, doubt) &&
	    !can_stand_for_call(call, located, doubt, cause.callee)) {
		cause.kind = CAUSE_CALLEE;
		cause.line = cause.callee->called_at;
		return explain_origin(explainer, call, &cause, SIZE_MAX);
	}
	link = add_spots(explainer, call, located, shared);
	if (causes->count == 1)
		add_values(explainer, call, &cause, link);
	explain_test(explainer, call, &cause, doubt, link);
}

static void explain_call(struct explainer *explainer, struct invocation *call)
{
	const struct causes *causes;
	size_t shared;

	if (!can_be_replayed(call)) {
		explain_by_results(explainer, call);
		return;
	}
	causes = inquest__causes(&explainer->inquest, call);
	if (!causes->count) {
		add_spots(explainer, call, locate_line(call->function, NO_LINE), 1);
		conclude(explainer, VERDICT_PARTIAL, "The way through it could not be retraced.");
	} else if (is_one_cause(call, causes, &shared)) {
		explain_alike(explainer, call, causes, shared);
	} else {
		explain_doubt(explainer, call, causes, shared);
	}
}

void explain_result(struct arena *arena, struct net *net, struct invocation *call,
		    struct why_answer *explanation)
{
	struct explainer explainer = { arena, net, explanation, { arena, net } };

	*explanation = (struct why_answer){};
	judge_result(call);
	if (call->exit)
		explain_call(&explainer, call);
	else
		explain_by_jumps(&explainer, call);
	idmap__release(&explainer.inquest.causes, NULL);
}
