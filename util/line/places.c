// SPDX-License-Identifier: GPL-2.0
#include "util/line/places.h"

#include <errno.h>

#include "util/base/string.h"
#include "util/code/instruction.h"
#include "util/dwarf/die.h"
#include "util/line/entry.h"
#include "util/line/walk.h"
#include "util/function/places.h"
#include "util/function/split.h"

struct line_query {
	const struct listing *listing;
	struct context *context;
	struct source_line line;
	bool no_inlines;
	struct probe_places found;
	unsigned int miscounts;
};

static const char *describe_line(const struct line_query *query)
{
	const struct listing *listing = query->listing;

	return arena__printf(query->context->arena, "%s:%d", listing->subject,
			     query->line.number - listing->function_line);
}

static void add_place(struct line_query *query, struct function_copy *copy,
		      const struct body_row *row)
{
	struct target *target = query->listing->target;
	struct probe_place place = { .target = target,
				     .kind = PLACE_INSIDE,
				     .function = dwarf_diename(&copy->die),
				     .scope = copy->die,
				     .pc = { row->address },
				     .line = query->line.number,
				     .view = row->view };
	struct site entry;

	if (!layout__code_at(&target->layout, place.pc, &place.site))
		return;
	place.symbol = symbols__at(target->symbols, place.site);
	place.function = place.function ?: place.symbol ? place.symbol->name : "line";
	/* Local calls never pass what lies before the entry. */
	if (place.symbol && !error__ignore(function_entry(target, place.symbol, &entry)) &&
	    site__compare(place.site, entry) < 0) {
		place.site = entry;
		place.pc = site__address(place.site);
		place.view = 0;
	}
	vec__push(query->context->arena, &query->found, place);
}

/* The line that declares or opens a function stands for its entry, in all of its pieces. */
static struct function_copy *function_opened(const struct line_query *query, struct body *body)
{
	vec_for_each(copy, &body->copies) {
		bool opens = source_line__equal((*copy)->declared, query->line) ||
			     (!(*copy)->caller && source_line__equal(body->opening, query->line));

		/* A lambda is declared on a line of the function around it. */
		if (opens && listing__covers(query->listing, *copy) &&
		    dwarf_diename(&(*copy)->die) && !die__has_name(&(*copy)->die, "operator()"))
			return *copy;
	}
	return NULL;
}

static struct error *add_entries(struct line_query *query, struct function_copy *function)
{
	struct probe_point point = { literal_name(dwarf_diename(&function->die)) };
	struct probe_places entries = {};

	TRY(find_function_places(query->listing->target, &point, query->no_inlines, &entries));
	vec_for_each(entry, &entries) {
		if (entry->scope.addr &&
		    source_line__equal(declared_line(entry->target, &entry->scope),
				       function->declared))
			add_true_entries(entry, &query->found);
	}
	return NULL;
}

DEFINE_VEC(copy_list, struct function_copy *);

static bool copy_list__has(const struct copy_list *list, const struct function_copy *copy)
{
	vec_for_each(item, list) {
		if (*item == copy)
			return true;
	}
	return false;
}

static void add_copy_places(struct line_query *query, struct body *body, const struct flow *flow,
			    struct function_copy *copy)
{
	ARENA(scratch);
	struct line_walk walk = { &scratch, body, flow, copy, query->line };
	struct outline outline = outline_of(&query->listing->source, body, copy, query->line);

	line_walk__collect(&walk);
	line_walk__choose(&walk);
	line_walk__doubt(&walk, &outline);
	query->miscounts |= walk.miscounts;
	vec_for_each(occurrence, &walk.ours) {
		if (event_of(&walk, occurrence)->is_probed)
			add_place(query, copy, event_of(&walk, occurrence)->row);
	}
}

/* Whether another copy of the function has lost the line, but not those that depend on it. */
static bool is_lost_in_a_copy(const struct line_query *query, struct body *body,
			      const struct copy_list *copies)
{
	struct outline outline =
		outline_of(&query->listing->source, body, copies->items[0], query->line);

	/* Without markers, a line that is folded into a constant leaves nothing at all. */
	vec_for_each(copy, &body->copies) {
		if (!body->has_markers && !copy_list__has(copies, *copy) &&
		    source_line__equal((*copy)->declared, copies->items[0]->declared))
			return true;
	}
	vec_for_each(row, &body->rows) {
		if (outline.is_from_source && row->is_statement &&
		    row->line.number > query->line.number &&
		    row->line.number <= outline.last_dependent &&
		    source_line__equal(body__owner(body, row)->declared,
				       copies->items[0]->declared) &&
		    !copy_list__has(copies, row->owner) && !is_inlined_tail(&row->owner->die))
			return true;
	}
	return false;
}

static void add_body_places(struct line_query *query, struct body *body)
{
	VEC(const struct body_row *) first_rows = {};
	struct copy_list copies = {};
	struct error *error;
	struct flow flow;
	ARENA(scratch);

	vec_for_each(row, &body->rows) {
		if (!row->is_statement || !source_line__equal(row->line, query->line) ||
		    !listing__covers(query->listing, body__owner(body, row)) ||
		    (query->no_inlines && row->owner->caller) ||
		    copy_list__has(&copies, row->owner))
			continue;
		vec__push(&scratch, &copies, row->owner);
		vec__push(&scratch, &first_rows, row);
	}
	/* Code of the line in a copy that has lost its marker. */
	vec_for_each(row, &body->rows) {
		if (source_line__equal(row->line, query->line) && !query->no_inlines &&
		    listing__covers(query->listing, body__owner(body, row)) &&
		    !copy_list__has(&copies, row->owner))
			query->miscounts |= MISCOUNT_BYPASSED;
	}
	if (!copies.count)
		return;
	if (body->is_optimized && !query->no_inlines && is_lost_in_a_copy(query, body, &copies))
		query->miscounts |= MISCOUNT_BYPASSED;
	error = body__flow(body, &scratch, &flow);
	if (!error) {
		vec_for_each(copy, &copies)
			add_copy_places(query, body, &flow, *copy);
		return;
	}
	vec_for_each(row, &first_rows)
		add_place(query, (*row)->owner, *row);
	context__note(
		query->context,
		"Warning: The hits of %s may differ from its passes: only its first instruction is probed. %-s",
		describe_line(query), error->message);
	error__free(error);
}

static int compare_places(const void *a, const void *b)
{
	const struct probe_place *left = a, *right = b;

	return site__compare(left->site, right->site) ?: COMPARE(left->view, right->view);
}

static void warn_of_miscounts(const struct line_query *query)
{
	static const struct {
		enum miscount miscount;
		const char *reason;
	} reasons[] = {
		{ MISCOUNT_REPEATS, "a jump leads back to a probed instruction within the line" },
		{ MISCOUNT_SHARED,
		  "it has no code of its own, and other paths join where it would be" },
		{ MISCOUNT_UNROLLED,
		  "the compiler may have unrolled, vectorized or merged its copies" },
		{ MISCOUNT_BYPASSED, "the compiler has sent some paths around it" },
		{ MISCOUNT_HOISTED, "the compiler has moved it above a test" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(reasons); i++) {
		if (query->miscounts & reasons[i].miscount)
			context__note(query->context,
				      "Warning: The hits of %s may differ from its passes: %s.",
				      describe_line(query), reasons[i].reason);
	}
}

struct error *listing__find_places(const struct listing *listing, int number, bool no_inlines,
				   struct probe_places *places)
{
	struct line_query query = {
		listing, listing->target->context, { listing->file, number }, no_inlines
	};
	struct function_copy *opened = NULL;
	const struct probe_place *last = NULL;

	vec_for_each(body, &listing->bodies)
		opened = opened ?: function_opened(&query, *body);
	if (opened)
		TRY(add_entries(&query, opened));
	for (size_t i = 0; !opened && i < listing->bodies.count; i++)
		add_body_places(&query, listing->bodies.items[i]);
	vec__sort(&query.found, compare_places);
	vec_for_each(place, &query.found) {
		if (!last || !site__equal(last->site, place->site))
			vec__push(query.context->arena, places, *place);
		else if (!die__equal(&last->scope, &place->scope))
			query.miscounts |= MISCOUNT_UNROLLED;
		last = place;
	}
	if (query.found.count)
		warn_of_miscounts(&query);
	return NULL;
}

static struct error *not_found(const struct probe_point *point)
{
	STRBUF(text);

	probe_point__format(point, &text);
	return error__new(ENOENT, "Probe point '%s' not found.", strbuf__str(&text));
}

static struct error *find_lazy_places(const struct listings *listings,
				      const struct probe_point *point,
				      const struct finder_options *options,
				      struct probe_places *places)
{
	const struct listing *barren = NULL;
	size_t before = places->count;
	int barren_line = 0;

	vec_for_each(listing, listings) {
		TRY(listing__read_source(listing, NULL, options->source_root));
		for (int line = listing->first; line <= listing->last; line++) {
			if (!lazy_matches(point->lazy_pattern,
					  listing->source.lines.items[line - 1]))
				continue;
			if (listing__is_probeable(listing, line)) {
				TRY(listing__find_places(listing, line, options->no_inlines,
							 places));
			} else if (!barren) {
				barren = listing;
				barren_line = line;
			}
		}
	}
	if (places->count > before)
		return NULL;
	if (barren)
		return listing__suggest_lines(barren, barren_line, not_found(point));
	return error__append(
		not_found(point),
		"\n No line of %s matches '%s'. A pattern must match a whole line: try '*' at both ends.",
		listings->items->function ?: listings->items->source.path, point->lazy_pattern);
}

static struct error *find_numbered_places(const struct listings *listings, int line,
					  const struct finder_options *options,
					  struct probe_places *places)
{
	vec_for_each(listing, listings) {
		int number = listing->function_line + line;
		bool is_optimized = false;

		vec_for_each(body, &listing->bodies)
			is_optimized |= (*body)->is_optimized;
		if (is_optimized)
			error__ignore(source__read(listing->target, options->source_root,
						   listing->file, false, &listing->source));
		TRY(listing__find_places(listing, number, options->no_inlines, places));
	}
	return NULL;
}

struct error *find_line_places(struct target *target, const struct probe_point *point,
			       const struct finder_options *options, struct probe_places *places)
{
	struct listings listings = {};
	size_t before = places->count;
	int line;
	ARENA(scratch);

	expect_decoding(&scratch, target);
	TRY(find_listings(target, point->function, point->file, point->line, &listings));
	if (!listings.count)
		return NULL;
	if (point->lazy_pattern)
		return find_lazy_places(&listings, point, options, places);
	TRY(find_numbered_places(&listings, point->line, options, places));
	if (places->count > before)
		return NULL;
	line = listings.items->function_line + point->line;
	if (options->no_inlines && listing__is_probeable(listings.items, line))
		return error__append(
			not_found(point),
			"\n All of its code is inlined, which --no-inlines leaves out.");
	return listing__suggest_lines(listings.items, line, not_found(point));
}

struct error *explain_missing_source(struct error *error, struct target *target,
				     const struct probe_point *point)
{
	if (point->line || point->lazy_pattern)
		error = target__explain_no_debuginfo(target, error);
	return point->file ? suggest_source_files(target, point->file, error) : error;
}
