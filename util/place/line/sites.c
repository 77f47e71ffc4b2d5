// SPDX-License-Identifier: GPL-2.0
/*
 * Finds the places of one line, in every copy of its function. For each copy:
 *
 *	walk.c    lays the line's rows over the control flow
 *	pass.c    chooses the rows at which a pass begins
 *	check.c   warns if those may still miscount, by audit.c or else by guess.c
 */
#include "util/dwarf/die.h"
#include "util/place/function/places.h"
#include "util/place/line/bypass.h"
#include "util/place/line/check.h"
#include "util/place/line/entry.h"
#include "util/place/line/part-start.h"
#include "util/place/line/places.h"
#include "util/place/line/walk.h"

struct line_query {
	const struct listing *listing;
	struct arena *arena;
	struct source_line line;
	bool no_inlines;
	struct function_copy *function; /* any copy of the one that holds the line */
	struct probe_places found;
	struct line_check check;
};

static void add_place(struct line_query *query, struct function_copy *copy,
		      const struct body_row *row)
{
	struct probe_place place = { .target = query->listing->target,
				     .kind = PLACE_INSIDE,
				     .function = dwarf_diename(&copy->die),
				     .scope = copy->die,
				     .line = query->line.number };

	if (!move_to_row(&place, row))
		return;
	if (!place.function)
		place.function =
			place.symbol ? bare_function_name(query->arena, place.symbol) : "line";
	vec__push(query->arena, &query->found, place);
}

/* The line that declares or opens a function stands for its entry, in all of its pieces. */
static struct function_copy *function_opened(const struct line_query *query, struct body *body)
{
	vec_for_each(copy, &body->copies) {
		bool opens = source_line__equal((*copy)->declared, query->line) ||
			     (!(*copy)->caller && source_line__equal(body->opening, query->line));

		/* A lambda is declared on a line of the function around it. */
		if (opens && listing__covers(query->listing, *copy) &&
		    dwarf_diename(&(*copy)->die) && !function_copy__is_lambda(*copy))
			return *copy;
	}
	return NULL;
}

static struct error *add_entries(struct line_query *query)
{
	struct probe_point point = { literal_name(dwarf_diename(&query->function->die)) };
	struct probe_places entries = {}, ours = {};

	TRY(find_function_places(query->listing->target, &point, query->no_inlines, &entries));
	vec_for_each(entry, &entries) {
		if (entry->scope.addr &&
		    source_line__equal(declared_line(entry->target, &entry->scope),
				       query->function->declared))
			vec__push(query->arena, &ours, *entry);
	}
	add_true_entries(&ours, &query->found);
	query->check.line = query->function->declared;
	return NULL;
}

/* The first statement of the line in each copy. */
DEFINE_VEC(first_rows, const struct body_row *);

static bool first_rows__has(const struct first_rows *rows, const struct function_copy *copy)
{
	vec_for_each(row, rows) {
		if ((*row)->owner == copy)
			return true;
	}
	return false;
}

static bool is_wanted_row(const struct line_query *query, struct body *body, struct body_row *row)
{
	return source_line__equal(row->line, query->line) &&
	       listing__covers(query->listing, body__owner(body, row)) &&
	       !(query->no_inlines && row->owner->caller);
}

/* Whether a copy has code of the line but no marker, or has nothing of it. */
static bool is_lost_in_a_copy(const struct line_query *query, struct body *body,
			      const struct first_rows *firsts)
{
	vec_for_each(row, &body->rows) {
		if (is_wanted_row(query, body, row) && !first_rows__has(firsts, row->owner))
			return true;
	}
	if (!firsts->count || !body->is_optimized || query->no_inlines)
		return false;
	vec_for_each(copy, &body->copies) {
		if (!first_rows__has(firsts, *copy) &&
		    function_copy__has_same_source(*copy, firsts->items[0]->owner))
			return true;
	}
	return false;
}

/* Returns the miscounts that the code suggests, for use if the source cannot be checked. */
static unsigned int add_copy_places(struct line_query *query, struct body *body,
				    const struct flow *flow, struct function_copy *copy)
{
	ARENA(scratch);
	struct line_walk walk = { &scratch, body, flow, copy, query->line };

	line_walk__collect(&walk);
	line_walk__choose(&walk);
	vec_for_each(occurrence, &walk.ours) {
		if (event_of(&walk, occurrence)->is_probed)
			add_place(query, copy, event_of(&walk, occurrence)->row);
	}
	if (walk.miscounts & MISCOUNT_UNROLLED || line_walk__may_be_unrolled(&walk))
		query->check.miscounts |= MISCOUNT_UNROLLED;
	if (line_walk__has_left_its_branch(&walk))
		query->check.miscounts |= MISCOUNT_SHARED;
	if (body->has_markers && line_walk__runs_without_a_hit(&walk))
		query->check.miscounts |= MISCOUNT_BYPASSED;
	return walk.miscounts | line_walk__guess(&walk, query->listing->sources);
}

static void add_body_places(struct line_query *query, struct body *body)
{
	struct first_rows firsts = {};
	unsigned int guesses;
	struct error *error;
	struct flow flow;
	ARENA(scratch);

	vec_for_each(row, &body->rows) {
		if (row->is_statement && is_wanted_row(query, body, row) &&
		    !first_rows__has(&firsts, row->owner))
			vec__push(&scratch, &firsts, row);
	}
	guesses = is_lost_in_a_copy(query, body, &firsts) ? MISCOUNT_BYPASSED : 0;
	if (!firsts.count) {
		query->check.miscounts |= guesses;
		return;
	}
	query->function = firsts.items[0]->owner;
	error = body__flow(body, &scratch, &flow);
	if (error) {
		vec_for_each(row, &firsts)
			add_place(query, (*row)->owner, *row);
		line_check__warn_that(&query->check,
				      arena__printf(&scratch,
						    "only its first instruction is probed. %s",
						    error__text(error)));
		error__free(error);
		return;
	}
	vec_for_each(row, &firsts)
		guesses |= add_copy_places(query, body, &flow, (*row)->owner);
	if (!line_check__body(&query->check, body, &flow, query->function))
		query->check.miscounts |= guesses;
	/* The audit takes a hoisted marker for a bypass, or believes it. */
	else if (query->check.miscounts || body->has_markers)
		query->check.miscounts |= guesses & MISCOUNT_HOISTED;
}

static int compare_places(const void *a, const void *b)
{
	const struct probe_place *left = a, *right = b;

	return site__compare(left->site, right->site) ?: COMPARE(left->view, right->view);
}

struct error *listing__find_places(const struct listing *listing, int number, bool no_inlines,
				   struct probe_places *places)
{
	struct line_query query = {
		listing, listing->target->context->arena, { listing->file, number }, no_inlines
	};
	const struct probe_place *last = NULL;

	query.check = (struct line_check){ listing, query.line, &query.found, no_inlines };
	vec_for_each(body, &listing->bodies)
		query.function = query.function ?: function_opened(&query, *body);
	if (query.function) {
		TRY(add_entries(&query));
	} else {
		vec_for_each(body, &listing->bodies)
			add_body_places(&query, *body);
		drop_places_before_parts(&query.found);
	}
	if (!query.found.count)
		return NULL;
	vec__sort(&query.found, compare_places);
	vec_for_each(place, &query.found) {
		if (!last || !site__equal(last->site, place->site))
			vec__push(query.arena, places, *place);
		else if (!die__equal(&last->scope, &place->scope))
			query.check.miscounts |= MISCOUNT_UNROLLED;
		last = place;
	}
	line_check__shared_code(&query.check);
	if (source_line__equal(query.check.line, query.function->declared))
		line_check__entries(&query.check, query.function);
	line_check__other_bodies(&query.check, query.function);
	line_check__tiny_copies(&query.check, query.function);
	line_check__warn(&query.check);
	return NULL;
}
