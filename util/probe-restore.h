/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_PROBE_RESTORE_H
#define PERF_PROBE_RESTORE_H

#include "util/probe-transaction.h"

/*
 * Puts back the events of @deletions as @before lists them, and drops them from @deletions. What
 * became of them is appended to @error. Needs the lock.
 */
void restore_events(struct probe_files *files, const struct listed_probes *before,
		    struct deletions *deletions, struct error *error);

#endif
