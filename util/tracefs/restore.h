/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_TRACEFS_RESTORE_H
#define PERF_TRACEFS_RESTORE_H

#include "util/tracefs/transaction.h"

/* Notes in @filters, by event key, the filter of each of @probes that @selection matches. */
void save_filters(struct probe_files *files, const struct listed_probes *probes,
		  const struct filter *selection, struct strmap *filters);

/*
 * Puts back the events of @deletions as @before lists them, and drops them from @deletions. What
 * became of them is appended to @error. Needs the lock.
 */
void restore_events(struct probe_files *files, const struct listed_probes *before,
		    const struct strmap *filters, struct deletions *deletions, struct error *error);

#endif
