/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_DWARF_UNIT_LINES_H
#define PERF_DWARF_UNIT_LINES_H

#include <elfutils/libdw.h>

#include "util/dwarf/scan/scan.h"
#include "util/index/numbers.h"

/*
 * The scanner's line tables, found from any DIE of their unit. libdw takes ten times as long over
 * the rows, and reads them all to name one file. line.c and die.c ask libdw about what is not here.
 */
struct line_tables;
struct unit_lines;
struct units;

struct line_tables *line_tables__open(struct arena *arena, const struct scan_file *file);

/* Reads the expected rows of open units now, on threads. @numbers has no repeats. */
void units__read_lines(struct units *units, const struct numbers *numbers);

/* NULL if the DIE is in no open units. */
struct unit_lines *unit_lines__of(const Dwarf_Die *die);

/* The statements of @line will be asked for, or for 0 all rows. */
void unit_lines__expect(struct unit_lines *lines, u64 line);

/* Rows that include the statements of @line, if those have been read ahead. Else NULL. */
const struct scanned_rows *unit_lines__statements(struct unit_lines *lines, u64 line);

/* These give NULL if the scanner cannot tell. */
const struct scanned_rows *unit_lines__rows(struct unit_lines *lines);
const char *unit_lines__file(struct unit_lines *lines, u64 number);

#endif
