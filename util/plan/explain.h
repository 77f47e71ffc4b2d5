/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_PLAN_EXPLAIN_H
#define PERF_PLAN_EXPLAIN_H

#include "util/tracefs/probe.h"

/* What --explain shows beyond the plan itself. Values are in each argument's facts. */

struct explained_frame {
	const char *function;
	const char *file; /* NULL if unknown */
	int line;
};

struct explained_site {
	const struct probe *probe;

	/* The innermost function, at the site's line; then each caller that it is inlined in. */
	VEC(struct explained_frame) frames;

	/* At link time, or in the section of a module. With only kallsyms, at run time. */
	bool has_address;
	u64 address;
};

struct explanation {
	const char *engine, *engine_reason; /* that of --trace on this machine; else NULL */
	struct target_list targets;
	VEC(struct explained_site) sites;
};

void probe_plan__explain(const struct probe_plan *plan, struct arena *arena,
			 struct explanation *explanation);

#endif
