/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_PLAN_FILE_H
#define PERF_PLAN_FILE_H

#include "util/base/arena.h"
#include "util/base/error.h"

/* Fails if @path holds something other than a plan, as when the user has swapped two arguments. */
struct error *plan_file__check_replaceable(struct arena *arena, const char *path);

/* A failure keeps the old plan whole, also where @path is a symbolic link to it. */
struct error *plan_file__write(struct arena *arena, const char *path, const char *text);

#endif
