/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_STREAM_UNWIND_H
#define PERF_STREAM_UNWIND_H

#include "util/base/strbuf.h"
#include "util/stream/symbolize.h"

/*
 * Finds a program's call chain in a copy of its registers and stack, by the unwind rules (CFI) of
 * the files that it had mapped. The process itself is not needed. Code that has no rules is passed
 * by its frame pointer.
 */

/* Ends a chain whose outer frames were not copied. It lies among perf's marks of contexts. */
#define CHAIN_CUT ((u64)-4000)

struct unwinding {
	struct symbolizer *symbolizer;
	const struct task *task;
	const struct user_state *state;
	const struct arch *kernel;
	int (*offset_of)(const struct arch *kernel, const char *name); /* among the registers */
};

/* Appends PERF_CONTEXT_USER and the addresses, 8 bytes each. */
void unwind(const struct unwinding *unwinding, struct strbuf *chain);

#endif
