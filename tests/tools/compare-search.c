// SPDX-License-Identifier: GPL-2.0
/*
 * Usage: compare-search FILE
 * Puts each question of util/dwarf/search.h to the scanner, and compares the answer with a plain
 * walk by libdw over a second copy of the file. Prints how much it has compared.
 */
#include <stdio.h>

#include "util/base/strbuf.h"
#include "util/base/string.h"
#include "util/dwarf/die.h"
#include "util/dwarf/line.h"
#include "util/dwarf/scan/scan.h"
#include "util/dwarf/search.h"
#include "util/dwarf/unit-lines.h"
#include "util/elf/relocate.h"
#include "util/target/target.h"

/* Of questions that take a name, and of units that are read in full. */
#define MAX_NAMES 300
#define MAX_UNITS 12
#define MAX_SIEVES 8

struct comparison {
	struct arena *arena;
	struct debuginfo *scanned, *walked;
	struct dies units, functions; /* as walked */
};

static void require(bool holds, const char *what, const char *name)
{
	if (holds)
		return;
	fprintf(stderr, "The scanner and libdw differ on %s: %s\n", what, name ?: "");
	exit(1);
}

static void check(struct error *error)
{
	require(!error, "an error", error ? error->message : NULL);
}

static struct debuginfo *open_debuginfo(struct context *context, const char *path)
{
	struct targets *targets = arena__new(context->arena, struct targets);
	struct debuginfo *debuginfo;
	struct elf_file *file;

	*targets = (struct targets){ context, .offline = true, .stays_local = true };
	check(elf_file__open(context->arena, path, &file));
	check(target__debuginfo(target__from_file(targets, TARGET_PROGRAM, path, file),
				&debuginfo));
	require(debuginfo, "no DWARF", path);
	return debuginfo;
}

static void walk_functions(struct comparison *comparison, Dwarf_Die *parent)
{
	die_for_each_child(child, parent) {
		if (die__is_function(&child) && die__has_code(&child) && dwarf_diename(&child))
			vec__push(comparison->arena, &comparison->functions, child);
		walk_functions(comparison, &child);
	}
}

static void walk(struct comparison *comparison)
{
	struct debuginfo *debuginfo = comparison->walked;
	Dwarf_Die unit, split;
	Dwarf_CU *cu = NULL;
	u8 type;

	if (debuginfo->relocator)
		check(relocator__apply_all(debuginfo->relocator, NULL));
	while (!dwarf_get_units(debuginfo->dwarf, cu, &cu, NULL, &type, &unit, NULL)) {
		if (type == DW_UT_skeleton && debuginfo__split_unit(debuginfo, &unit, &split))
			vec__push(comparison->arena, &comparison->units, split);
		else if (type == DW_UT_compile || type == DW_UT_partial)
			vec__push(comparison->arena, &comparison->units, unit);
	}
	vec_for_each(known, &comparison->units)
		walk_functions(comparison, known);
}

static bool is_same(Dwarf_Die *a, Dwarf_Die *b)
{
	return dwarf_dieoffset(a) == dwarf_dieoffset(b) &&
	       streq_or_null(dwarf_diename(a), dwarf_diename(b));
}

static void require_same(const struct dies *a, const struct dies *b, const char *name)
{
	require(a->count == b->count, "a count", name);
	for (size_t i = 0; i < a->count; i++)
		require(is_same(&a->items[i], &b->items[i]), "a DIE", name);
}

/* All that relocation can change. */
static void describe_dies(Dwarf_Die *die, struct strbuf *text)
{
	Dwarf_Addr base, start, end;
	Dwarf_Attribute location;
	Dwarf_Op *operations;
	size_t count;

	strbuf__add(text, dwarf_diename(die) ?: "");
	for (ptrdiff_t next = 0; (next = dwarf_ranges(die, next, &base, &start, &end)) > 0;)
		strbuf__addf(text, " %llx-%llx", (u64)start, (u64)end);
	dwarf_attr(die, DW_AT_location, &location);
	for (ptrdiff_t next = 0; dwarf_hasattr(die, DW_AT_location) &&
				 (next = dwarf_getlocations(&location, next, &base, &start, &end,
							    &operations, &count)) > 0;)
		strbuf__addf(text, " %llx-%llx %llx", (u64)start, (u64)end,
			     count && operations->atom == DW_OP_addr ? (u64)operations->number : 0);
	die_for_each_child(child, die)
		describe_dies(&child, text);
}

static void describe_unit(Dwarf_Die *unit, struct strbuf *text)
{
	Dwarf_Lines *lines;
	Dwarf_Addr address;
	size_t count = 0;

	describe_dies(unit, text);
	dwarf_getsrclines(unit, &lines, &count);
	for (size_t i = 0; i < count; i++) {
		dwarf_lineaddr(dwarf_onesrcline(lines, i), &address);
		strbuf__addf(text, " %llx %s", (u64)address,
			     dwarf_linesrc(dwarf_onesrcline(lines, i), NULL, NULL) ?: "");
	}
}

/* The walked file has no scanner, so its rows are libdw's. */
static bool is_same_row(struct line_row a, struct line_row b)
{
	return a.address == b.address && a.line.number == b.line.number &&
	       streq_or_null(a.line.file, b.line.file) && a.column == b.column &&
	       a.is_statement == b.is_statement && a.ends_prologue == b.ends_prologue &&
	       a.is_end == b.is_end;
}

static bool has_row_at(const struct line_table *table, u64 address)
{
	size_t count = line_table__count_up_to(table, (struct image_addr){ address });

	return count && line_table__row(table, count - 1).address == address;
}

/* libdw also has the rows of code that the linker has dropped, which start at 0. */
static void compare_rows(Dwarf_Die *scanned, Dwarf_Die *walked)
{
	struct line_table ours = {}, theirs = {};
	const char *name = dwarf_diename(walked);
	Dwarf_Addr base, start, end;
	bool has_rows = line_table__open(&theirs, walked) || theirs.count;
	size_t matched = 0;

	require(line_table__open(&ours, scanned) == has_rows && !theirs.scanned &&
			(ours.count == theirs.count || has_row_at(&theirs, 0)),
		"the rows of", name);
	require(ours.scanned || !ours.count || !unit_lines__of(scanned), "who can read", name);
	for (size_t i = 0; i < theirs.count && matched < ours.count; i++)
		matched +=
			is_same_row(line_table__row(&ours, matched), line_table__row(&theirs, i));
	require(matched == ours.count, "a row of", name);
	for (ptrdiff_t next = 0; (next = dwarf_ranges(walked, next, &base, &start, &end)) > 0;)
		require(start <= 1 || !has_row_at(&theirs, start) || has_row_at(&ours, start),
			"a sequence of", name);
}

static void compare_contents(Dwarf_Die *scanned, Dwarf_Die *walked)
{
	STRBUF(ours);
	STRBUF(theirs);

	describe_unit(scanned, &ours);
	describe_unit(walked, &theirs);
	require(streq(strbuf__str(&ours), strbuf__str(&theirs)), "a unit", dwarf_diename(walked));
}

/* Units that share a function all claim its address, so any of them will do. */
static size_t compare_addresses(struct comparison *comparison, Dwarf_Die *unit, bool in_full)
{
	Dwarf_Addr base, start, end;
	size_t count = 0;

	for (ptrdiff_t next = 0; (next = dwarf_ranges(unit, next, &base, &start, &end)) > 0;) {
		const struct image_addr ends[] = { { start }, { end - 1 } };
		struct site site;
		Dwarf_Die found;

		if (start >= end || !layout__code_at(comparison->walked->layout, ends[0], &site))
			continue;
		for (size_t i = 0; i < ARRAY_SIZE(ends); i++)
			require(debuginfo__unit_at(comparison->scanned, ends[i], &found) &&
					dwarf_haspc(&found, ends[i].value) > 0,
				"the addresses of", dwarf_diename(unit));
		if (in_full && !count && is_same(&found, unit))
			compare_contents(&found, unit);
		if (!count && is_same(&found, unit))
			compare_rows(&found, unit);
		count++;
	}
	return count;
}

static void compare_function(struct comparison *comparison, const char **names, size_t chosen)
{
	Dwarf_Die *function = &comparison->functions.items[chosen], holder, unit;
	struct dies found = {}, expected = {};
	struct image_addr entry;
	struct site site;

	for (size_t i = 0; i < comparison->functions.count; i++) {
		if (streq(names[i], names[chosen]))
			vec__push(comparison->arena, &expected, comparison->functions.items[i]);
	}
	check(debuginfo__find_functions(comparison->scanned, literal_name(names[chosen]), &found));
	require_same(&found, &expected, names[chosen]);
	/* Strict DWARF 2 cannot give the addresses of a unit that has several sections. */
	if (dwarf_tag(function) == DW_TAG_subprogram && die__entry(function, &entry) &&
	    dwarf_haspc(dwarf_diecu(function, &unit, NULL, NULL), entry.value) > 0 &&
	    layout__code_at(comparison->walked->layout, entry, &site) &&
	    dwarf_haspc(function, entry.value) > 0)
		require(debuginfo__subprogram_at(comparison->scanned, entry, &holder) &&
				dwarf_haspc(&holder, entry.value) > 0,
			"the code of", names[chosen]);
}

static void compare_functions(struct comparison *comparison)
{
	const struct name_pattern any = { "*", true };
	struct strings names = {}, listed = {};
	struct dies found = {};

	check(debuginfo__find_functions(comparison->scanned, any, &found));
	require_same(&found, &comparison->functions, "*");
	vec_for_each(function, &comparison->functions)
		vec__push(comparison->arena, &names, dwarf_diename(function));
	for (size_t i = 0; i < names.count; i += 1 + names.count / MAX_NAMES)
		compare_function(comparison, names.items, i);
	check(debuginfo__function_names(comparison->scanned, any, &listed));
	vec__sort(&listed, compare_strings);
	strings__sort_unique(&names);
	require(listed.count == names.count, "a count", "names");
	for (size_t i = 0; i < names.count; i++)
		require(streq(listed.items[i], names.items[i]), "a name", names.items[i]);
}

static struct strings paths_of(struct arena *arena, Dwarf_Die *unit)
{
	struct strings paths = {};
	Dwarf_Files *files;
	size_t count = 0;

	dwarf_getsrcfiles(unit, &files, &count);
	for (size_t i = 0; i < count; i++) {
		const char *path = dwarf_filesrc(files, i, NULL, NULL);

		/* libdw's name for entry 0, which only DWARF 5 has. */
		if (!streq(path, "???"))
			vec__push(arena, &paths, path);
	}
	return paths;
}

static void compare_file(struct comparison *comparison, const struct strings *by_unit,
			 const char *path)
{
	struct dies found = {}, expected = {};

	for (size_t i = 0; i < comparison->units.count; i++) {
		vec_for_each(known, &by_unit[i]) {
			if (path_tail_matches(*known, path)) {
				vec__push(comparison->arena, &expected, comparison->units.items[i]);
				break;
			}
		}
	}
	check(debuginfo__find_units_with_file(comparison->scanned, path, &found));
	require_same(&found, &expected, path);
}

static size_t compare_files(struct comparison *comparison)
{
	struct arena *arena = comparison->arena;
	struct strings *by_unit = arena__alloc(arena, comparison->units.count, sizeof(*by_unit));
	struct strings all = {};

	for (size_t i = 0; i < comparison->units.count; i++) {
		by_unit[i] = paths_of(arena, &comparison->units.items[i]);
		vec_for_each(path, &by_unit[i])
			vec__push(arena, &all, *path);
	}
	strings__sort_unique(&all);
	for (size_t i = 0; i < all.count; i += 1 + all.count / (MAX_NAMES / 10)) {
		compare_file(comparison, by_unit, all.items[i]);
		compare_file(comparison, by_unit, path_basename(all.items[i]));
	}
	return all.count;
}

/* Whatever the size of the file: no sieve may hold back a unit that has its name. */
static void compare_sieves(struct arena *arena, const struct scan_file *file,
			   struct scanner *scanner)
{
	struct scanner *sifter = scanner__new(arena, file);
	struct scanned_functions functions;

	for (size_t i = 0; i < file->unit_count; i += 1 + file->unit_count / MAX_UNITS) {
		if (!scanner__functions(scanner, file->unit_offsets[i], &functions))
			continue;
		for (size_t k = 0; k < functions.count; k += 1 + functions.count / MAX_SIEVES) {
			const char *name = functions.items[k].name ?: "";
			ARENA(scratch);
			const struct sieve *sieve = sieve__new(&scratch, file, literal_name(name));

			require(!sieve || scanner__may_have_name(sifter, file->unit_offsets[i],
								 sieve),
				"the sieve of", name);
		}
	}
}

/* The answers would agree even if the scanner left everything to libdw. */
static size_t count_unscanned(struct arena *arena, const struct debuginfo *debuginfo)
{
	struct scanned_functions functions;
	struct scan_file file, supplement;
	struct scanned_ranges ranges;
	struct scanned_paths paths;
	struct scanner *scanner;
	size_t count = 0;

	scan_file__init(&file, debuginfo->file->elf);
	scan_file__list_units(&file, arena);
	if (debuginfo->supplement) {
		scan_file__init(&supplement, debuginfo->supplement->elf);
		scan_file__list_units(&supplement, arena);
		file.supplement = &supplement;
	}
	scanner = scanner__new(arena, &file);
	for (size_t i = 0; i < file.unit_count; i++)
		count += !scanner__functions(scanner, file.unit_offsets[i], &functions) ||
			 !scanner__ranges(scanner, file.unit_offsets[i], &ranges) ||
			 !scanner__paths(scanner, file.unit_offsets[i], &paths);
	compare_sieves(arena, &file, scanner);
	return count;
}

int main(int argc, char **argv)
{
	ARENA(arena);
	struct comparison comparison = { &arena };
	struct dies *units = &comparison.units;
	struct context context;
	size_t ranges = 0, files;

	require(argc == 2, "usage", "compare-search FILE");
	context__init(&context, &arena);
	comparison.scanned = open_debuginfo(&context, argv[1]);
	comparison.walked = open_debuginfo(&context, argv[1]);
	walk(&comparison);
	/* First, and from the back: a module with an index is then still relocated unit by unit. */
	for (size_t left = units->count, step = 1 + left / MAX_UNITS; left >= step; left -= step)
		compare_addresses(&comparison, &units->items[left - 1], true);
	vec_for_each(unit, units)
		ranges += compare_addresses(&comparison, unit, false);
	compare_functions(&comparison);
	files = compare_files(&comparison);
	printf("%zu functions, %zu files, %zu ranges, %zu units left to libdw\n",
	       comparison.functions.count, files, ranges,
	       count_unscanned(&arena, comparison.walked));
	return 0;
}
