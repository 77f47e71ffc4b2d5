// SPDX-License-Identifier: GPL-2.0
#include "util/trace/handler-filter.h"

#include <errno.h>

#include "util/dwarf/die.h"
#include "util/dwarf/variable.h"
#include "util/trace/wildcard.h"
#include "util/value/filter.h"

/* One meaning of the plan. */
struct tested {
	struct traced_event *event;
	struct handler *handler;
	struct filter_role *role;
	const struct expr *test; /* NULL for none */
	struct tested *entry;	 /* of an end, if it has been expressed with one */
	bool is_unreadable;
};

DEFINE_VEC(tested_list, struct tested *);

struct filtering {
	struct tracer_plan *plan;
	struct frames *frames;
	struct error *first_lack; /* why the filter does not apply somewhere */

	/* Of the point in hand. */
	struct traced_point *point;
	struct tested_list all;
	bool is_taken;
};

/* Whether it asks only which task hits, and where. */
static bool is_about_task(const struct expr *expr)
{
	for (size_t i = 0; i < expr__operand_count(expr); i++) {
		if (!is_about_task(expr->operands[i]))
			return false;
	}
	return expr->kind >= EXPR_LOAD || expr->kind == EXPR_CONSTANT ||
	       (expr->kind == EXPR_CONTEXT && expr->number <= HIT_TASK);
}

static struct filtered_probe probe_of(const struct tested *tested)
{
	const struct definition *definition = tested->event->definition;

	return (struct filtered_probe){ &tested->event->probe->place, definition,
					definition->is_return };
}

static bool uses_parameter(const struct term *filter, const struct probe_place *entry)
{
	Dwarf_Die function = entry->scope;

	if (!function.addr)
		return false;
	die_for_each_child(child, &function) {
		if (dwarf_tag(&child) == DW_TAG_formal_parameter && !is_result_parameter(&child) &&
		    term__uses(filter, dwarf_diename(&child) ?: ""))
			return true;
	}
	return false;
}

/* At an exit, parameters are as they were passed. Only the function's own exit has its locals. */
static struct error *express_at_exit(const struct term *filter, const struct probe *probe,
				     struct filtered_probe exit, struct filter_trees *trees)
{
	struct filtered_probe passed = { probe->entry, exit.definition, true };
	struct error *error = express_filter(filter, &passed, NULL, trees);

	if (!error || !exit_is_own(probe->exit) ||
	    (error->code != ENOENT && error->code != ENODATA) ||
	    uses_parameter(filter, probe->entry))
		return error;
	error__free(error);
	return express_filter(filter, &exit, NULL, trees);
}

/* Sets the test of @hit and of any @end. What they lack is no error yet. */
static struct error *express(struct filtering *filtering, struct tested *hit, struct tested *end)
{
	struct filtered_probe first = probe_of(hit), last = probe_of(end ?: hit);
	struct filter_trees trees;
	const struct term *filter = filtering->plan->test;
	struct error *error = hit->event->probe->entry ?
				      express_at_exit(filter, hit->event->probe, first, &trees) :
				      express_filter(filter, &first, end ? &last : NULL, &trees);

	if (error && error->code != ENOENT && error->code != ENODATA)
		return error;
	if (!error || error->code == ENODATA) {
		hit->test = trees.at_hit;
		if (end)
			end->test = trees.at_end;
	} else {
		hit->test = expr__constant(
			expr_pool__new(filtering->frames->arena, hit->handler->arch), 0);
	}
	filtering->is_taken |= !error;
	hit->is_unreadable |= !!error;
	if (filtering->first_lack)
		error__ignore(error);
	else
		filtering->first_lack = error;
	return NULL;
}

static struct error *express_call(struct filtering *filtering, struct tested *entry)
{
	bool returns = false;

	vec_for_each(end, &filtering->all) {
		if (!traced_event__ends((*end)->event, entry->event))
			continue;
		(*end)->entry = (*end)->entry ?: entry;
		if ((*end)->event->pairing.role != ROLE_RETURN)
			continue;
		TRY(express(filtering, entry, *end));
		filtering->point->filters_results |= !!(*end)->test;
		returns = true;
	}
	return returns ? NULL : express(filtering, entry, NULL);
}

/* The entries of FUNC%return only serve to pair, and to tell of calls that do not return. */
static struct error *express_returns(struct filtering *filtering)
{
	const struct expr *test = NULL;

	vec_for_each(item, &filtering->all) {
		if ((*item)->event->pairing.role != ROLE_PLAIN &&
		    (*item)->event->pairing.role != ROLE_RETURN)
			continue;
		TRY(express(filtering, *item, NULL));
		test = (*item)->test;
		filtering->point->filters_results |= test && !is_about_task(test);
	}
	vec_for_each(item, &filtering->all) {
		if ((*item)->event->pairing.role == ROLE_ENTRY &&
		    !filtering->point->filters_results)
			(*item)->test = test;
	}
	return NULL;
}

static struct error *express_point(struct filtering *filtering)
{
	if (filtering->point->shows_returns)
		return express_returns(filtering);
	vec_for_each(item, &filtering->all) {
		if (traced_event__is_entry((*item)->event))
			TRY(express_call(filtering, *item));
	}
	vec_for_each(item, &filtering->all) {
		if (!traced_event__is_entry((*item)->event) &&
		    (*item)->event->pairing.role <= ROLE_ENTRY &&
		    !filtering->point->filters_results)
			TRY(express(filtering, *item, NULL));
	}
	return NULL;
}

static bool has_own_exits(const struct filtering *filtering, const struct tested *entry)
{
	vec_for_each(end, &filtering->all) {
		const struct probe *probe = (*end)->event->probe;
		const struct function_exit *exit = probe->exit;

		if (!traced_event__ends((*end)->event, entry->event))
			continue;
		if ((*end)->entry && (*end)->entry != entry)
			return false;
		if (probe->definition.kind == UPROBE &&
		    !(exit && exit->kind == EXIT_RETURN && exit_is_own(exit) &&
		      !exit->is_uncertain && !exit_is_at_entry(probe->function, exit)))
			return false;
	}
	return !traced_event__shares_frames(entry->event);
}

/* A handler has one frame. Opened past the prologue, it cannot keep the entry's registers. */
static bool needs_true_entry(const struct filtering *filtering, const struct tested *entry)
{
	if (entry->event->probe->place.kind == PLACE_ENTRY)
		return false;
	vec_for_each(item, &filtering->all) {
		if ((*item == entry || (*item)->entry == entry) &&
		    (expr__has((*item)->test, EXPR_ENTRY) ||
		     handler__uses((*item)->handler, EXPR_ENTRY)))
			return true;
	}
	return false;
}

static void send_verdict(struct filtering *filtering, struct tested *tested)
{
	if (!tested->test)
		return;
	tested->event->has_verdict = true;
	tested->event->verdict = tested->handler->data.count;
	vec__push(filtering->frames->arena, &tested->handler->data,
		  (struct datum){ DATUM_NUMBER, tested->test });
	tested->test = NULL;
}

static void drop_calls_in_kernel(struct filtering *filtering, struct tested *entry,
				 struct frame_opener *opener)
{
	struct expr_pool *pool = expr_pool__new(filtering->frames->arena, entry->handler->arch);
	bool waits = filtering->point->filters_results;

	vec_for_each(item, &filtering->all) {
		struct tested *end = *item;

		if (end->entry != entry)
			continue;
		*end->role = (struct filter_role){ opener, true, !waits };
		if (waits)
			end->handler->action = ACTION_RELEASE;
		else
			end->test = expr__at_entry(pool, entry->test);
	}
	if (waits)
		entry->handler->action = ACTION_HOLD;
}

static struct error *judge_calls_later(struct filtering *filtering, struct tested *entry,
				       bool can_open)
{
	struct frame_opener *opener = NULL;

	vec_for_each(item, &filtering->all) {
		struct tested *end = *item;

		if (end->entry == entry && expr__has(end->test, EXPR_AT_ENTRY)) {
			if (!opener && can_open && !traced_event__shares_frames(entry->event))
				opener = frames__open_at(filtering->frames, entry->event->probe,
							 entry->handler, false);
			if (!opener)
				return error__hint(
					error__new(
						ENOTSUP,
						"The filter cannot join the entry of %s with its end.",
						filtering->point->label),
					"%s. Test the arguments and ret apart, joined by &&.",
					traced_event__shares_frames(entry->event) ?
						"It jumps back to its start" :
						"Its frame cannot be followed from the probe");
			end->role->opener = opener;
		}
		if (end->entry == entry)
			send_verdict(filtering, end);
	}
	send_verdict(filtering, entry);
	return NULL;
}

static struct error *wire_call(struct filtering *filtering, struct tested *entry)
{
	bool can_open = !needs_true_entry(filtering, entry);
	struct frame_opener *opener = NULL;

	if (!entry->test && !filtering->point->filters_results)
		return NULL;
	if (can_open && has_own_exits(filtering, entry))
		opener = frames__open_at(filtering->frames, entry->event->probe, entry->handler,
					 true);
	if (!opener)
		return judge_calls_later(filtering, entry, can_open);
	drop_calls_in_kernel(filtering, entry, opener);
	return NULL;
}

/* A return that is the function's own is shown without its entry. */
static void wire_returns(struct filtering *filtering)
{
	bool needs_pairing = false;

	vec_for_each(item, &filtering->all)
		needs_pairing |=
			traced_event__is_entry((*item)->event) && !has_own_exits(filtering, *item);
	vec_for_each(item, &filtering->all) {
		if (needs_pairing)
			send_verdict(filtering, *item);
		else if ((*item)->event->pairing.role == ROLE_ENTRY &&
			 filtering->point->filters_results)
			(*item)->handler->action = ACTION_NONE;
	}
}

static struct error *wire_point(struct filtering *filtering)
{
	vec_for_each(item, &filtering->all) {
		if (traced_event__is_entry((*item)->event) && needs_true_entry(filtering, *item))
			filtering->point->is_tallied = false;
	}
	if (filtering->point->shows_returns && !filtering->point->is_tallied)
		wire_returns(filtering);
	vec_for_each(item, &filtering->all) {
		struct tested *tested = *item;

		if (tested->is_unreadable)
			context__warn(
				filtering->plan->context,
				"At %s the filter needs a value that cannot be read, so hits there may not be shown.",
				probe_place__describe(&tested->event->probe->place));
		if (filtering->point->shows_returns || filtering->point->is_tallied)
			continue;
		if (traced_event__is_entry(tested->event))
			TRY(wire_call(filtering, tested));
		else if (tested->event->pairing.role <= ROLE_ENTRY &&
			 filtering->point->filters_results)
			tested->handler->action = ACTION_NONE;
	}
	vec_for_each(item, &filtering->all)
		(*item)->handler->filter = (*item)->test;
	return NULL;
}

static struct error *filter_points(struct filtering *filtering, struct tested *tested)
{
	struct tracer_plan *plan = filtering->plan;
	struct strings unfiltered = {};
	struct error *lack;

	vec_for_each(point, &plan->points) {
		filtering->point = *point;
		filtering->all.count = 0;
		filtering->is_taken = false;
		for_each_event_of(event, *point)
			vec__push(plan->context->arena, &filtering->all,
				  &tested[event - plan->meanings.items]);
		TRY(express_point(filtering));
		if (filtering->is_taken) {
			TRY(wire_point(filtering));
			continue;
		}
		(*point)->filters_results = false;
		vec__push(plan->context->arena, &unfiltered, (*point)->label);
	}
	if (unfiltered.count == plan->points.count) {
		lack = filtering->first_lack;
		filtering->first_lack = NULL;
		return lack;
	}
	warn_of_unfiltered(plan->context, &unfiltered);
	return NULL;
}

struct error *give_filter(struct tracer_plan *plan, struct frames *frames, struct handler *handlers,
			  struct filter_role *roles)
{
	struct tested *tested = arena__alloc(frames->arena, plan->meanings.count, sizeof(*tested));
	struct filtering filtering = { plan, frames };
	struct error *error;

	for (size_t i = 0; i < plan->meanings.count; i++)
		tested[i] = (struct tested){ &plan->meanings.items[i], &handlers[i], &roles[i] };
	error = filter_points(&filtering, tested);
	error__ignore(filtering.first_lack);
	return error;
}

void filter_role__finish(const struct filter_role *role, struct handler *handler)
{
	if (role->closes_frame)
		handler->frame.use = FRAME_CLOSES;
	handler->heeds_entry = role->heeds_entry;
	/* Tested twice, a value that changes could let one end through without the other. */
	if (role->heeds_entry)
		role->opener->handler->filter = handler->filter;
}
