// SPDX-License-Identifier: GPL-2.0
/* Threads find and hash each unit's names. One merges them in order, for a repeatable result. */
#include "util/dwarf/unit-names.h"

#include <stdatomic.h>

#include "util/base/memory.h"
#include "util/base/parallel.h"
#include "util/base/string.h"

#define RECENT_BITS 13

/* A cache by address. The linker merges equal strings, so a repeated name has the same one. */
struct recent_name {
	const char *address;
	struct hashed_name name;
	u32 unit; /* counted from 1 */
};

DEFINE_VEC(hashed_names, struct hashed_name);

struct name_collector {
	struct arena *arena;
	struct hashed_names names; /* of the current unit */
	u32 unit;
	bool wants_basenames;
	struct recent_name recent[1 << RECENT_BITS];
};

struct unit_names {
	struct hashed_name *items; /* freed once merged */
	size_t count;
	atomic_bool is_ready;
};

struct name_scan {
	const struct units *units;
	bool (*collect)(struct name_collector *collector, struct scanner *scanner, u64 offset);
	struct name_collector *collectors[MAX_WORKERS];
	struct unit_names *by_unit;
	struct name_index_builder builder;
	u32 merged_count;
};

static void collector__add(struct name_collector *collector, const char *text)
{
	struct recent_name *recent =
		&collector->recent[(u32)((uintptr_t)text * 2654435761U) >> (32 - RECENT_BITS)];

	if (recent->address != text)
		*recent = (struct recent_name){
			text, hashed_name(collector->wants_basenames ? path_basename(text) : text)
		};
	if (recent->unit != collector->unit)
		vec__push(collector->arena, &collector->names, recent->name);
	recent->unit = collector->unit;
}

static bool collect_functions(struct name_collector *collector, struct scanner *scanner, u64 offset)
{
	struct scanned_functions functions;

	if (!scanner__functions(scanner, offset, &functions))
		return false;
	vec_for_each(function, &functions) {
		if (function->name)
			collector__add(collector, function->name);
	}
	return true;
}

static bool collect_files(struct name_collector *collector, struct scanner *scanner, u64 offset)
{
	struct scanned_paths paths;

	if (!scanner__paths(scanner, offset, &paths))
		return false;
	collector->wants_basenames = true;
	vec_for_each(path, &paths)
		collector__add(collector, path->name);
	return true;
}

static void merge_ready_units(struct name_scan *scan)
{
	for (; scan->merged_count < scan->units->file.unit_count; scan->merged_count++) {
		struct unit_names *names = &scan->by_unit[scan->merged_count];

		if (!atomic_load(&names->is_ready))
			return;
		name_index_builder__add(&scan->builder, names->items, names->count,
					scan->merged_count);
		free(names->items);
	}
}

static void scan_names(void *shared, struct scanner *scanner, struct arena *arena, size_t worker,
		       u32 number)
{
	struct name_scan *scan = shared;
	struct unit_names *kept = &scan->by_unit[number];
	struct name_collector *collector;

	if (!scan->collectors[worker])
		scan->collectors[worker] = arena__new(arena, struct name_collector);
	collector = scan->collectors[worker];
	collector->arena = arena;
	collector->names.count = 0;
	collector->unit = number + 1;
	if (!scan->collect(collector, scanner, scan->units->file.unit_offsets[number]))
		collector__add(collector, ANY_NAME);
	kept->count = collector->names.count;
	if (kept->count)
		kept->items = memcpy(xreallocarray(NULL, kept->count, sizeof(*kept->items)),
				     collector->names.items, kept->count * sizeof(*kept->items));
	atomic_store(&kept->is_ready, true);
	if (!worker)
		merge_ready_units(scan);
}

static void build(struct units *units, struct name_scan *scan, struct strbuf *content)
{
	ARENA(scratch);

	error__ignore(units__relocate_all(units));
	scan->by_unit = arena__alloc(&scratch, units->file.unit_count, sizeof(*scan->by_unit));
	units__scan(units, &scratch, (struct unit_scan){ scan_names, scan });
	merge_ready_units(scan);
	name_index_builder__finish(&scan->builder, content);
}

static void build_functions(void *units, struct strbuf *content)
{
	build(units, &(struct name_scan){ units, collect_functions }, content);
}

static void build_files(void *units, struct strbuf *content)
{
	build(units, &(struct name_scan){ units, collect_files }, content);
}

static struct index *open_index(struct units *units, const char *kind,
				void (*build_content)(void *units, struct strbuf *content))
{
	struct debuginfo *debuginfo = units->debuginfo;
	const struct index_source source = {
		kind, { debuginfo->file, debuginfo->supplement }, build_content, units
	};

	return index__open(debuginfo->arena, debuginfo->context, &source);
}

struct numbers units_named(struct index *index, struct arena *arena, struct name_pattern name)
{
	struct numbers numbers = {};

	name_index__find(index, arena, literal_name(ANY_NAME), &numbers);
	name_index__find(index, arena, name, &numbers);
	return numbers;
}

struct index *units__index_functions(struct units *units)
{
	return open_index(units, "functions", build_functions);
}

struct index *units__index_files(struct units *units)
{
	return open_index(units, "files", build_files);
}
