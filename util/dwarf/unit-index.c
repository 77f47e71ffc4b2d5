// SPDX-License-Identifier: GPL-2.0
#include "util/dwarf/unit-index.h"

#include "util/base/parallel.h"
#include "util/dwarf/unit-lines.h"
#include "util/elf/relocate.h"

/* The index holds this, then each unit's offset, then ranges that never overlap, by address. */
struct units_header {
	u64 unit_count;
	u64 range_count;
	u32 is_damaged;
	u32 can_relocate_by_unit;
};

struct unit_range {
	u64 start;
	u64 end;
	u64 number;
};

DEFINE_VEC(unit_ranges, struct unit_range);

struct range_scan {
	struct units *units;
	struct unit_ranges by_worker[MAX_WORKERS];
	bool *is_left_to_libdw; /* by unit */
};

/* Code that the linker dropped keeps its DWARF, at address 0. */
static void add_range(const struct units *units, struct arena *arena, struct unit_ranges *ranges,
		      struct unit_range range)
{
	struct site site;

	if (range.start < range.end &&
	    layout__code_at(units->debuginfo->layout, (struct image_addr){ range.start }, &site))
		vec__push(arena, ranges, range);
}

static void scan_ranges(void *shared, struct scanner *scanner, struct arena *arena, size_t worker,
			u32 number)
{
	struct range_scan *scan = shared;
	struct scanned_ranges ranges = {};

	scan->is_left_to_libdw[number] =
		!scanner__ranges(scanner, scan->units->file.unit_offsets[number], &ranges);
	vec_for_each(range, &ranges)
		add_range(scan->units, arena, &scan->by_worker[worker],
			  (struct unit_range){ range->start, range->end, number });
}

static void read_ranges_with_libdw(struct units *units, struct arena *arena, u32 number,
				   struct unit_ranges *ranges)
{
	Dwarf_Addr base, start, end;
	Dwarf_Die unit;

	if (!units__open_among_all(units, units->file.unit_offsets[number], &unit))
		return;
	for (ptrdiff_t next = 0; (next = dwarf_ranges(&unit, next, &base, &start, &end)) > 0;)
		add_range(units, arena, ranges, (struct unit_range){ start, end, number });
}

/* By start. On a tie the longer comes first, and among equal ranges the first unit comes last. */
static int compare_ranges(const void *a, const void *b)
{
	const struct unit_range *left = a, *right = b;

	if (left->start != right->start)
		return COMPARE(left->start, right->start);
	return COMPARE(right->end, left->end) ?: COMPARE(right->number, left->number);
}

/*
 * Gives each address to the last of the sorted ranges that holds it. That is the innermost, or for
 * a function that several units have, the first unit, whose copy the linker keeps.
 */
static struct unit_ranges remove_overlaps(struct arena *arena, const struct unit_ranges *sorted)
{
	struct unit_ranges pieces = {}, open = {};
	u64 at = 0;

	for (size_t i = 0; i <= sorted->count; i++) {
		u64 next = i < sorted->count ? sorted->items[i].start : UINT64_MAX;

		while (open.count && at < next) {
			const struct unit_range *last = &open.items[open.count - 1];
			u64 end = last->end < next ? last->end : next;

			if (at < end)
				at = vec__push(arena, &pieces,
					       (struct unit_range){ at, end, last->number })
					     ->end;
			else
				open.count--;
		}
		at = next;
		if (i < sorted->count)
			vec__push(arena, &open, sorted->items[i]);
	}
	return pieces;
}

static struct unit_ranges read_all_ranges(struct units *units, struct arena *arena)
{
	struct range_scan scan = { units };
	struct unit_ranges all = {};

	scan.is_left_to_libdw = arena__alloc(arena, units->file.unit_count, sizeof(bool));
	units__scan(units, arena, (struct unit_scan){ scan_ranges, &scan });
	for (size_t i = 0; i < MAX_WORKERS; i++) {
		vec_for_each(range, &scan.by_worker[i])
			vec__push(arena, &all, *range);
	}
	for (u32 number = 0; number < units->file.unit_count; number++) {
		if (scan.is_left_to_libdw[number])
			read_ranges_with_libdw(units, arena, number, &all);
	}
	vec__sort(&all, compare_ranges);
	return remove_overlaps(arena, &all);
}

/* Works on a copy, whose list of units ends with the scratch arena. */
static void build_index(void *object, struct strbuf *content)
{
	struct units units = *(struct units *)object;
	struct relocator *relocator = units.debuginfo->relocator;
	struct units_header header = {};
	struct unit_ranges ranges;
	ARENA(scratch);

	header.is_damaged = !scan_file__list_units(&units.file, &scratch);
	header.can_relocate_by_unit = relocator && !header.is_damaged &&
				      relocator__can_go_by_unit(relocator) &&
				      !error__ignore(units__relocate_roots(&units));
	if (relocator && !header.can_relocate_by_unit) {
		error__ignore(units__relocate_all(&units));
		header.is_damaged = !scan_file__list_units(&units.file, &scratch);
	}
	ranges = read_all_ranges(&units, &scratch);
	header.unit_count = units.file.unit_count;
	header.range_count = ranges.count;
	strbuf__add_bytes(content, &header, sizeof(header));
	strbuf__add_bytes(content, units.file.unit_offsets, header.unit_count * sizeof(u64));
	strbuf__add_bytes(content, ranges.items, ranges.count * sizeof(*ranges.items));
}

static const struct scan_file *open_supplement(struct debuginfo *debuginfo)
{
	struct scan_file *file = arena__new(debuginfo->arena, struct scan_file);

	scan_file__init(file, debuginfo->supplement->elf);
	scan_file__list_units(file, debuginfo->arena);
	return file;
}

struct error *units__open(struct units *units, struct debuginfo *debuginfo)
{
	/* The image's sections decide which ranges hold code, and a module's addresses. */
	const struct index_source source = {
		"units", { debuginfo->file, debuginfo->image }, build_index, units
	};
	struct arena *arena = debuginfo->arena;
	const struct units_header *header;

	*units = (struct units){ debuginfo };
	scan_file__init(&units->file, debuginfo->file->elf);
	if (debuginfo->supplement)
		units->file.supplement = open_supplement(debuginfo);
	units->scanner = scanner__new(arena, &units->file);
	units->index = index__open(arena, debuginfo->context, &source);
	header = index__item(units->index, struct units_header, 0, 0);
	if (header && header->unit_count <= UINT32_MAX)
		units->file.unit_offsets = index__read(units->index, sizeof(*header),
						       header->unit_count * sizeof(u64));
	units->is_damaged = !units->file.unit_offsets || header->is_damaged;
	if (!units->file.unit_offsets)
		return NULL;
	units->file.unit_count = header->unit_count;
	units->lines = line_tables__open(arena, &units->file);
	units__register(units);
	units->range_count = header->range_count;
	units->states = arena__alloc(arena, header->unit_count, sizeof(*units->states));
	return header->can_relocate_by_unit ? NULL : units__relocate_all(units);
}

static const struct unit_range *units__range(struct units *units, u64 number)
{
	return index__item(units->index, struct unit_range,
			   sizeof(struct units_header) + units->file.unit_count * sizeof(u64),
			   number);
}

bool units__number_at(struct units *units, struct image_addr pc, u32 *number)
{
	const struct unit_range *last_before = NULL;
	u64 low = 0, high = units->range_count;

	while (low < high) {
		u64 middle = low + (high - low) / 2;
		const struct unit_range *range = units__range(units, middle);

		if (range && range->start <= pc.value) {
			last_before = range;
			low = middle + 1;
		} else {
			high = middle;
		}
	}
	if (!last_before || pc.value >= last_before->end)
		return false;
	*number = last_before->number;
	return true;
}
