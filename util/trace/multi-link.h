/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_TRACE_MULTI_LINK_H
#define PERF_TRACE_MULTI_LINK_H

#include "util/stream/loss.h"
#include "util/trace/carriers.h"
#include "util/trace/task-guard.h"

/*
 * With CONFIG_FPROBE, one link arms the entries of many kernel functions at once, where each kprobe
 * takes milliseconds. It has only the registers of the arguments, and too little room for the
 * returns of calls that sleep, so all else stays with the carriers.
 */
struct multi_links {
	const struct task_guard *guard;
	VEC(struct multi_link) all;
};

/* Marks the handlers that it has attached. If the kernel will not have them, there are none. */
void multi_links__open(struct multi_links *links, const struct task_guard *guard,
		       struct placed_handlers *handlers);

void multi_links__report(const struct multi_links *links, struct losses *losses);
void multi_links__close(struct multi_links *links);

#endif
