/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_FOLLOW_RECALL_H
#define PERF_FOLLOW_RECALL_H

#include "util/display/display.h"
#include "util/follow/function.h"

/*
 * Values that are worked out afterwards, from the registers and the stack that a probe has sent.
 * So no function needs a program of its own, and only those that ran need their debug info.
 */

struct recalled_value {
	const char *name;
	const struct display *display; /* NULL if the value is not known */
	struct display_input input;
};

DEFINE_VEC(recalled_values, struct recalled_value);

/* @state is that of @call at the place that @variable is for. */
struct recalled_value recall_value(struct arena *arena, const struct invocation *call,
				   const struct replay_machine *state,
				   const struct named_facts *variable);

void recall_arguments(struct arena *arena, const struct invocation *call,
		      struct recalled_values *arguments);
struct recalled_value recall_result(struct arena *arena, const struct invocation *call);

/* The result's register, and the error that it stands for in the kernel or else 0. */
u64 raw_result(const struct invocation *call);
int result_errno(const struct invocation *call);

#endif
