// SPDX-License-Identifier: GPL-2.0
/* Finds the real functions that have code of a source function or file. */
#include "util/base/string.h"
#include "util/dwarf/compiler.h"
#include "util/dwarf/die.h"
#include "util/dwarf/scope.h"
#include "util/dwarf/search.h"
#include "util/place/function/lookup.h"
#include "util/place/line/listing.h"
#include "util/place/shown-name.h"

struct listing_search {
	struct arena *arena;
	struct target *target;
	const char *file;
	int wanted_line;
	int neighbours[2]; /* the nearest lines with code before and after it, so far */
	bool wants_neighbours;
	bool has_statement; /* on the wanted line */
	struct listings found;
	struct strmap indexes;	   /* into @found, by "FILE:LINE" */
	struct strmap bodies;	   /* by the position of the DIE */
	VEC(u64) wanted_addresses; /* of the current unit's wanted rows */
};

/* Adds @body to the listing of the function at @start, or of the whole file if its number is 0. */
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
	key = arena__printf(search->arena, "%zu %p %llx", *index, body->copies.items[0]->die.addr,
			    body->copies.items[0]->entry);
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

static void warn_of_unknown_start(const struct listing_search *search, const char *function)
{
	context__warn(search->target->context,
		      "The debug info does not say where %s starts. Name its lines as FILE:LINE.",
		      function);
}

static struct error *search_function(struct listing_search *search, struct name_pattern name)
{
	struct dies functions = {};

	TRY(lookup_function_dies(search->target, name, &functions));
	if (!functions.count && !name.is_glob && is_bare_function(search->target, name))
		warn_of_unknown_start(search, name.text);
	vec_for_each(function, &functions) {
		struct source_line start = declared_line(search->target, function);
		struct body *body;

		if (!start.file && !name.is_glob)
			warn_of_unknown_start(search, name.text);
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

static void add_to_files(struct listing_search *search, const struct strings *files,
			 struct body *body)
{
	vec_for_each(file, files)
		add_body(search, (struct source_line){ arena__strdup(search->arena, *file) }, NULL,
			 body);
}

/* Few of a unit's functions have code from a given header, so each is first read into scratch. */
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
	add_to_files(search, &files, body);
}

/* Returns where the search may go on: past the function, if there is one at @address. */
static u64 search_bare_function(struct listing_search *search, Dwarf_Die *unit, u64 address)
{
	struct bare_function function;
	struct strings files = {};
	struct body *body;
	ARENA(scratch);

	if (!bare_function__find(&function, &scratch, search->target, unit, address))
		return address;
	body = body__open_bare(search->arena, search->target, &function);
	if (body)
		wanted_files(search, body, &files);
	add_to_files(search, &files, body);
	vec_for_each(range, &function.ranges) {
		if (address < range->end)
			return range->end;
	}
	return address;
}

static void search_bare_functions(struct listing_search *search, Dwarf_Die *unit)
{
	u64 next = 0;

	vec_for_each(address, &search->wanted_addresses) {
		if (*address >= next)
			next = search_bare_function(search, unit, *address);
	}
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

/* A quick test that saves reading the body. All of a body's lines come from these rows and DIEs. */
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
	if (may_have_bare_functions(unit))
		search_bare_functions(search, unit);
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
	bool is_our_file = false;
	const char *file = NULL, *our_file = NULL;
	struct line_table table;
	ARENA(scratch);

	search->wanted_addresses.count = 0;
	if (!line_table__open(&table, unit))
		return false;
	for (size_t i = 0; i < table.count; i++) {
		struct line_row row = line_table__row(&table, i);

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
			if (is_wanted_number(search, row.line.number))
				vec__push(search->arena, &search->wanted_addresses, row.address);
			search->has_statement |=
				row.is_statement && row.line.number == search->wanted_line;
			if (row.is_statement)
				note_neighbour(search, row.line.number);
		}
	}
	return search->wanted_addresses.count;
}

static void search_units(struct listing_search *search, const struct dies *units)
{
	vec_for_each(unit, units) {
		/* gcc gives a row also to a line that only calls an inlined function. */
		if (has_wanted_row(search, unit) || !is_from_gcc(unit))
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
		listing__find_lines(listing);
		if (listing->probeable.count)
			vec__push(arena, listings, *listing);
	}
	return NULL;
}
