/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_DEBUG_FILE_H
#define PERF_DEBUG_FILE_H

#include "util/base/context.h"
#include "util/elf/file.h"

/* Debug info that is installed apart. A file counts only if its build ID is the one asked for. */

/* The first of @paths that fits, one with DWARF before one with only symbols; or NULL. */
struct elf_file *first_matching_file(struct context *context, const struct strings *paths,
				     const char *build_id);

/* Appends the path at which distributions keep the debug file of @build_id, if that is not NULL. */
void add_build_id_path(struct context *context, const char *build_id, struct strings *paths);

/* NULL if there is none. */
struct elf_file *find_debug_file(struct context *context, const struct elf_file *image);

#endif
