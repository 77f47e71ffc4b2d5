/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_ELF_OVERLAP_H
#define PERF_ELF_OVERLAP_H

#include "util/elf/file.h"

/*
 * Whether sections share bytes with each other or with the headers. No linker writes such a file,
 * and a write to one section would change what has been checked of another.
 */
bool elf_file__has_overlaps(const struct elf_file *file);

#endif
