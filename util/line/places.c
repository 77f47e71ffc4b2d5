// SPDX-License-Identifier: GPL-2.0
#include "util/line/places.h"

#include <errno.h>

#include "util/base/string.h"
#include "util/code/instruction.h"

static void add_without_blanks(struct strbuf *squeezed, const char *text, bool has_escapes)
{
	for (; *text; text++) {
		bool is_escape = has_escapes && *text == '\\' && text[1];

		text += is_escape;
		if (strchr(BLANKS, *text))
			continue;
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

static struct error *find_lazy_places(const struct listings *listings,
				      const struct probe_point *point,
				      const struct finder_options *options,
				      struct probe_places *places)
{
	const struct listing *barren = NULL;
	size_t before = places->count;
	int barren_line = 0;

	vec_for_each(listing, listings) {
		TRY(listing__read_source(listing, NULL));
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

struct error *find_line_places(struct target *target, const struct probe_point *point,
			       const struct finder_options *options, struct probe_places *places)
{
	struct sources sources = { target };
	struct listings listings = {};
	size_t before = places->count;
	int line;
	ARENA(scratch);

	expect_decoding(&scratch, target);
	TRY(find_listings(target, point->function, point->file, point->line, &listings));
	if (!listings.count)
		return NULL;
	vec_for_each(listing, &listings)
		listing->sources = &sources;
	if (point->lazy_pattern)
		return find_lazy_places(&listings, point, options, places);
	vec_for_each(listing, &listings)
		TRY(listing__find_places(listing, listing->function_line + point->line,
					 options->no_inlines, places));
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
