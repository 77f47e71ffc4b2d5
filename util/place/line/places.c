// SPDX-License-Identifier: GPL-2.0
#include "util/place/line/places.h"

#include <errno.h>

#include "util/base/pasted.h"
#include "util/base/string.h"
#include "util/code/instruction.h"

static void add_without_blanks(struct strbuf *squeezed, const char *text, bool has_escapes)
{
	for (; *text; text++) {
		bool is_escape = has_escapes && *text == '\\' && text[1];

		text += is_escape;
		if (strchr(BLANKS, *text))
			continue;
		if (pasted_blank_length(text)) {
			text += pasted_blank_length(text) - 1;
			continue;
		}
		if (is_escape)
			strbuf__add_char(squeezed, '\\');
		strbuf__add_char(squeezed, *text);
	}
}

/* Whether the glob @pattern matches all of @line, white space in either aside. */
static bool lazy_matches(const char *pattern, const char *line)
{
	STRBUF(squeezed_pattern);
	STRBUF(squeezed_line);

	add_without_blanks(&squeezed_pattern, pattern, true);
	add_without_blanks(&squeezed_line, line, false);
	return glob_matches(strbuf__str(&squeezed_pattern), strbuf__str(&squeezed_line));
}

static struct error *not_found(const struct probe_point *point)
{
	STRBUF(text);

	probe_point__format(point, &text);
	return error__new(ENOENT, "Probe point '%s' not found.", strbuf__str(&text));
}

/* What a pattern has matched so far. */
struct lazy_search {
	const struct probe_point *point;
	bool no_inlines;
	struct probe_places *places;
	size_t matches;
	struct strings barren; /* the matches that got no place, named as in a spec */
	const struct listing *first_barren;
	int first_barren_line;
};

static struct error *add_match(struct lazy_search *search, const struct listing *listing, int line)
{
	struct arena *arena = listing->target->context->arena;
	const char *name =
		arena__printf(arena, "%s:%d", listing->subject, line - listing->function_line);
	struct probe_places *places = search->places;
	size_t before = places->count;

	search->matches++;
	if (listing__is_probeable(listing, line))
		TRY(listing__find_places(listing, line, search->no_inlines, places));
	for (size_t i = before; i < places->count; i++)
		places->items[i].matched_line = name;
	if (places->count > before)
		return NULL;
	if (!search->barren.count) {
		search->first_barren = listing;
		search->first_barren_line = line;
	}
	vec__push(arena, &search->barren, name);
	return NULL;
}

/* "f:3, 8, 9 and g:2" */
static const char *list_lines(struct arena *arena, const struct strings *names)
{
	const char *last = "";
	STRBUF(text);

	for (size_t i = 0; i < names->count; i++) {
		const char *name = names->items[i];
		size_t subject = strrchr(name, ':') + 1 - name;

		if (i)
			strbuf__add(&text, i + 1 < names->count ? ", " : " and ");
		strbuf__add(&text, strncmp(name, last, subject) ? name : name + subject);
		last = name;
	}
	return arena__strdup(arena, strbuf__str(&text));
}

static struct error *tell_of_barren_lines(const struct lazy_search *search)
{
	struct context *context = search->first_barren->target->context;
	const char *lines = list_lines(context->arena, &search->barren);
	const char *code = search->no_inlines ? "code outside inlined copies" : "code";
	const char *pattern = search->point->lazy_pattern;
	size_t count = search->barren.count;
	struct error *error;

	if (count < search->matches) {
		context__warn(context,
			      "%zu of the %zu lines that match '%s' %s no %s, and so no probe: %s.",
			      count, search->matches, pattern, count == 1 ? "has" : "have", code,
			      lines);
		return NULL;
	}
	if (count == 1)
		error = error__new(ENOENT, "The line that matches '%s' has no %s: %s.", pattern,
				   code, lines);
	else
		error = error__new(ENOENT, "The %zu lines that match '%s' have no %s: %s.", count,
				   pattern, code, lines);
	if (listing__is_probeable(search->first_barren, search->first_barren_line))
		return error;
	return listing__suggest_lines(search->first_barren, search->first_barren_line, error);
}

static struct error *find_lazy_places(const struct listings *listings,
				      const struct probe_point *point,
				      const struct finder_options *options,
				      struct probe_places *places)
{
	struct lazy_search search = { point, options->no_inlines, places };

	vec_for_each(listing, listings) {
		TRY(listing__read_source(listing, NULL));
		if (listing__match_source(listing) == SOURCE_DIFFERS)
			return error__hint(
				error__new(
					ESTALE,
					"%s is not the source that %s was built from, so a pattern would find the wrong line.",
					listing->source.path, listing->target->name),
				"Give -s the source of that build, or name the line by its number.");
		for (int line = listing->first; line <= listing->last; line++) {
			if (lazy_matches(point->lazy_pattern,
					 listing->source.lines.items[line - 1]))
				TRY(add_match(&search, listing, line));
		}
	}
	if (search.matches)
		return search.barren.count ? tell_of_barren_lines(&search) : NULL;
	return error__hint(
		not_found(point),
		"No line of %s matches '%s'. A pattern must match a whole line: try '*' at both ends.",
		listings->items->function ?: listings->items->source.path, point->lazy_pattern);
}

static struct error *find_every_line(const struct listings *listings,
				     const struct probe_point *point, bool no_inlines,
				     struct probe_places *places)
{
	struct lazy_search search = { point, no_inlines, places };

	vec_for_each(listing, listings) {
		vec_for_each(line, &listing->probeable)
			TRY(add_match(&search, listing, *line));
	}
	return NULL;
}

struct error *find_line_places(struct target *target, const struct probe_point *point,
			       const struct finder_options *options, struct probe_places *places)
{
	struct listings listings = {};
	size_t before = places->count;
	int line;

	TRY(find_listings(target, point->function, point->file, point->line, &listings));
	if (!listings.count)
		return NULL;
	vec_for_each(listing, &listings)
		listing->sources = target__sources(target);
	if (point->is_every_line)
		return find_every_line(&listings, point, options->no_inlines, places);
	if (point->lazy_pattern)
		return find_lazy_places(&listings, point, options, places);
	vec_for_each(listing, &listings)
		TRY(listing__find_places(listing, listing->function_line + point->line,
					 options->no_inlines, places));
	if (places->count > before)
		return NULL;
	line = listings.items->function_line + point->line;
	if (options->no_inlines && listing__is_probeable(listings.items, line))
		return error__hint(not_found(point),
				   "All of its code is inlined, which --no-inlines leaves out.");
	return listing__suggest_lines(listings.items, line, not_found(point));
}

struct error *explain_missing_source(struct error *error, struct target *target,
				     const struct probe_point *point)
{
	if (point->line || point->lazy_pattern)
		error = target__explain_no_debuginfo(target, error);
	return point->file ? suggest_source_files(target, point->file, error) : error;
}
