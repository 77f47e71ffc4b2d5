/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_DWARF_LINE_H
#define PERF_DWARF_LINE_H

#include "util/dwarf/debuginfo.h"

struct source_line {
	const char *file;
	int number;
};

/* The line that the instruction at @pc was compiled from, as addr2line reports it. */
bool line_at(Dwarf_Die *die_in_unit, struct image_addr pc, struct source_line *line);

/* The first address after @entry at which the frame is set up and holds the parameters. */
bool prologue_end(Dwarf_Die *subprogram, struct image_addr entry, struct image_addr *end);

#endif
