// SPDX-License-Identifier: GPL-2.0
#include "util/value/nearby.h"

#include "util/place/line/places.h"

#define MAX_SUGGESTED 3
#define MAX_TRIED 64

static bool can_read(const struct probe_place *place, const struct probe_argument *argument)
{
	struct reading reading;
	struct reader reader;

	return !error__ignore(reader__open(&reader, place, false, false)) &&
	       !error__ignore(reader__try(reader, argument, &reading)) && !reading.reason;
}

/* Tries the line as the user would, without the warnings that it may bring. */
static bool has_value(const struct listing *listing, int line,
		      const struct probe_argument *argument)
{
	struct context *context = listing->target->context;
	size_t notes = context->notes.count;
	struct probe_places places = {};
	bool is_found = !error__ignore(listing__find_places(listing, line, false, &places));

	context__forget_notes(context, notes);
	vec_for_each(place, &places)
		is_found = is_found && can_read(place, argument);
	return is_found && places.count;
}

/* Works outwards from @here. */
static void search_listing(struct reader *reader, const struct listing *listing, int here,
			   const struct probe_argument *argument, struct strings *lines)
{
	struct arena *arena = reader->arena;
	const int *numbers = listing->probeable.items;
	size_t count = listing->probeable.count, after = 0, before;

	while (after < count && numbers[after] <= here)
		after++;
	before = after;
	for (int tried = 0;
	     tried < MAX_TRIED && lines->count < MAX_SUGGESTED && after - before < count; tried++) {
		bool goes_on = !before || (after < count &&
					   numbers[after] - here < here - numbers[before - 1]);
		int line = goes_on ? numbers[after++] : numbers[--before];

		if (line >= listing->function_line && line != reader->place.line &&
		    has_value(listing, line, argument))
			vec__push(arena, lines,
				  arena__printf(arena, "%s:%d", listing->function,
						line - listing->function_line));
	}
}

void find_lines_with_value(struct reader *reader, const struct probe_argument *argument,
			   struct strings *lines)
{
	struct probe_place *place = &reader->place;
	struct source_line declared, here = { NULL, place->line };
	struct listings listings = {};
	const char *name;

	if (!place->scope.addr || !argument->variable)
		return;
	name = dwarf_diename(&place->scope);
	declared = declared_line(reader->place.target, &place->scope);
	if (!name || !declared.file ||
	    error__ignore(
		    find_listings(place->target, literal_name(name), declared.file, 0, &listings)))
		return;
	if (!here.number &&
	    (reader->frame.opens_scope || !line_at(&place->scope, place->pc, &here)))
		here.number = declared.number;
	vec_for_each(listing, &listings) {
		if (listing->function_line == declared.number)
			search_listing(reader, listing, here.number, argument, lines);
	}
}
