/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_BPF_AUTOMATON_H
#define PERF_BPF_AUTOMATON_H

#include "util/base/error.h"
#include "util/base/vec.h"

/* A glob as a table, so that matching takes one step for each character and never goes back. */

#define AUTOMATON_REJECTS 0xfffe
#define AUTOMATON_ACCEPTS 0xffff

struct automaton_state {
	u16 next[256]; /* by character; the NUL always leads to one of the two verdicts */
};

/* It starts in the first. */
DEFINE_VEC(automaton, struct automaton_state);

struct error *automaton__of_glob(struct arena *arena, const char *pattern,
				 struct automaton *automaton);

#endif
