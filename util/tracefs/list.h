/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_TRACEFS_LIST_H
#define PERF_TRACEFS_LIST_H

#include "util/syntax/filter.h"
#include "util/syntax/spec.h"
#include "util/target/target.h"
#include "util/tracefs/files.h"

/* Where a listed probe is, in the user's terms. */
struct probe_position {
	struct probe_point point;
	const char *container; /* a module or a program; NULL in vmlinux */
	const char *staleness; /* completes "the file ..."; NULL unless that has changed */
};

/* Never fails: what cannot be resolved is given as the kernel lists it. */
void locate_listed_probe(struct targets *targets, const struct definition *definition,
			 struct probe_position *position);

/* Appends one line of each event that @filter matches. */
void select_events(struct arena *arena, const struct listed_probes *probes,
		   const struct filter *filter, struct listed_probes *events);

#endif
