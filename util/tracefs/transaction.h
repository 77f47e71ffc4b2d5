/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_TRACEFS_TRANSACTION_H
#define PERF_TRACEFS_TRANSACTION_H

#include "util/syntax/filter.h"
#include "util/tracefs/journal.h"
#include "util/tracefs/probe.h"

/*
 * Every change to the kernel's probes. Each function locks tracefs against other runs of perf,
 * undoes what a killed run left, and delays signals until the change is complete or undone
 * (util/base/interrupt.h).
 */

/*
 * Adds all of @plan, or leaves the kernel as it was. The plan then tells what was added: events may
 * have been numbered, and places of a wildcard that the kernel refuses are dropped with a warning.
 */
struct error *add_probes(struct probe_files *files, struct probe_plan *plan);

/*
 * The same for a plan whose names are fixed. Events that the kernel has already, with these sites
 * and values, move to @present. Another event under one of the names is an error.
 */
struct error *add_missing_probes(struct probe_files *files, struct probe_plan *plan, bool dry_run,
				 struct probe_plan *present);

/* Only gives @plan the names that add_probes() would give it now. */
struct error *rehearse_probes(struct probe_files *files, struct probe_plan *plan);

/*
 * Probes that live as long as this process. Close whatever records them before removing them.
 * Should they be in use then, or the process be killed, the next run removes them.
 */
struct error *add_temporary_probes(struct probe_files *files, struct probe_plan *plan,
				   struct journal **journal);
struct error *remove_temporary_probes(struct probe_files *files, struct journal *journal);

/* Only undoes what a killed run left, with a warning. Cheap when there is nothing. */
void recover_probes(struct probe_files *files);

enum deletion_outcome {
	DELETION_REMOVED,
	DELETION_IN_USE,
	DELETION_FAILED,
};

/* What really happened to one event. */
struct deletion {
	const char *group;
	const char *event;
	enum deletion_outcome outcome;
	struct error *error; /* NULL if it was removed; the arena owns it */
};

DEFINE_VEC(deletions, struct deletion);

/* Tries to delete each event that @filter matches. It is no error if one stays or none matches. */
struct error *delete_events(struct probe_files *files, const struct filter *filter, bool dry_run,
			    struct deletions *deletions);

/* Deletes, then adds. If either fails, what was deleted is put back wherever that is safe. */
struct error *replace_probes(struct probe_files *files, const struct filter *filter,
			     struct probe_plan *plan, struct deletions *deletions);

/* Removes the probes of @plan that the kernel has, and leaves others under the same names alone. */
struct error *withdraw_probes(struct probe_files *files, const struct probe_plan *plan,
			      bool dry_run, struct deletions *deletions);

/* One error with the messages of all that stayed, or NULL. */
struct error *deletions__failure(const struct deletions *deletions);

#endif
