/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_BPF_AUTOMATON_H
#define PERF_BPF_AUTOMATON_H

#include "util/base/error.h"
#include "util/base/vec.h"

/* A glob as a table, so that matching takes one step for each character and never goes back. */

/* How many characters a program takes between two tests for the end. */
#define AUTOMATON_STRIDE 8

enum automaton_states {
	AUTOMATON_REJECTS, /* whatever follows */
	AUTOMATON_ACCEPTS,

	/* Each of these skips one character, so a text can be padded in front to whole strides. */
	AUTOMATON_PADDING,
	AUTOMATON_START = AUTOMATON_PADDING + AUTOMATON_STRIDE,
};

/* Added to the number of a state if the text so far fits. */
#define AUTOMATON_FITS_SHIFT 15

struct automaton_state {
	u16 next[256]; /* by character */
};

/* It has a power of two of states. */
DEFINE_VEC(automaton, struct automaton_state);

struct error *automaton__of_glob(struct arena *arena, const char *pattern,
				 struct automaton *automaton);

#endif
