/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_DWARF_SEARCH_H
#define PERF_DWARF_SEARCH_H

#include "util/base/name-pattern.h"
#include "util/dwarf/debuginfo.h"

/*
 * Searches over all units. Nothing else walks the whole of the DWARF. A search has three steps:
 *
 *	the index     says which units have the name (unit-search.h)
 *	the scanner   finds the offsets of the DIEs in those units (scan/scan.h)
 *	libdw         reads only those DIEs (units.h)
 *
 * Where the scanner has had to read many units, its answer is saved (util/index/answer.h).
 *
 * DIEs of different units may belong to different libdw handles. Compare them with die__equal(),
 * and reach other DIEs through attributes or through this file, never by a walk over a handle's
 * units.
 */

/* Appends each subprogram and inlined copy that has code and whose DW_AT_name matches. */
struct error *debuginfo__find_functions(struct debuginfo *debuginfo, struct name_pattern name,
					struct dies *found);

/* Some of the units. NULL stands for all of them. */
struct unit_choice;

/* Leaves out most of the units that are not @path and have no function that is declared there. */
const struct unit_choice *debuginfo__units_about(struct debuginfo *debuginfo, const char *path);

/* Whether @pc is in the code of a unit that is left out. */
bool unit_choice__leaves_out(const struct unit_choice *choice, struct image_addr pc);

struct error *debuginfo__find_functions_in(struct debuginfo *debuginfo,
					   const struct unit_choice *choice,
					   struct name_pattern name, struct dies *found);

/* Appends the matching names of such functions, each once, in no order. It reads no DIEs. */
struct error *debuginfo__function_names(struct debuginfo *debuginfo, struct name_pattern name,
					struct strings *found);

/* Appends each unit whose line table names a file that path_tail_matches() @path. */
struct error *debuginfo__find_units_with_file(struct debuginfo *debuginfo, const char *path,
					      struct dies *found);

/* The unit whose code holds @pc. The tests check the index of addresses through this. */
bool debuginfo__unit_at(struct debuginfo *debuginfo, struct image_addr pc, Dwarf_Die *unit);

/* The first subprogram whose code holds @pc. */
bool debuginfo__subprogram_at(struct debuginfo *debuginfo, struct image_addr pc,
			      Dwarf_Die *subprogram);

/* The subprogram into which @copy, with code at @pc, is inlined. */
bool debuginfo__subprogram_around(struct debuginfo *debuginfo, const Dwarf_Die *copy,
				  struct image_addr pc, Dwarf_Die *subprogram);

/* Appends every unit but those of types. It is slow on a large file. */
struct error *debuginfo__all_units(struct debuginfo *debuginfo, struct dies *found);

/* Appends the subprograms of @unit that have code, at any depth, in order. */
void debuginfo__subprograms_in(struct debuginfo *debuginfo, Dwarf_Die *unit, struct arena *arena,
			       struct dies *found);

/* Only saves time: looks for the units of @name now, while the symbols are still being sorted. */
void debuginfo__expect_functions(struct debuginfo *debuginfo, struct name_pattern name);

/* The statements of @line, or for 0 all rows, in the line table of the unit that holds @die. */
struct expected_line {
	Dwarf_Die die;
	u64 line;
};

DEFINE_VEC(expected_lines, struct expected_line);

/* Only saves time: reads them on threads. */
void debuginfo__expect_lines(struct debuginfo *debuginfo, const struct expected_lines *expected);

#endif
