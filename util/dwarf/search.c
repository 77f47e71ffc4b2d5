// SPDX-License-Identifier: GPL-2.0
#include "util/dwarf/search.h"

#include <errno.h>

#include "util/base/string.h"
#include "util/base/strmap.h"
#include "util/dwarf/die.h"

struct unit_range {
	u64 start;
	u64 end;
	Dwarf_Die unit;
};

struct dwarf_search {
	VEC(struct unit_range) ranges; /* by start */
	struct strings function_names;
	struct strmap functions; /* struct dies, by name */
};

static struct dwarf_search *search_of(struct debuginfo *debuginfo)
{
	if (!debuginfo->search)
		debuginfo->search = arena__new(debuginfo->arena, struct dwarf_search);
	return debuginfo->search;
}

static struct error *list_units(struct debuginfo *debuginfo, struct dies *units)
{
	Dwarf_Die unit, split;
	Dwarf_CU *cu = NULL;
	int status;
	u8 type;

	while (!(status = dwarf_get_units(debuginfo->dwarf, cu, &cu, NULL, &type, &unit, NULL))) {
		if (type == DW_UT_skeleton && debuginfo__split_unit(debuginfo, &unit, &split))
			vec__push(debuginfo->arena, units, split);
		else if (type == DW_UT_compile || type == DW_UT_partial)
			vec__push(debuginfo->arena, units, unit);
	}
	if (status < 0)
		return error__new(EBADMSG, "The DWARF of %s is damaged: %s", debuginfo->file->path,
				  dwarf_errmsg(-1));
	return NULL;
}

static void record_function(struct arena *arena, struct dwarf_search *search, Dwarf_Die *function)
{
	const char *name = dwarf_diename(function);
	struct dies *namesakes;

	if (!name)
		return;
	namesakes = strmap__get(&search->functions, name);
	if (!namesakes) {
		namesakes = arena__new(arena, struct dies);
		strmap__set(arena, &search->functions, name, namesakes);
		vec__push(arena, &search->function_names, name);
	}
	vec__push(arena, namesakes, *function);
}

static void record_functions(struct arena *arena, struct dwarf_search *search, Dwarf_Die *parent,
			     int depth)
{
	die_for_each_child(child, parent) {
		if (die__is_function(&child) && die__has_code(&child))
			record_function(arena, search, &child);
		if (depth < MAX_DIE_DEPTH)
			record_functions(arena, search, &child, depth + 1);
	}
}

static void append_namesakes(struct debuginfo *debuginfo, const char *name, struct dies *found)
{
	struct dies *namesakes = strmap__get(&debuginfo->search->functions, name);

	for (size_t i = 0; namesakes && i < namesakes->count; i++)
		vec__push(debuginfo->arena, found, namesakes->items[i]);
}

struct error *debuginfo__find_functions(struct debuginfo *debuginfo, struct name_pattern name,
					struct dies *found)
{
	struct dwarf_search *search = search_of(debuginfo);
	struct dies units = {};

	if (!search->function_names.count)
		TRY(list_units(debuginfo, &units));
	vec_for_each(unit, &units)
		record_functions(debuginfo->arena, search, unit, 0);
	if (!name.is_glob) {
		append_namesakes(debuginfo, name.text, found);
		return NULL;
	}
	vec_for_each(known, &search->function_names) {
		if (name_pattern__matches(name, *known))
			append_namesakes(debuginfo, *known, found);
	}
	return NULL;
}

struct error *debuginfo__find_units_with_file(struct debuginfo *debuginfo, const char *path,
					      struct dies *found)
{
	struct dies units = {};

	TRY(list_units(debuginfo, &units));
	vec_for_each(unit, &units) {
		Dwarf_Files *files;
		size_t count;

		if (dwarf_getsrcfiles(unit, &files, &count))
			continue;
		while (count--) {
			if (path_tail_matches(dwarf_filesrc(files, count, NULL, NULL) ?: "",
					      path)) {
				vec__push(debuginfo->arena, found, *unit);
				break;
			}
		}
	}
	return NULL;
}

static int compare_ranges(const void *a, const void *b)
{
	return COMPARE(((const struct unit_range *)a)->start,
		       ((const struct unit_range *)b)->start);
}

/* From the units themselves: clang writes no .debug_aranges. */
static void read_unit_ranges(struct debuginfo *debuginfo, struct dwarf_search *search)
{
	struct dies units = {};

	error__ignore(list_units(debuginfo, &units));
	vec_for_each(unit, &units) {
		Dwarf_Addr base, start, end;
		struct site site;

		for (ptrdiff_t next = 0;
		     (next = dwarf_ranges(unit, next, &base, &start, &end)) > 0;) {
			if (start < end &&
			    layout__code_at(debuginfo->layout, (struct image_addr){ start }, &site))
				vec__push(debuginfo->arena, &search->ranges,
					  (struct unit_range){ start, end, *unit });
		}
	}
	vec__sort(&search->ranges, compare_ranges);
}

bool debuginfo__unit_at(struct debuginfo *debuginfo, struct image_addr pc, Dwarf_Die *unit)
{
	const struct unit_range *ranges;
	size_t low = 0, high;

	if (!search_of(debuginfo)->ranges.count)
		read_unit_ranges(debuginfo, debuginfo->search);
	ranges = debuginfo->search->ranges.items;
	high = debuginfo->search->ranges.count;
	while (low < high) {
		size_t middle = low + (high - low) / 2;

		if (ranges[middle].start <= pc.value)
			low = middle + 1;
		else
			high = middle;
	}
	if (!low || pc.value >= ranges[low - 1].end)
		return false;
	*unit = ranges[low - 1].unit;
	return true;
}
