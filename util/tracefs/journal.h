/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_TRACEFS_JOURNAL_H
#define PERF_TRACEFS_JOURNAL_H

#include "util/tracefs/files.h"

/*
 * The probes that must go if their process dies. A journal is written in full before the first of
 * them is added, and its process keeps it locked, so one that can be locked has been abandoned.
 */
struct journal {
	const char *path; /* NULL if there was nowhere to write it */
	int fd;
	struct definitions definitions;
};

DEFINE_VEC(journals, struct journal *);

/* Call with tracefs locked. Where no journal can be kept, it warns and does without. */
struct journal *journal__create(struct probe_files *files, const struct definitions *definitions);

/* Deletes it. Otherwise it is abandoned when the context's arena goes. */
struct error *journal__finish(struct journal *journal);

/* Makes it list only @definitions. It must be abandoned next. */
struct error *journal__narrow(struct journal *journal, struct probe_files *files,
			      const struct definitions *definitions);

/* Leaves it for the next run. */
void journal__abandon(struct journal *journal);

/* A quick look that needs no lock. */
bool any_journal_is_abandoned(struct probe_files *files);

/* Call with tracefs locked. Each must then be finished or abandoned again. */
void adopt_abandoned_journals(struct probe_files *files, struct journals *journals);

#endif
