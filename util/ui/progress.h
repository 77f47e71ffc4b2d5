/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_UI_PROGRESS_H
#define PERF_UI_PROGRESS_H

#include "util/base/arena.h"
#include "util/base/progress.h"

/* Shows one line on stderr after a second, and erases it. NULL if stderr is no terminal. */
struct progress *terminal_progress__new(struct arena *arena);

#endif
