/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_BASE_MISSING_FILE_H
#define PERF_BASE_MISSING_FILE_H

#include "util/base/error.h"

/* If @error says that @path, which the user typed, does not exist, appends the next step. */
struct error *advise_on_path(struct error *error, const char *path);

#endif
