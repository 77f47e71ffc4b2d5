/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_BASE_PRIVATE_FOLDER_H
#define PERF_BASE_PRIVATE_FOLDER_H

#include <sys/stat.h>

#include "util/base/arena.h"

/* "$VARIABLE/perf-probe", or else "$HOME/IN_HOME/perf-probe"; NULL if neither is set. */
const char *private_folder__path(struct arena *arena, const char *variable, const char *in_home);

/* A descriptor, or -1 if the folder is missing or another user could write to it. */
int private_folder__open(const char *path, bool create);

/* Whether the effective user owns the file and nobody else may write to it. */
bool is_ours_alone(const struct stat *status);

#endif
