/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_DWARF_SUPPLEMENT_H
#define PERF_DWARF_SUPPLEMENT_H

#include <elfutils/libdw.h>

#include "util/elf/file.h"

/* The two kinds of dwz output that elfutils 0.188 cannot read as they are. */

/* A supplement that holds nothing but strings, which libdw takes for a file without DWARF. */
struct error *open_string_supplement(struct arena *arena, const struct elf_file *supplement,
				     Dwarf **result);

/* The references of @file into a DWARF 5 supplement. Call it before libdw opens @file. */
void respell_supplement_references(struct arena *arena, const struct elf_file *file);

#endif
