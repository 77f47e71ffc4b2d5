/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_TRACE_CARRIERS_H
#define PERF_TRACE_CARRIERS_H

#include "util/bpf/program.h"
#include "util/stream/events.h"
#include "util/tracefs/probe.h"

/*
 * A carrier is an event of tracefs that has no arguments and only runs a BPF program. Closing an
 * event waits for RCU, so each has as many sites as its program can tell apart by their addresses.
 */

#define CARRIER_SLOTS 4096

struct placed_handler {
	const struct probe *probe;
	const struct handler *handler;
	const struct trace_event *event; /* of the plan; NULL for a hidden entry */
	bool is_refused; /* a wildcard found the place, and the kernel would not have it */
	bool is_linked;	 /* multi-link.h has taken it, so it needs no carrier */
};

/* Handlers at one site run in this order. */
DEFINE_VEC(placed_handlers, struct placed_handler);

struct carried_handler {
	struct placed_handler *placed;
	struct carried_site *site;
};

struct carrier {
	const struct probe *first; /* it stands for all in its target and its kind of probe */
	const char *name;
	unsigned int phase; /* see slot_of() */
	bool only_records;  /* for a companion, so no hit of the tracer can be missed here */
	u64 taken[CARRIER_SLOTS / 64];
	size_t site_count;
	VEC(struct carried_handler) handlers;
};

struct carriers {
	struct context *context;
	struct probe_plan lines; /* for the caller to add */
	VEC(struct carrier *) all;
	struct trace_events events; /* after carriers__settle(), in parallel with @all */
	struct strmap sites;
};

void carriers__plan(struct carriers *carriers, struct context *context,
		    struct placed_handlers *handlers);

/* Once the lines are added: marks the handlers whose lines were dropped, and finds the events. */
struct error *carriers__settle(struct carriers *carriers);

/* All but the guard. */
struct program carrier__program(const struct carrier *carrier, struct arena *arena);

#endif
