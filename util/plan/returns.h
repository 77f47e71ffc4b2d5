/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_PLAN_RETURNS_H
#define PERF_PLAN_RETURNS_H

#include "util/probe/options.h"
#include "util/tracefs/files.h"
#include "util/tracefs/probe.h"

/*
 * A plan's return probe on a program is judged where it is applied, since that is where the
 * program's libraries are. Both functions take the probes of saved_plan__probes().
 */

/* Moves those that could do harm to the exits, unless the kernel has them already. */
struct error *settle_saved_returns(struct probe_plan *plan, struct targets *targets,
				   struct probe_files *files, enum return_method method);

/*
 * For --undo: replaces each probe that was moved to the exits by the lines that the kernel has for
 * it. The program's file is not needed.
 */
struct error *find_moved_returns(struct probe_plan *plan, struct probe_files *files);

#endif
