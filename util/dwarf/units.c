// SPDX-License-Identifier: GPL-2.0
#include "util/dwarf/units.h"

#include "util/base/bytes.h"
#include "util/base/parallel.h"
#include "util/base/string.h"
#include "util/elf/relocate.h"

/* A unit's header and first DIE have a dozen at most. */
#define MAX_ROOT_RELOCATIONS 64

struct scan_worker {
	struct arena arena;
	struct scanner *scanner;
	u8 apart[64]; /* keeps two workers off one cache line */
};

struct scan_job {
	const struct scan_file *file;
	struct unit_scan scan;
	struct scan_worker workers[MAX_WORKERS];
};

/* libdw has no room for our data in a handle or a DIE, so a DIE's address must lead to it. */
static LIST_HEAD(, units) open_units;

static void units__release(void *object)
{
	struct units *units = object;

	LIST_REMOVE(units, link);
	idmap__release(&units->children, NULL);
}

void units__register(struct units *units)
{
	LIST_INSERT_HEAD(&open_units, units, link);
	arena__on_release(units->debuginfo->arena, units__release, units);
}

struct units *units__holding(const Dwarf_Die *die, u32 *number)
{
	for (struct units *units = LIST_FIRST(&open_units); die && units;
	     units = LIST_NEXT(units, link)) {
		uintptr_t offset = (uintptr_t)die->addr - (uintptr_t)units->file.info.bytes;

		if (offset < units->file.info.size && units->file.unit_count) {
			*number = scan_file__unit_holding(&units->file, offset);
			return units;
		}
	}
	return NULL;
}

const Dwarf_Die *units__skeleton_of(const Dwarf_Die *die)
{
	const Dwarf_Die *skeleton = NULL;

	for (struct units *units = LIST_FIRST(&open_units); units && !skeleton;
	     units = LIST_NEXT(units, link))
		skeleton = debuginfo__skeleton_of(units->debuginfo, die);
	return skeleton;
}

static void scan_job__run(void *shared, size_t worker_number, size_t item)
{
	struct scan_job *job = shared;
	struct scan_worker *worker = &job->workers[worker_number];

	if (!worker->scanner)
		worker->scanner = scanner__new(&worker->arena, job->file);
	job->scan.scan(job->scan.shared, worker->scanner, &worker->arena, worker_number,
		       job->scan.only ? job->scan.only->items[item] : item);
}

static void scan_job__release(void *object)
{
	struct scan_job *job = object;

	for (size_t i = 0; i < MAX_WORKERS; i++)
		arena__release(&job->workers[i].arena);
}

void units__scan(struct units *units, struct arena *arena, struct unit_scan scan)
{
	size_t count = scan.only ? scan.only->count : units->file.unit_count;
	struct scan_job *job = arena__new(arena, struct scan_job);
	const struct parallel_job parallel = {
		.run = scan_job__run,
		.shared = job,
		.count = count,
		.bytes = scan.only ? units->file.info.size / units->file.unit_count * count :
				     units->file.info.size,
		.progress = units->debuginfo->context->progress,
		.work = arena__printf(arena, "%s %s", scan.work ?: "Indexing",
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

struct error *units__relocate(struct units *units, u32 number)
{
	const struct scan_file *file = &units->file;

	if (!units->debuginfo->relocator)
		return NULL;
	return relocator__apply_unit(units->debuginfo->relocator, file->info.bytes,
				     file->unit_offsets[number], scan_file__unit_end(file, number));
}

struct error *units__relocate_roots(struct units *units)
{
	static const char *const lists[] = { ".debug_addr", ".debug_ranges", ".debug_rnglists" };
	struct relocator *relocator = units->debuginfo->relocator;

	for (size_t i = 0; relocator && i < ARRAY_SIZE(lists); i++)
		TRY(relocator__apply_section(relocator, lists[i]));
	for (size_t i = 0; relocator && i < units->file.unit_count; i++)
		TRY(relocator__apply_next(relocator, units->file.info.bytes,
					  units->file.unit_offsets[i], MAX_ROOT_RELOCATIONS));
	return NULL;
}

/* Opening a handle reads each section's header. Many handles cost more than libdw's one walk. */
static bool renew_handle(struct units *units)
{
	struct debuginfo *debuginfo = units->debuginfo;

	if (units->handle_count * debuginfo->file->section_count > 64 * units->file.unit_count)
		return false;
	units->handle_count++;
	units->handle_reach = 0;
	return !error__ignore(open_dwarf(debuginfo->arena, debuginfo->file, &units->handle));
}

/*
 * To reach a unit, libdw reads the header of each one before it: thousands of page faults, and in a
 * module as many relocations. So units that refer to no other get a libdw handle apart. While that
 * opens one, the next header that it would read is patched to span all that comes between:
 *
 *	in the file    | opened | unit | unit | ... | wanted |
 *	libdw's view   | opened | one empty unit    | wanted |
 *
 * Offsets and addresses of DIEs stay the same. The false unit has no abbreviations, so nothing can
 * be read through it by mistake. A unit that has been passed over needs a new handle.
 */
static bool open_alone(struct units *units, u32 number, Dwarf_Die *die)
{
	u64 offset = units->file.unit_offsets[number], root = units->states[number].lone_root, gap;
	u64 empty_table = units->file.abbrev.size - 1; /* the 0 that ends the last one */
	bool is_big_endian = units->file.is_big_endian, is_found;
	u8 *start, saved[11];

	if ((!units->handle || offset < units->handle_reach) && !renew_handle(units))
		return false;
	start = units->file.info.bytes + units->handle_reach;
	gap = offset - units->handle_reach;
	if ((gap && gap <= sizeof(saved)) || gap >= DWARF3_LENGTH_MIN_ESCAPE_CODE)
		return false;
	units->handle_reach = scan_file__unit_end(&units->file, number);
	if (!gap)
		return dwarf_offdie(units->handle, root, die);
	memcpy(saved, start, sizeof(saved));
	store_number(start, 4, is_big_endian, gap - 4); /* length */
	store_number(start + 4, 2, is_big_endian, 4);	/* version */
	store_number(start + 6, 4, is_big_endian, empty_table);
	start[10] = 8; /* size of an address */
	is_found = dwarf_offdie(units->handle, root, die);
	memcpy(start, saved, sizeof(saved));
	return is_found;
}

bool units__open_among_all(struct units *units, u64 offset, Dwarf_Die *die)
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

void units__study(struct units *units, struct scanner *scanner, u32 number)
{
	struct unit_state *state = &units->states[number];
	u64 root;

	if (!state->is_studied &&
	    scanner__stands_alone(scanner, units->file.unit_offsets[number], &root))
		state->lone_root = root;
	state->is_studied = true;
}

void units__set_lone_root(struct units *units, u32 number, u64 root)
{
	if (number >= units->file.unit_count || units->states[number].is_studied)
		return;
	units->states[number].is_studied = true;
	units->states[number].lone_root = root;
}

static bool open_unit(struct units *units, u32 number, Dwarf_Die *die)
{
	if (!error__ignore(units__relocate(units, number))) {
		units__study(units, units->scanner, number);
		if (units->states[number].lone_root && open_alone(units, number, die))
			return true;
	}
	return units__open_among_all(units, units->file.unit_offsets[number], die);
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
