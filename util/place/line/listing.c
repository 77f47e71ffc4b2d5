// SPDX-License-Identifier: GPL-2.0
#include "util/place/line/listing.h"

#include <errno.h>

#include "util/base/string.h"
#include "util/base/suggest.h"
#include "util/dwarf/die.h"
#include "util/place/function/missing.h"
#include "util/source/tokens.h"

bool listing__covers(const struct listing *listing, const struct function_copy *copy)
{
	return !listing->function ||
	       source_line__equal(copy->declared,
				  (struct source_line){ listing->file, listing->function_line });
}

static int compare_numbers(const void *a, const void *b)
{
	return COMPARE(*(const int *)a, *(const int *)b);
}

bool listing__is_probeable(const struct listing *listing, int line)
{
	return listing->probeable.count &&
	       bsearch(&line, listing->probeable.items, listing->probeable.count, sizeof(line),
		       compare_numbers);
}

static void listing__add_lines(struct listing *listing, struct body *body)
{
	struct arena *arena = listing->target->context->arena;

	vec_for_each(copy, &body->copies) {
		if (streq_or_null((*copy)->declared.file, listing->file) &&
		    die__has_code(&(*copy)->die) && listing__covers(listing, *copy))
			vec__push(arena, &listing->probeable, (*copy)->declared.number);
	}
	/* The opening brace is the entry once more, so as in perf it gets no number of its own. */
	vec_for_each(row, &body->rows) {
		if (row->is_statement && row->line.number >= listing->function_line &&
		    !source_line__equal(row->line, body->opening) &&
		    streq(row->line.file, listing->file) &&
		    (!listing->function || listing__covers(listing, body__owner(body, row))))
			vec__push(arena, &listing->probeable, row->line.number);
	}
}

void listing__find_lines(struct listing *listing)
{
	size_t kept = 0;

	vec_for_each(body, &listing->bodies)
		listing__add_lines(listing, *body);
	vec__sort(&listing->probeable, compare_numbers);
	vec_for_each(line, &listing->probeable) {
		if (!kept || listing->probeable.items[kept - 1] != *line)
			listing->probeable.items[kept++] = *line;
	}
	listing->probeable.count = kept;
}

enum source_match listing__match_source(const struct listing *listing)
{
	enum source_match match = SOURCE_MATCHES;

	vec_for_each(body, &listing->bodies) {
		vec_for_each(copy, &(*body)->copies) {
			enum source_match found;

			if (!streq_or_null((*copy)->declared.file, listing->file) ||
			    !listing__covers(listing, *copy))
				continue;
			found = source__match(&listing->source, &(*copy)->die);
			match = found > match ? found : match;
			if (listing->function)
				return match;
		}
	}
	return match;
}

struct error *listing__read_source(struct listing *listing, const struct line_range *range)
{
	int last_code = listing->probeable.items[listing->probeable.count - 1];
	s64 first = listing->function_line, last;

	TRY(source__read(listing->target, listing->file, true, &listing->source));
	if ((size_t)last_code > listing->source.lines.count)
		return error__hint(
			error__new(ERANGE, "Source file is shorter than expected."),
			"%s has %zu lines, but there is code of line %d. Give -s the source that %s was built from.",
			listing->source.path, listing->source.lines.count, last_code,
			listing->target->name);
	last = listing->function ?
		       source__function_end(&listing->source, listing->function_line, last_code) :
		       (s64)listing->source.lines.count;
	if (range && first + range->last < last)
		last = first + range->last;
	first += range ? range->first : 0;
	listing->first = (int)(first > last ? last + 1 : first) ?: 1;
	listing->last = (int)last;
	return NULL;
}

struct error *listing__suggest_lines(const struct listing *listing, int line, struct error *error)
{
	const char *subject = listing->subject;
	int before = 0, after = 0, base = listing->function_line;

	vec_for_each(number, &listing->probeable) {
		before = *number < line ? *number : before;
		after = *number > line && !after ? *number : after;
	}
	error__hint(error, "Line %d of %s has no code to probe. The nearest %s ", line,
		    listing->file, before && after ? "lines that do are" : "line that does is");
	if (before)
		error__append(error, "%s:%d%s", subject, before - base, after ? " and " : "");
	if (after)
		error__append(error, "%s:%d", subject, after - base);
	return error__append(error, ".");
}

static bool has_probeable_line(const struct listing *listing)
{
	vec_for_each(line, &listing->probeable) {
		if (listing->first <= *line && *line <= listing->last)
			return true;
	}
	return false;
}

struct error *narrow_listings(struct target *target, const struct listings *found,
			      const struct line_range *range, struct listings *listings)
{
	struct error *error;

	vec_for_each(listing, found) {
		TRY(listing__read_source(listing, range));
		if (has_probeable_line(listing))
			vec__push(target->context->arena, listings, *listing);
	}
	if (listings->count)
		return NULL;
	error = error__new(ENOENT, "Specified source line is not found.");
	if (found->count)
		return listing__suggest_lines(
			found->items, found->items->function_line + (range->first ?: 1), error);
	error = target__explain_no_debuginfo(target, error);
	if (range->file)
		error = suggest_source_files(target, range->file, error);
	return explain_missing_function(error, target, &(struct probe_point){ range->function });
}

/* The last @count components of @path. */
static const char *path_tail(const char *path, size_t count)
{
	const char *tail = path + strlen(path);

	while (tail > path && (tail[-1] != '/' || --count))
		tail--;
	return tail;
}

struct error *suggest_source_files(struct target *target, const char *file, struct error *error)
{
	const char *typed = source_path_tail(target->context->arena, file);
	struct suggestions suggestions = suggestions_for(typed);
	struct debuginfo *debuginfo;
	size_t components = 1, count;
	Dwarf_CU *cu = NULL;
	Dwarf_Files *files;
	Dwarf_Die unit;

	if (error__ignore(target__debuginfo(target, &debuginfo)) || !debuginfo)
		return error;
	for (const char *c = typed; *c; c++)
		components += *c == '/';
	while (!dwarf_get_units(debuginfo->dwarf, cu, &cu, NULL, NULL, &unit, NULL)) {
		if (dwarf_getsrcfiles(&unit, &files, &count))
			continue;
		while (count--) {
			const char *name = dwarf_filesrc(files, count, NULL, NULL) ?: "";

			if (path_tail_matches(name, typed))
				return error;
			suggestions__consider(&suggestions, path_tail(name, components));
		}
	}
	error__hint(error, "No source file of %s is called %s.", target->name, file);
	return error__suggest(error, &suggestions);
}
