// SPDX-License-Identifier: GPL-2.0
/* An index only says where to look. What is found there always comes from the units themselves. */
#include "util/dwarf/search.h"

#include <errno.h>

#include "util/base/idmap.h"
#include "util/base/string.h"
#include "util/dwarf/die.h"
#include "util/dwarf/unit-files.h"
#include "util/dwarf/unit-index.h"
#include "util/dwarf/unit-lines.h"
#include "util/dwarf/unit-search.h"
#include "util/index/answer.h"

/* Enough for each attribute that DWARF has, once. */
#define MAX_ABBREVIATION_SIZE 1024

struct subprogram_range {
	u64 start;
	u64 end;
	u64 reach; /* the highest end of this range and those before it */
	Dwarf_Off offset;
};

/* What has been learnt of one unit. */
struct unit_code {
	Dwarf *dwarf;
	struct scanned_functions functions;
	bool is_scanned; /* else libdw has read it */
	bool is_damaged; /* then some functions are missing */
	bool has_ranges;
	VEC(struct subprogram_range) ranges; /* by start */
};

/* The offsets of DIEs, as they are saved. */
struct found_function {
	u64 unit, lone_root;
	u64 offset, last_subprogram;
};

DEFINE_VEC(found_functions, struct found_function);

struct dwarf_search {
	struct units units;
	struct unit_search functions;
	struct index *files;
	struct unit_code **code; /* by unit */
	struct idmap found;	 /* by the address of the DIE */
};

static void release_search(void *search)
{
	idmap__release(&((struct dwarf_search *)search)->found, NULL);
}

static struct error *open_search(struct debuginfo *debuginfo)
{
	struct dwarf_search *search;

	if (debuginfo->search)
		return NULL;
	search = arena__new(debuginfo->arena, struct dwarf_search);
	TRY(units__open(&search->units, debuginfo));
	search->code = arena__alloc(debuginfo->arena, search->units.file.unit_count,
				    sizeof(*search->code));
	search->functions.units = &search->units;
	arena__on_release(debuginfo->arena, release_search, search);
	debuginfo->search = search;
	return NULL;
}

/* An answer from some of the units would silently lack the others. */
static struct error *open_whole(struct debuginfo *debuginfo)
{
	TRY(open_search(debuginfo));
	if (debuginfo->search->units.is_damaged)
		return error__new(
			EBADMSG, "The DWARF of %s is damaged: the header of unit %zu is not valid.",
			debuginfo->file->path, debuginfo->search->units.file.unit_count + 1);
	return NULL;
}

static struct error *open_files(struct debuginfo *debuginfo, struct index **index)
{
	TRY(open_whole(debuginfo));
	if (!debuginfo->search->files)
		debuginfo->search->files = units__index_files(&debuginfo->search->units);
	*index = debuginfo->search->files;
	return NULL;
}

/* False if it has stopped short at damage. */
static bool walk_functions(struct arena *arena, Dwarf_Die *parent, int depth,
			   struct scanned_functions *found)
{
	struct die_children children = die__children(parent);

	for (Dwarf_Die *child = &children.child; !children.status;
	     die_children__advance(&children)) {
		if (die__is_function(child) && die__has_code(child))
			vec__push(arena, found,
				  (struct scanned_function){
					  dwarf_diename(child), dwarf_dieoffset(child),
					  dwarf_tag(child) == DW_TAG_inlined_subroutine });
		if (depth == MAX_DIE_DEPTH || !walk_functions(arena, child, depth + 1, found))
			return false;
	}
	return children.status > 0;
}

/* An attribute may take no bytes in a DIE, and libdw still looks at each. */
static bool has_huge_abbreviation(Dwarf_Die *unit)
{
	Dwarf_Abbrev *abbreviation;
	size_t length;

	for (Dwarf_Off offset = 0; (abbreviation = dwarf_getabbrev(unit, offset, &length)) &&
				   abbreviation != DWARF_END_ABBREV;
	     offset += length) {
		if (length > MAX_ABBREVIATION_SIZE)
			return true;
	}
	return false;
}

static bool walk_unit(struct arena *arena, Dwarf_Die *unit, struct scanned_functions *found)
{
	return !has_huge_abbreviation(unit) && walk_functions(arena, unit, 0, found);
}

static void warn_of_unreadable_unit(struct debuginfo *debuginfo)
{
	context__qualify(debuginfo->context, NULL,
			 "Part of the DWARF of %s cannot be read, so inlined calls may be missed.",
			 debuginfo->file->path);
}

/* Does nothing if the scanner cannot read the unit. */
static void scan_unit(void *shared, struct scanner *scanner, struct arena *arena,
		      size_t worker __maybe_unused, u32 number)
{
	struct dwarf_search *search = shared;
	struct scanned_functions scanned;
	struct unit_code *code;

	if (!scanner__functions(scanner, search->units.file.unit_offsets[number], &scanned))
		return;
	units__study(&search->units, scanner, number);
	code = search->code[number] = arena__new(arena, struct unit_code);
	code->is_scanned = true;
	code->functions.count = scanned.count;
	if (scanned.count)
		code->functions.items =
			memcpy(arena__alloc(arena, scanned.count, sizeof(*scanned.items)),
			       scanned.items, scanned.count * sizeof(*scanned.items));
}

/* Scans units on threads, ahead of code_of(). Opening a module's unit relocates it. */
static void scan_together(struct debuginfo *debuginfo, const struct numbers *numbers)
{
	struct dwarf_search *search = debuginfo->search;
	struct numbers wanted = {};
	Dwarf_Die unit;
	ARENA(scratch);

	vec_for_each(number, numbers) {
		if (*number < search->units.file.unit_count && !search->code[*number] &&
		    (!debuginfo->relocator || units__die(&search->units, *number, &unit)))
			vec__push(&scratch, &wanted, *number);
	}
	numbers__sort_unique(&wanted);
	if (wanted.count >= MANY_UNITS)
		units__scan(&search->units, debuginfo->arena,
			    (struct unit_scan){ scan_unit, search, &wanted });
}

/* NULL if the unit cannot be read. */
static struct unit_code *code_of(struct debuginfo *debuginfo, u32 number)
{
	struct dwarf_search *search = debuginfo->search;
	struct unit_code *code;
	Dwarf_Die unit;

	if (!units__die(&search->units, number, &unit))
		return NULL;
	if (!search->code[number])
		scan_unit(search, search->units.scanner, debuginfo->arena, 0, number);
	code = search->code[number];
	if (!code) {
		code = search->code[number] = arena__new(debuginfo->arena, struct unit_code);
		code->is_damaged = !walk_unit(debuginfo->arena, &unit, &code->functions);
	}
	code->dwarf = dwarf_cu_getdwarf(unit.cu);
	return code;
}

static struct error *check_unit(struct debuginfo *debuginfo, const struct unit_code *code,
				u32 number)
{
	if (!code)
		warn_of_unreadable_unit(debuginfo);
	if (!code || !code->is_damaged)
		return NULL;
	return error__new(EBADMSG, "The DWARF of %s is damaged: unit %u cannot be read to its end.",
			  debuginfo->file->path, number + 1);
}

struct unit_choice {
	struct units *units;
	const bool *is_chosen;
};

const struct unit_choice *debuginfo__units_about(struct debuginfo *debuginfo, const char *path)
{
	struct unit_choice *choice = arena__new(debuginfo->arena, struct unit_choice);

	if (error__ignore(open_whole(debuginfo)))
		return NULL;
	choice->units = &debuginfo->search->units;
	choice->is_chosen = units__about_file(choice->units, debuginfo->arena, path);
	return choice;
}

static bool unit_choice__lacks(const struct unit_choice *choice, u32 number)
{
	return choice && number < choice->units->file.unit_count && !choice->is_chosen[number];
}

bool unit_choice__leaves_out(const struct unit_choice *choice, struct image_addr pc)
{
	u32 number;

	return choice && units__number_at(choice->units, pc, &number) &&
	       unit_choice__lacks(choice, number);
}

struct error *debuginfo__find_functions(struct debuginfo *debuginfo, struct name_pattern name,
					struct dies *found)
{
	return debuginfo__find_functions_in(debuginfo, NULL, name, found);
}

/* *@is_whole stays true if the scanner has read each unit, so that the answer may be saved. */
static struct error *scan_for_functions(struct debuginfo *debuginfo, const struct numbers *numbers,
					struct name_pattern name, struct found_functions *found,
					bool *is_whole)
{
	scan_together(debuginfo, numbers);
	vec_for_each(number, numbers) {
		const struct unit_code *code = code_of(debuginfo, *number);
		struct found_function next = { *number };

		TRY(check_unit(debuginfo, code, *number));
		*is_whole &= code && code->is_scanned;
		if (!code)
			continue;
		next.lone_root = debuginfo->search->units.states[*number].lone_root;
		vec_for_each(function, &code->functions) {
			next.offset = function->offset;
			if (!function->is_inlined)
				next.last_subprogram = function->offset;
			if (function->name && name_pattern__matches(name, function->name))
				vec__push(debuginfo->arena, found, next);
		}
	}
	return NULL;
}

/* What has taken many units to find is saved. */
static struct error *recall_or_scan(struct debuginfo *debuginfo, const struct numbers *numbers,
				    struct name_pattern name, bool is_saved,
				    struct found_functions *found)
{
	const char *key = name_pattern__key(debuginfo->arena, name);
	const struct index_question question = {
		"copies", { debuginfo->file, debuginfo->supplement }, key, strlen(key)
	};
	size_t size = 0;

	if (is_saved)
		found->items = (struct found_function *)answer__recall(
			debuginfo->arena, debuginfo->context, &question, &size);
	if (found->items) {
		found->count = size / sizeof(*found->items);
		return NULL;
	}
	TRY(scan_for_functions(debuginfo, numbers, name, found, &is_saved));
	if (is_saved)
		answer__keep(debuginfo->context, &question, found->items,
			     found->count * sizeof(*found->items));
	return NULL;
}

struct error *debuginfo__find_functions_in(struct debuginfo *debuginfo,
					   const struct unit_choice *choice,
					   struct name_pattern name, struct dies *found)
{
	struct found_functions functions = {};
	struct dwarf_search *search;
	struct numbers numbers;
	size_t kept = 0;
	ARENA(scratch);

	TRY(open_whole(debuginfo));
	search = debuginfo->search;
	numbers = unit_search__find(&search->functions, &scratch, name);
	vec_for_each(number, &numbers) {
		if (!unit_choice__lacks(choice, *number))
			numbers.items[kept++] = *number;
	}
	numbers.count = kept;
	TRY(recall_or_scan(debuginfo, &numbers, name, !choice && kept >= MANY_UNITS, &functions));
	vec_for_each(function, &functions) {
		Dwarf_Die unit, die;

		units__set_lone_root(&search->units, function->unit, function->lone_root);
		if (!units__die(&search->units, function->unit, &unit) ||
		    !dwarf_offdie(dwarf_cu_getdwarf(unit.cu), function->offset, &die))
			continue;
		vec__push(debuginfo->arena, found, die);
		idmap__set(&search->found, (uintptr_t)die.addr, function);
	}
	return NULL;
}

static void list_indexed_names(struct index *index, struct arena *arena, struct name_pattern name,
			       struct strings *found)
{
	size_t kept = found->count;

	name_index__list(index, arena, name, found);
	for (size_t i = kept; i < found->count; i++) {
		if (!streq(found->items[i], ANY_NAME))
			found->items[kept++] = found->items[i];
	}
	found->count = kept;
}

struct error *debuginfo__function_names(struct debuginfo *debuginfo, struct name_pattern name,
					struct strings *found)
{
	struct strings names = {};
	struct numbers unscanned;
	struct index *index;
	ARENA(scratch);

	TRY(open_whole(debuginfo));
	index = unit_search__index(&debuginfo->search->functions);
	list_indexed_names(index, &scratch, name, &names);
	unscanned = units_named(index, &scratch, literal_name(ANY_NAME));
	vec_for_each(number, &unscanned) {
		const struct unit_code *code = code_of(debuginfo, *number);

		for (size_t i = 0; code && i < code->functions.count; i++) {
			const char *known = code->functions.items[i].name;

			if (known && name_pattern__matches(name, known))
				vec__push(&scratch, &names, known);
		}
	}
	if (unscanned.count)
		strings__sort_unique(&names);
	vec_for_each(known, &names)
		vec__push(debuginfo->arena, found, *known);
	return NULL;
}

struct error *debuginfo__find_units_with_file(struct debuginfo *debuginfo, const char *path,
					      struct dies *found)
{
	struct numbers numbers;
	struct index *index;
	Dwarf_Die unit;
	ARENA(scratch);

	TRY(open_files(debuginfo, &index));
	numbers = units_named(index, &scratch, literal_name(path_basename(path)));
	vec_for_each(number, &numbers) {
		if (!units__die(&debuginfo->search->units, *number, &unit))
			warn_of_unreadable_unit(debuginfo);
		else if (units__has_file(&debuginfo->search->units, *number, &unit, path))
			vec__push(debuginfo->arena, found, unit);
	}
	return NULL;
}

static bool number_at(struct debuginfo *debuginfo, struct image_addr pc, u32 *number)
{
	return !error__ignore(open_search(debuginfo)) &&
	       units__number_at(&debuginfo->search->units, pc, number);
}

bool debuginfo__unit_at(struct debuginfo *debuginfo, struct image_addr pc, Dwarf_Die *unit)
{
	u32 number;

	return number_at(debuginfo, pc, &number) &&
	       units__die(&debuginfo->search->units, number, unit);
}

/* Code that the linker dropped keeps its DWARF, at address 0, where it may overlap live code. */
static bool is_live(struct debuginfo *debuginfo, Dwarf_Die *subprogram)
{
	struct image_addr entry;
	struct site site;

	return die__entry(subprogram, &entry) && layout__code_at(debuginfo->layout, entry, &site);
}

static int compare_ranges(const void *a, const void *b)
{
	return COMPARE(((const struct subprogram_range *)a)->start,
		       ((const struct subprogram_range *)b)->start);
}

static void read_subprogram_ranges(struct debuginfo *debuginfo, struct unit_code *code)
{
	u64 reach = 0;

	vec_for_each(function, &code->functions) {
		Dwarf_Addr base, start, end;
		Dwarf_Die die;

		if (function->is_inlined || !dwarf_offdie(code->dwarf, function->offset, &die) ||
		    !is_live(debuginfo, &die))
			continue;
		for (ptrdiff_t next = 0;
		     (next = dwarf_ranges(&die, next, &base, &start, &end)) > 0;)
			vec__push(debuginfo->arena, &code->ranges,
				  (struct subprogram_range){ start, end, 0, function->offset });
	}
	vec__sort(&code->ranges, compare_ranges);
	vec_for_each(range, &code->ranges)
		range->reach = reach = range->end > reach ? range->end : reach;
	code->has_ranges = true;
}

bool debuginfo__subprogram_at(struct debuginfo *debuginfo, struct image_addr pc,
			      Dwarf_Die *subprogram)
{
	const struct subprogram_range *ranges, *first = NULL;
	struct unit_code *code;
	size_t low = 0, high;
	u32 number;

	code = number_at(debuginfo, pc, &number) ? code_of(debuginfo, number) : NULL;
	if (!code)
		return false;
	if (!code->has_ranges)
		read_subprogram_ranges(debuginfo, code);
	ranges = code->ranges.items;
	for (high = code->ranges.count; low < high;) {
		size_t middle = low + (high - low) / 2;

		if (ranges[middle].start <= pc.value)
			low = middle + 1;
		else
			high = middle;
	}
	while (low-- > 0 && ranges[low].reach > pc.value) {
		if (ranges[low].end > pc.value && (!first || ranges[low].offset < first->offset))
			first = &ranges[low];
	}
	return first && dwarf_offdie(code->dwarf, first->offset, subprogram);
}

/* The order of the DIEs nearly always tells, which saves reading the ranges of a whole unit. */
bool debuginfo__subprogram_around(struct debuginfo *debuginfo, const Dwarf_Die *copy,
				  struct image_addr pc, Dwarf_Die *subprogram)
{
	const struct found_function *found =
		debuginfo->search ? idmap__get(&debuginfo->search->found, (uintptr_t)copy->addr) :
				    NULL;

	if (found && found->last_subprogram &&
	    dwarf_offdie(dwarf_cu_getdwarf(copy->cu), found->last_subprogram, subprogram) &&
	    dwarf_haspc(subprogram, pc.value) > 0 && is_live(debuginfo, subprogram))
		return true;
	return debuginfo__subprogram_at(debuginfo, pc, subprogram);
}

void debuginfo__subprograms_in(struct debuginfo *debuginfo, Dwarf_Die *unit, struct arena *arena,
			       struct dies *found)
{
	struct scanned_functions functions = {};
	const struct unit_code *code = NULL;
	Dwarf_Die die;
	u32 number;

	if (!error__ignore(open_search(debuginfo)) &&
	    units__holding(unit, &number) == &debuginfo->search->units)
		code = code_of(debuginfo, number);
	if (code)
		functions = code->functions;
	if (code ? code->is_damaged : !walk_unit(arena, unit, &functions))
		warn_of_unreadable_unit(debuginfo);
	vec_for_each(function, &functions) {
		if (!function->is_inlined &&
		    dwarf_offdie(dwarf_cu_getdwarf(unit->cu), function->offset, &die))
			vec__push(arena, found, die);
	}
}

void debuginfo__expect_functions(struct debuginfo *debuginfo, struct name_pattern name)
{
	if (!error__ignore(open_whole(debuginfo)))
		unit_search__prepare(&debuginfo->search->functions, name);
}

void debuginfo__expect_lines(struct debuginfo *debuginfo, const struct expected_lines *expected)
{
	struct numbers numbers = {};
	struct units *units;
	ARENA(scratch);

	if (error__ignore(open_search(debuginfo)))
		return;
	units = &debuginfo->search->units;
	vec_for_each(item, expected) {
		u32 number;

		if (units__holding(&item->die, &number) != units)
			continue;
		unit_lines__expect(unit_lines__of(&item->die), item->line);
		vec__push(&scratch, &numbers, number);
	}
	numbers__sort_unique(&numbers);
	units__read_lines(units, &numbers);
}

struct error *debuginfo__all_units(struct debuginfo *debuginfo, struct dies *found)
{
	Dwarf_Die unit;

	TRY(open_whole(debuginfo));
	for (u32 number = 0; number < debuginfo->search->units.file.unit_count; number++) {
		if (units__die(&debuginfo->search->units, number, &unit))
			vec__push(debuginfo->arena, found, unit);
	}
	return NULL;
}
