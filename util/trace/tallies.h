/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_TRACE_TALLIES_H
#define PERF_TRACE_TALLIES_H

#include "util/bpf/runtime.h"
#include "util/trace/table.h"

/*
 * Brings what the kernel has counted (util/bpf/tally.h) into a table, or into the summaries of the
 * points. A call is counted twice there: at its entry, and at its end under the entry's digest. The
 * difference is the calls that have not returned.
 */
struct tallies {
	struct table *table;
	struct runtime *runtime; /* NULL without BPF */
	struct idmap known;	 /* by digest */
	size_t sweep_at;
	u64 unplaced; /* of COUNTER_NO_TALLY, as far as the table has been told */
};

/* Takes the first hit of a tally. */
void tallies__learn(struct tallies *tallies, const struct hit *hit);

enum collection {
	TO_MAKE_ROOM,
	END_OF_INTERVAL,
	END_OF_TRACE, /* no hit can come, and calls that are under way count too */
};

/* Adds what is new. */
void tallies__collect(struct tallies *tallies, enum collection occasion);

/* Collects if enough tallies have come for those of dead processes to be worth forgetting. */
void tallies__tend(struct tallies *tallies);

#endif
