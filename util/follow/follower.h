/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_FOLLOW_FOLLOWER_H
#define PERF_FOLLOW_FOLLOWER_H

#include "util/follow/recording.h"
#include "util/trace/handlers.h"

/*
 * --why, --tree and --steps. The tracer pairs and filters the calls of the top function, as for
 * --calls. Beside it, this records what the thread does inside each; when the tracer reports a
 * call, its recording is there to be shown.
 *
 *	net.c         where the probes go
 *	recorder.c    what they send
 *	recording.c   the tree of calls that is built from that
 *	why.c         one view of it, by util/replay/; the others need only printing
 */

enum follow_view {
	VIEW_NONE,
	VIEW_WHY,
	VIEW_TREE,
	VIEW_STEPS,
};

/* One hit of a probe on a line of the top function. */
struct passed_line {
	const struct probe *probe;
	u64 time;
	const struct datum_value *data;
};

struct follower {
	struct companion companion; /* first, so that one pointer serves for both */
	enum follow_view view;
	struct probes tops; /* on the entries of the functions that the user has named */
	struct net net;
	struct recordings recordings;

	struct tracer_plan line_plan;
	struct plan_handlers line_handlers;

	bool guards_load;
	u64 last_check;
	unsigned int busy_checks;
	u64 gives_up_at; /* 0 until a signal has come */
};

/* Fails unless @plan has functions whose calls can be followed. */
struct error *follower__find_tops(struct follower *follower, const struct tracer_plan *plan);

/* Plans the lines of @spec for --steps. Needs net.functions.targets. */
struct error *follower__plan_lines(struct follower *follower, const struct probe_options *options,
				   const struct probe_spec *spec);

/* Adds its probes to @handlers, which are those of @plan. */
struct error *follower__join(struct follower *follower, const struct tracer_plan *plan,
			     struct plan_handlers *handlers);

/* To be called now and then. Fails if the probes cost other work too much. */
struct error *follower__check_load(struct follower *follower);

/* False soon after a signal: the calls that are left may take minutes. */
bool follower__may_retrace(struct follower *follower);

/* The call that began with the tracer's @entry; NULL if it was not recorded. */
struct invocation *follower__find(const struct follower *follower, const struct hit *entry,
				  bool has_returned, bool *is_cut);

#endif
