/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_TRACE_PAIRING_H
#define PERF_TRACE_PAIRING_H

#include "util/probe-event.h"
#include "util/trace/calls.h"

/* The hidden arguments by which calls.h pairs hits, and what each event's hits mean to it. */

enum event_role {
	ROLE_PLAIN,
	ROLE_ENTRY,
	ROLE_RETURN,
	ROLE_TAIL_CALL,
	ROLE_THROW,   /* an entry of the unwinder */
	ROLE_LANDING, /* one of its exits, where the stack is already the catcher's */
};

/* All zeros is an event that is not paired. */
struct pairing {
	enum event_role role;
	struct arrival arrival;
	struct departure departure;
	u32 condition; /* of a return instruction: see is_return_taken() */
	const struct idioms *idioms;
	unsigned int popped; /* what the return has taken off the stack before the probe */
	bool has_exits;	     /* and not the kernel's return probe */
	bool is_go;
	bool is_in_kernel;
};

/* Whether @returns sees the ends of the calls that pass @entry. */
bool ends_calls_of(const struct probe *returns, const struct probe *entry);

/*
 * @returns is a return probe of the same function, by ends_calls_of() if there is such a one, and
 * @probe itself if that is one. The first appends the arguments, which must stay the last.
 */
void record_position(struct probe *probe, const struct probe *returns);
void pairing__add_site(struct pairing *pairing, const void *function, const struct probe *probe,
		       const struct probe *returns);

/* The same two for the probes on the unwinder. */
void record_stack_pointer(struct probe *probe);
void pairing__add_unwinder(struct pairing *pairing, const struct probe *probe);

/* False if the hit stands alone: plain, in an inlined copy, or the exit of an unseen entry. */
bool pairing__take(const struct pairing *pairing, struct calls *calls, const struct hit *hit);

#endif
