// SPDX-License-Identifier: GPL-2.0
/* Threads find and hash each unit's names. Merging them in order makes the result repeatable. */
#include "util/dwarf/unit-names.h"

#include "util/base/parallel.h"
#include "util/base/string.h"

#define RECENT_BITS 13

/* The linker merges equal strings, so an address is a good guess at a repeat. */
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

struct name_scan {
	const struct units *units;
	bool (*collect)(struct name_collector *collector, struct scanner *scanner, u64 offset);
	struct name_collector *collectors[MAX_WORKERS];
	struct hashed_names *by_unit;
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

static void scan_names(void *shared, struct scanner *scanner, struct arena *arena, size_t worker,
		       u32 number)
{
	struct name_scan *scan = shared;
	struct hashed_names *kept = &scan->by_unit[number];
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
		kept->items = memcpy(arena__alloc(arena, kept->count, sizeof(*kept->items)),
				     collector->names.items, kept->count * sizeof(*kept->items));
}

static void build(struct units *units, struct name_scan *scan, struct strbuf *content)
{
	struct name_index_builder builder = {};
	ARENA(scratch);

	error__ignore(units__relocate_all(units));
	scan->by_unit = arena__alloc(&scratch, units->file.unit_count, sizeof(*scan->by_unit));
	units__scan(units, &scratch, (struct unit_scan){ scan_names, scan });
	for (u32 number = 0; number < units->file.unit_count; number++) {
		vec_for_each(name, &scan->by_unit[number])
			name_index_builder__add(&builder, *name, number);
	}
	name_index_builder__finish(&builder, content);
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

struct index *units__index_functions(struct units *units)
{
	return open_index(units, "functions", build_functions);
}

struct index *units__index_files(struct units *units)
{
	return open_index(units, "files", build_files);
}
