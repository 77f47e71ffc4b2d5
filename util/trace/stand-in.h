/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_TRACE_STAND_IN_H
#define PERF_TRACE_STAND_IN_H

#include "util/stream/events.h"
#include "util/tracefs/transaction.h"

/* Temporary copies of events that exist, with the witnesses (witness.h) that those lack. */
struct stand_ins {
	struct probe_files *files;
	struct journal *journal; /* NULL if there are none */
};

/*
 * Replaces each of @events that may fail to read a number by a copy. @definitions has one for each
 * event, or NULL where its source types are unknown, and is changed to match.
 */
struct error *stand_ins__add(struct stand_ins *stand_ins, struct context *context,
			     struct trace_events *events, const struct definition **definitions);

/* Once nothing records them. */
struct error *stand_ins__remove(struct stand_ins *stand_ins);

#endif
