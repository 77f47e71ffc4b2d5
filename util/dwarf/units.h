/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_DWARF_UNITS_H
#define PERF_DWARF_UNITS_H

#include <sys/queue.h>

#include "util/base/idmap.h"
#include "util/dwarf/debuginfo.h"
#include "util/dwarf/scan/scan.h"
#include "util/index/index.h"
#include "util/index/numbers.h"

/* With fewer units than this, neither threads nor a saved answer gain any time. */
#define MANY_UNITS 32

struct unit_state {
	bool is_studied, is_opened;
	u64 lone_root;	/* its first DIE, if it refers to no other unit; else 0 */
	Dwarf_Die *die; /* NULL if it has none to offer */
};

/* The units of .debug_info, numbered in order, and the way from a number to libdw. */
struct units {
	struct debuginfo *debuginfo;
	struct scan_file file;
	struct scanner *scanner; /* the main thread's */
	bool is_damaged;	 /* more follows the last unit that can be read */

	struct line_tables *lines;
	struct index *index;
	u64 range_count;
	struct unit_state *states;

	/* The latest handle for units that stand alone, and the end of the last that it opened. */
	Dwarf *handle;
	u64 handle_reach;
	size_t handle_count;

	struct idmap children; /* private to scope.c */
	LIST_ENTRY(units) link;
};

/* From now until the debug info's arena is released, units__holding() finds them. */
void units__register(struct units *units);

/* The units that @die lies in, and the number of its own. NULL if elsewhere, as in a .dwo. */
struct units *units__holding(const Dwarf_Die *die, u32 *number);

/* The skeleton of the split unit that @die lies in; else NULL. */
const Dwarf_Die *units__skeleton_of(const Dwarf_Die *die);

/* Needed before a scan of all units. */
struct error *units__relocate_all(struct units *units);

/* Or of one unit, with its line table and its lists. */
struct error *units__relocate(struct units *units, u32 number);

/* Or of just the header, the first DIE and the addresses of each. */
struct error *units__relocate_roots(struct units *units);

/* Only saves time: for a thread whose @scanner has just read the unit, ahead of units__die(). */
void units__study(struct units *units, struct scanner *scanner, u32 number);

/* The same with what an earlier run has found. */
void units__set_lone_root(struct units *units, u32 number, u64 root);

/* The first DIE of a unit, or of the one split off it. False for a unit of types, or none. */
bool units__die(struct units *units, u32 number, Dwarf_Die *die);

/* The same by its offset, through the handle that all units share. Nothing is remembered. */
bool units__open_among_all(struct units *units, u64 offset, Dwarf_Die *die);

/*
 * Calls @scan for each unit, on threads. It is given the thread's scanner, and an arena of the
 * thread's that lasts as long as @arena.
 */
struct unit_scan {
	void (*scan)(void *shared, struct scanner *scanner, struct arena *arena, size_t worker,
		     u32 number);
	void *shared;
	const struct numbers *only; /* NULL for all units */
	const char *work;	    /* what to call it, if not indexing */
};

void units__scan(struct units *units, struct arena *arena, struct unit_scan scan);

#endif
