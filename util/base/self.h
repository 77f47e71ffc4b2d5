/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_BASE_SELF_H
#define PERF_BASE_SELF_H

#include "util/base/arena.h"

/*
 * The path of a file that comes with the program, or NULL if it is not there. Such files lie
 * beside the executable, in the source tree and after "make install" alike (RUNTIME_FILES).
 */
const char *runtime_file(struct arena *arena, const char *relative_path);

#endif
