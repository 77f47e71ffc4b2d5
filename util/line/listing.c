// SPDX-License-Identifier: GPL-2.0
#include "util/line/listing.h"

#include <errno.h>

#include "util/base/string.h"
#include "util/base/suggest.h"
#include "util/dwarf/die.h"
#include "util/dwarf/scope.h"
#include "util/dwarf/search.h"
#include "util/function/listing.h"
#include "util/function/missing.h"
#include "util/function/lookup.h"

struct listing_search {
	struct arena *arena;
	struct target *target;
	const char *file;
	int wanted_line;
	int neighbours[2]; /* the nearest lines with code before and after it, so far */
	bool wants_neighbours;
	bool has_statement; /* on the wanted line */
	struct listings found;
	struct strmap indexes;	   /* into @found, plus 1, by "FILE:LINE" */
	struct strmap bodies;	   /* by the position of the DIE */
	VEC(u64) wanted_addresses; /* of the current unit's rows that have a wanted number */
};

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

static void listing__finish(struct listing *listing)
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

/* Takes @body into the listing of a function, or with @start's number 0 into that of a file. */
static void add_body(struct listing_search *search, struct source_line start, const char *function,
		     struct body *body)
{
	const char *key = arena__printf(search->arena, "%s:%d", start.file, start.number);
	const size_t *index = strmap__get(&search->indexes, key);
	struct listing *listing;

	if (!index) {
		size_t *new_index = arena__new(search->arena, size_t);

		*new_index = search->found.count;
		index = new_index;
		strmap__set(search->arena, &search->indexes, key, index);
		vec__push(search->arena, &search->found,
			  (struct listing){ search->target, start.file, function,
					    function ?: search->file, start.number });
	}
	listing = &search->found.items[*index];
	key = arena__printf(search->arena, "%zu %p", *index, body->copies.items[0]->die.addr);
	if (!strmap__get(&search->indexes, key))
		vec__push(search->arena, &listing->bodies, body);
	strmap__set(search->arena, &search->indexes, key, index);
}

static struct body *body_around(struct listing_search *search, Dwarf_Die *function)
{
	Dwarf_Die *subprogram = function;
	struct dies scopes = {};
	struct body *body;
	const char *key;
	ARENA(scratch);

	if (dwarf_tag(function) != DW_TAG_subprogram)
		scopes_around(&scratch, function, &scopes);
	vec_for_each(scope, &scopes)
		subprogram = dwarf_tag(scope) == DW_TAG_subprogram ? scope : subprogram;
	key = arena__printf(search->arena, "%p", subprogram->addr);
	body = strmap__get(&search->bodies, key) ?:
		       body__open(search->arena, search->target, subprogram);
	strmap__set(search->arena, &search->bodies, key, body);
	return body;
}

static struct error *search_function(struct listing_search *search, struct name_pattern name)
{
	struct dies functions = {};

	TRY(lookup_function_dies(search->target, name, &functions));
	vec_for_each(function, &functions) {
		struct source_line start = declared_line(search->target, function);
		struct body *body;

		if (!start.file && !name.is_glob)
			context__note(
				search->target->context,
				"Warning: The debug info does not say where %s starts. Name its lines as FILE:LINE.",
				name.text);
		if (!start.file || (search->file && !path_tail_matches(start.file, search->file)))
			continue;
		body = body_around(search, function);
		if (body)
			add_body(search, start,
				 shown_die_name(search->target, function) ?: name.text, body);
	}
	return NULL;
}

static bool is_wanted_number(const struct listing_search *search, int number)
{
	return !search->wanted_line || number == search->wanted_line ||
	       (search->wants_neighbours &&
		(number == search->neighbours[0] || number == search->neighbours[1]));
}

static bool is_wanted(const struct listing_search *search, struct source_line line)
{
	return line.number && is_wanted_number(search, line.number) && line.file &&
	       path_tail_matches(line.file, search->file);
}

/* The files in which @body has a line that is wanted. */
static void wanted_files(const struct listing_search *search, struct body *body,
			 struct strings *files)
{
	vec_for_each(copy, &body->copies) {
		if (is_wanted(search, (*copy)->declared) &&
		    !strings__contains(files, (*copy)->declared.file))
			vec__push(body->arena, files, (*copy)->declared.file);
	}
	vec_for_each(row, &body->rows) {
		if (is_wanted(search, row->line) && !strings__contains(files, row->line.file))
			vec__push(body->arena, files, row->line.file);
	}
}

/* Most functions of a unit have nothing of a header, so each is first read into scratch memory. */
static void search_subprogram(struct listing_search *search, Dwarf_Die *subprogram)
{
	struct strings files = {};
	struct body *body;
	ARENA(scratch);

	body = body__open(&scratch, search->target, subprogram);
	if (body)
		wanted_files(search, body, &files);
	if (files.count)
		body = body__open(search->arena, search->target, subprogram);
	vec_for_each(file, &files)
		add_body(search, (struct source_line){ arena__strdup(search->arena, *file) }, NULL,
			 body);
}

static bool dies_name_wanted_number(const struct listing_search *search, Dwarf_Die *die, int depth)
{
	u64 declared = 0, called = 0;

	die__number(die, DW_AT_decl_line, &declared);
	die__number(die, DW_AT_call_line, &called);
	if ((declared && is_wanted_number(search, (int)declared)) ||
	    (called && is_wanted_number(search, (int)called)))
		return true;
	die_for_each_child(child, die) {
		int tag = dwarf_tag(&child);

		if ((tag == DW_TAG_lexical_block || tag == DW_TAG_inlined_subroutine) &&
		    depth < MAX_DIE_DEPTH && dies_name_wanted_number(search, &child, depth + 1))
			return true;
	}
	return false;
}

/* Quicker than reading its body, whose lines all come from these rows and DIEs. */
static bool may_have_wanted_line(const struct listing_search *search, Dwarf_Die *subprogram)
{
	if (!search->wanted_line)
		return true;
	vec_for_each(address, &search->wanted_addresses) {
		if (dwarf_haspc(subprogram, *address))
			return true;
	}
	return dies_name_wanted_number(search, subprogram, 0);
}

static void search_unit(struct listing_search *search, Dwarf_Die *unit)
{
	struct dies subprograms = {};
	ARENA(scratch);

	debuginfo__subprograms_in(search->target->debuginfo, unit, &scratch, &subprograms);
	vec_for_each(subprogram, &subprograms) {
		if (may_have_wanted_line(search, subprogram))
			search_subprogram(search, subprogram);
	}
}

static void note_neighbour(struct listing_search *search, int number)
{
	int *neighbours = search->neighbours;

	if (number < search->wanted_line && number > neighbours[0])
		neighbours[0] = number;
	if (number > search->wanted_line && (number < neighbours[1] || !neighbours[1]))
		neighbours[1] = number;
}

/* A unit's line table is quicker to read than its DIEs. */
static bool has_wanted_row(struct listing_search *search, Dwarf_Die *unit)
{
	bool found = false, is_our_file = false;
	const char *file = NULL, *our_file = NULL;
	struct line_table table;
	ARENA(scratch);

	search->wanted_addresses.count = 0;
	if (!line_table__open(&table, unit))
		return false;
	for (size_t i = 0; i < table.count; i++) {
		struct line_row row = line_table__row(&table, i);

		if (search->wanted_line && is_wanted_number(search, row.line.number))
			vec__push(search->arena, &search->wanted_addresses, row.address);
		if (row.is_end || !row.line.file)
			continue;
		if (row.line.file != file)
			is_our_file =
				row.line.file == our_file ||
				(streq(path_basename(row.line.file), path_basename(search->file)) &&
				 path_tail_matches(source_path(&scratch, unit, row.line.file),
						   search->file));
		file = row.line.file;
		if (is_our_file) {
			our_file = file;
			found |= is_wanted_number(search, row.line.number);
			search->has_statement |=
				row.is_statement && row.line.number == search->wanted_line;
			if (row.is_statement)
				note_neighbour(search, row.line.number);
		}
	}
	return found;
}

static void search_units(struct listing_search *search, const struct dies *units)
{
	vec_for_each(unit, units) {
		/* gcc gives a row also to a line that only calls an inlined function. */
		if (has_wanted_row(search, unit) || !starts_with(unit_producer(unit), "GNU "))
			search_unit(search, unit);
	}
}

static struct error *search_file(struct listing_search *search, struct debuginfo *debuginfo)
{
	struct dies units = {};

	/* A unit's own spelling of the folders may have ".." in it. */
	TRY(debuginfo__find_units_with_file(debuginfo, path_basename(search->file), &units));
	search_units(search, &units);
	/* A line without a row may still declare a function, whose code is then on a neighbour. */
	search->wants_neighbours = search->wanted_line && !search->has_statement;
	if (search->wants_neighbours)
		search_units(search, &units);
	return NULL;
}

static int compare_listings(const void *a, const void *b)
{
	const struct listing *left = a, *right = b;

	return strcmp(left->file, right->file) ?:
						 COMPARE(left->function_line, right->function_line);
}

struct error *find_listings(struct target *target, struct name_pattern function, const char *file,
			    int wanted_line, struct listings *listings)
{
	struct arena *arena = target->context->arena;
	struct listing_search search = { arena, target, file ? source_path_tail(arena, file) : NULL,
					 wanted_line };
	struct debuginfo *debuginfo;

	TRY(target__debuginfo(target, &debuginfo));
	if (!debuginfo)
		return NULL;
	if (function.text)
		TRY(search_function(&search, function));
	else if (file)
		TRY(search_file(&search, debuginfo));
	/* Go's "main.work" reads like the name of a file. */
	if (!function.text && file && !search.found.count) {
		search.file = NULL;
		TRY(search_function(&search, literal_name(file)));
	}
	vec__sort(&search.found, compare_listings);
	vec_for_each(listing, &search.found) {
		listing__finish(listing);
		if (listing->probeable.count)
			vec__push(arena, listings, *listing);
	}
	return NULL;
}

struct error *listing__read_source(struct listing *listing, const struct line_range *range,
				   const char *source_root)
{
	int last_code = listing->probeable.items[listing->probeable.count - 1];
	s64 first = listing->function_line, last;

	TRY(source__read(listing->target, source_root, listing->file, true, &listing->source));
	if ((size_t)last_code > listing->source.lines.count)
		return error__new(
			ERANGE,
			"Source file is shorter than expected.\n %s has %zu lines, but there is code of line %d. Give -s the source that %s was built from.",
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
	error__append(error, "\n Line %d of %s has no code to probe. The nearest %s ", line,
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
			      const struct line_range *range, const char *source_root,
			      struct listings *listings)
{
	struct error *error;

	vec_for_each(listing, found) {
		TRY(listing__read_source(listing, range, source_root));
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
	error__append(error, "\n No source file of %s is called %s.", target->name, file);
	return error__suggest(error, &suggestions);
}
