/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_ELF_RELOCATE_H
#define PERF_ELF_RELOCATE_H

#include "util/elf/layout.h"

/*
 * Applies the relocations of a module's debug sections, in memory, against the bases in @map.
 * Addresses in its DWARF are then those of the layout. Call it once for a file.
 */
struct error *relocate_debug_sections(struct elf_file *file, const struct section_map *map);

#endif
