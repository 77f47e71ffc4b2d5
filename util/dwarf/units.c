// SPDX-License-Identifier: GPL-2.0
#include "util/dwarf/units.h"

#include "util/base/parallel.h"
#include "util/base/string.h"
#include "util/elf/bytes.h"
#include "util/elf/relocate.h"

/* libdw reads a usual line table in the time that the scanner takes for this many bytes. */
#define LINE_TABLE_COST (1ULL << 20)

/* The index holds this, then each unit's offset, then the ranges in order of address. */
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

struct unit_state {
	bool is_opened;
	bool has_own_handle;
	Dwarf_Die *die; /* NULL if it has none to offer */
};

struct scan_worker {
	struct arena arena;
	struct scanner *scanner;
	u8 apart[64]; /* from the next one's cache line */
};

struct scan_job {
	const struct scan_file *file;
	struct unit_scan scan;
	struct scan_worker workers[MAX_WORKERS];
};

static void scan_job__run(void *shared, size_t worker_number, size_t item)
{
	struct scan_job *job = shared;
	struct scan_worker *worker = &job->workers[worker_number];

	if (!worker->scanner)
		worker->scanner = scanner__new(&worker->arena, job->file);
	job->scan.scan(job->scan.shared, worker->scanner, &worker->arena, worker_number, item);
}

static void scan_job__release(void *object)
{
	struct scan_job *job = object;

	for (size_t i = 0; i < MAX_WORKERS; i++)
		arena__release(&job->workers[i].arena);
}

void units__scan(struct units *units, struct arena *arena, struct unit_scan scan)
{
	struct scan_job *job = arena__new(arena, struct scan_job);
	const struct parallel_job parallel = {
		.run = scan_job__run,
		.shared = job,
		.count = units->file.unit_count,
		.bytes = units->file.info.size,
		.progress = units->debuginfo->context->progress,
		.work = arena__printf(arena, "Indexing %s",
				      path_basename(units->debuginfo->file->path)),
	};

	job->file = &units->file;
	job->scan = scan;
	arena__on_release(arena, scan_job__release, job);
	parallel_job__run(&parallel);
}

struct error *units__relocate_all(struct units *units)
{
	struct debuginfo *debuginfo = units->debuginfo;

	if (!debuginfo->relocator)
		return NULL;
	return relocator__apply_all(debuginfo->relocator, debuginfo->context->progress);
}

/*
 * To reach a unit, libdw reads the header of each one before it: thousands of page faults, and in
 * a module as many relocations. So a unit that stands alone gets a libdw handle of its own, which
 * is shown a first header that spans all that comes before. Offsets and addresses of DIEs stay the
 * same. That header has no abbreviations, so nothing can be read through it by mistake.
 */
static bool open_alone(struct units *units, u64 offset, u64 root, Dwarf_Die *die)
{
	struct debuginfo *debuginfo = units->debuginfo;
	bool is_big_endian = units->file.is_big_endian, is_found;
	u8 *start = units->file.info.bytes, saved[11];
	u64 empty_table = units->file.abbrev.size - 1; /* the 0 that ends the last one */
	Dwarf *dwarf;

	if ((offset && offset <= sizeof(saved)) || offset >= DWARF3_LENGTH_MIN_ESCAPE_CODE)
		return false;
	if (error__ignore(open_dwarf(debuginfo->arena, debuginfo->file, &dwarf)))
		return false;
	units->handle_count++;
	if (!offset)
		return dwarf_offdie(dwarf, root, die);
	memcpy(saved, start, sizeof(saved));
	store_number(start, 4, is_big_endian, offset - 4); /* length */
	store_number(start + 4, 2, is_big_endian, 4);	   /* version */
	store_number(start + 6, 4, is_big_endian, empty_table);
	start[10] = 8; /* size of an address */
	is_found = dwarf_offdie(dwarf, root, die);
	memcpy(start, saved, sizeof(saved));
	return is_found;
}

/* A handle costs a look at each section, and in the end as much as the walk that it saves. */
static bool is_handle_worthwhile(const struct units *units)
{
	return units->handle_count * units->debuginfo->file->section_count <=
	       64 * units->file.unit_count;
}

static bool open_among_all(struct units *units, u64 offset, Dwarf_Die *die)
{
	struct debuginfo *debuginfo = units->debuginfo;
	Dwarf_Die root;
	Dwarf_Off next;
	size_t header_size;
	u8 type;

	if (error__ignore(units__relocate_all(units)) ||
	    dwarf_next_unit(debuginfo->dwarf, offset, &next, &header_size, NULL, NULL, NULL, NULL,
			    NULL, NULL) ||
	    !dwarf_offdie(debuginfo->dwarf, offset + header_size, &root) ||
	    dwarf_cu_info(root.cu, NULL, &type, NULL, NULL, NULL, NULL, NULL))
		return false;
	if (type == DW_UT_skeleton)
		return debuginfo__split_unit(debuginfo, &root, die);
	*die = root;
	return type == DW_UT_compile || type == DW_UT_partial;
}

static bool open_unit(struct units *units, u32 number, Dwarf_Die *die)
{
	struct relocator *relocator = units->debuginfo->relocator;
	const struct scan_file *file = &units->file;
	u64 offset = file->unit_offsets[number], root;
	u64 end = number + 1 < file->unit_count ? file->unit_offsets[number + 1] : file->info.size;

	if (is_handle_worthwhile(units) &&
	    !(relocator &&
	      error__ignore(relocator__apply_unit(relocator, file->info.bytes, offset, end))) &&
	    scanner__stands_alone(units->scanner, offset, &root) &&
	    open_alone(units, offset, root, die)) {
		units->states[number].has_own_handle = true;
		return true;
	}
	return open_among_all(units, offset, die);
}

bool units__die(struct units *units, u32 number, Dwarf_Die *die)
{
	struct unit_state *state;

	if (number >= units->file.unit_count)
		return false;
	state = &units->states[number];
	if (!state->is_opened && open_unit(units, number, die)) {
		state->die = arena__new(units->debuginfo->arena, Dwarf_Die);
		*state->die = *die;
	}
	state->is_opened = true;
	if (state->die)
		*die = *state->die;
	return state->die;
}

struct line_job {
	const struct units *units;
	const struct numbers *numbers;
};

/* libdw is not safe with threads, but two handles share nothing that it writes to. */
static void read_lines(void *shared, size_t worker __maybe_unused, size_t item)
{
	const struct line_job *job = shared;
	const struct unit_state *state = &job->units->states[job->numbers->items[item]];
	Dwarf_Lines *lines;
	size_t count;

	if (state->has_own_handle)
		dwarf_getsrclines(state->die, &lines, &count);
}

void units__read_lines(struct units *units, const struct numbers *numbers)
{
	parallel_job__run(&(struct parallel_job){
		.run = read_lines,
		.shared = &(struct line_job){ units, numbers },
		.count = numbers->count,
		.bytes = numbers->count * LINE_TABLE_COST,
		.progress = units->debuginfo->context->progress,
		.work = "Reading line tables",
	});
}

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

	if (!open_among_all(units, units->file.unit_offsets[number], &unit))
		return;
	for (ptrdiff_t next = 0; (next = dwarf_ranges(&unit, next, &base, &start, &end)) > 0;)
		add_range(units, arena, ranges, (struct unit_range){ start, end, number });
}

static int compare_ranges(const void *a, const void *b)
{
	const struct unit_range *left = a, *right = b;

	/* The linker keeps the first unit's copy of a function that several have, so that one wins.
	 */
	return COMPARE(left->start, right->start)     ?:
		       COMPARE(left->end, right->end) ?:
							COMPARE(right->number, left->number);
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
	return all;
}

/* Works on a copy, as it may be called again while the units are in use. */
static void build_index(void *object, struct strbuf *content)
{
	struct units units = *(struct units *)object;
	const struct relocator *relocator = units.debuginfo->relocator;
	struct units_header header = {};
	struct unit_ranges ranges;
	ARENA(scratch);

	error__ignore(units__relocate_all(&units));
	header.can_relocate_by_unit = relocator && relocator__can_go_by_unit(relocator);
	header.is_damaged = !scan_file__list_units(&units.file, &scratch);
	ranges = read_all_ranges(&units, &scratch);
	header.unit_count = units.file.unit_count;
	header.range_count = ranges.count;
	strbuf__add_bytes(content, &header, sizeof(header));
	if (header.unit_count)
		strbuf__add_bytes(content, units.file.unit_offsets,
				  header.unit_count * sizeof(u64));
	if (ranges.count)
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
