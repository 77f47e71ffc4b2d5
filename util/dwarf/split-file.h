/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_DWARF_SPLIT_FILE_H
#define PERF_DWARF_SPLIT_FILE_H

#include "util/base/arena.h"
#include "util/base/error.h"

/* A .dwo or .dwp of -gsplit-dwarf, laid out for libdw: plain, and with one section of each name. */
struct split_file;

struct error *split_file__open(struct arena *arena, const char *path, struct split_file **result);

/* Whether it is a package with type units that libdw will not find. */
bool split_file__loses_types(const struct split_file *file);

/* A path at which libdw finds the unit with @id, until the next call; NULL if it is not there. */
const char *split_file__show_unit(struct split_file *file, u64 id);

#endif
