/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_DWARF_SUPPLEMENT_H
#define PERF_DWARF_SUPPLEMENT_H

#include <elfutils/libdw.h>

#include "util/elf/file.h"

/* The two kinds of dwz output that elfutils 0.188 cannot read as they are. */

/* A supplement that holds nothing but strings, which libdw takes for a file without DWARF. */
struct error *open_string_supplement(struct arena *arena, const struct elf_file *supplement,
				     Dwarf **result);

/* Replaces *@file, if it refers to a DWARF 5 supplement, with a copy that libdw can follow. */
struct error *respell_supplement_references(struct arena *arena, struct elf_file **file);

#endif
