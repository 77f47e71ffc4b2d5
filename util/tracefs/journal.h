/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_TRACEFS_JOURNAL_H
#define PERF_TRACEFS_JOURNAL_H

#include "util/tracefs/files.h"

/* The events that a command deletes in order to add others. */
struct replaced_events {
	struct listed_probes probes;
	struct strmap filters; /* by event key */

	/* Set by restore_events(), for each that was gone. */
	VEC(struct restoration {
		const struct definition *event;
		const char *failure; /* NULL if it is back */
	})
	restorations;
};

/*
 * The probes that must go if their process dies. A journal is written in full before the first of
 * them is added, and its process keeps it locked, so one that can be locked has been abandoned.
 */
struct journal {
	const char *path; /* NULL if there was nowhere to write it */
	int fd;
	struct definitions definitions;
	struct replaced_events replaced; /* these must come back */
};

DEFINE_VEC(journals, struct journal *);

struct journal *journal__new(struct arena *arena);

/*
 * Writes it, or replaces what it said before. Call with tracefs locked. Fails if no journal can be
 * kept, unless the context is unguarded.
 */
struct error *journal__save(struct journal *journal, struct probe_files *files);

/* Deletes it. Otherwise it is abandoned when the context's arena goes. */
struct error *journal__finish(struct journal *journal);

/* Leaves it for the next run. */
void journal__abandon(struct journal *journal);

/* A quick look that needs no lock. */
bool any_journal_is_abandoned(struct probe_files *files);

/* Call with tracefs locked. Each must then be finished or abandoned again. */
void adopt_abandoned_journals(struct probe_files *files, struct journals *journals);

#endif
