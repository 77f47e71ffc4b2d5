/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_TRACE_HANDLERS_H
#define PERF_TRACE_HANDLERS_H

#include "util/trace/companion.h"
#include "util/trace/tracer-plan.h"

/*
 * What the kernel is to do at each probe of a plan. A record's ID is the place of its meaning in
 * the plan, and it has these data:
 *
 *	those of each argument
 *	the filter's verdict, if the meaning has one
 *	what a question needs
 *	the numbers for pairing, unless the kernel counts
 *	with -g, the kernel's call chain and the program's
 */
struct plan_handlers {
	struct handler *by_meaning;
	struct placed_handlers placed; /* those and the hidden entries */
	struct companion *companion;   /* may be NULL */
	bool needs_symbols;
	size_t max_string; /* 0 is the default */
};

struct handler_options {
	bool with_chains;
	bool takes_all_tasks; /* but perf */
	size_t max_string;
};

/* Settles @plan too, and touches nothing in the kernel. */
struct error *plan_handlers__make(struct plan_handlers *handlers, struct tracer_plan *plan,
				  struct handler_options options);

#endif
