/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_TRACEFS_RESTORE_H
#define PERF_TRACEFS_RESTORE_H

#include "util/syntax/filter.h"
#include "util/tracefs/journal.h"

/* Notes the events that @selection matches, with their filters. */
struct error *save_events(struct probe_files *files, const struct filter *selection,
			  struct replaced_events *saved);

/* Puts back those that are gone, and lists in @saved->restorations what became of them. */
void restore_events(struct probe_files *files, struct replaced_events *saved);

const char *restoration__describe(const struct restoration *restoration, struct arena *arena);

#endif
