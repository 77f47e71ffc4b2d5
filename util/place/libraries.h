/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_PLACE_LIBRARIES_H
#define PERF_PLACE_LIBRARIES_H

#include "util/target/target.h"

/* Which libraries a file needs, and which it is. */

/* Of those that one needs, only so many are opened. */
#define MAX_LIBRARIES 64

/* Appends the names in the entries of .dynamic that have @tag, unless they are there already. */
void read_dynamic_names(struct arena *arena, const struct elf_file *file, s64 tag,
			struct strings *names);

/* Any part of it counts, such as libm and the loader. */
bool names_c_library(const char *name);
bool is_c_library(const struct target *target);

#endif
