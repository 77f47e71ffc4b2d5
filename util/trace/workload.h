/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_TRACE_WORKLOAD_H
#define PERF_TRACE_WORKLOAD_H

#include "util/base/error.h"
#include "util/base/vec.h"

/* The command to trace. It waits before its exec, so that events can be attached to it first. */
struct workload {
	const char *name;
	int pid; /* 0 if there is none, or once it has been waited for */
	int gate;
	int status; /* as a shell would give it */
	int signal; /* that killed it, or 0 */
};

/* With no words there is no workload, and the other functions do nothing. */
struct error *workload__prepare(struct workload *workload, struct arena *arena,
				const struct strings *words);
struct error *workload__start(struct workload *workload);
bool workload__has_ended(struct workload *workload);

/*
 * Asks it to end with SIGTERM, and waits a little. Its status then stays 0,
 * and it has a signal only if it crashed.
 */
void workload__stop(struct workload *workload);

#endif
