/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_DWARF_UNIT_INDEX_H
#define PERF_DWARF_UNIT_INDEX_H

#include "util/dwarf/units.h"

/* The index of where each unit starts and which addresses it covers. For search.c. */

struct error *units__open(struct units *units, struct debuginfo *debuginfo);

/* The number of the unit whose code holds @pc. */
bool units__number_at(struct units *units, struct image_addr pc, u32 *number);

#endif
