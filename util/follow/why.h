/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_FOLLOW_WHY_H
#define PERF_FOLLOW_WHY_H

#include "util/follow/locate.h"
#include "util/follow/net.h"
#include "util/follow/recall.h"

/* The chain of calls through which a result has come up, as far as it can be told. */

struct chain_link {
	struct source_spot spot;
	const struct invocation *call; /* NULL for an inlined one */
	bool is_test;		       /* it has decided its function's result */
	struct recalled_values values;
};

DEFINE_VEC(chain_links, struct chain_link);

enum why_verdict {
	VERDICT_LINE,	  /* the last link is the cause */
	VERDICT_FUNCTION, /* it is in that link's function */
	VERDICT_PARTIAL,  /* it was followed only so far */
};

struct why_answer {
	enum why_verdict verdict;
	struct chain_links chain;
	struct chain_links candidates; /* in the last link's function; one is the true one */
	const char *note;	       /* a sentence, or NULL */
	const char *also;	       /* what --also would take further, or NULL */
};

/* @call is over, and its recording is whole. */
void explain_result(struct arena *arena, struct net *net, struct invocation *call,
		    struct why_answer *explanation);

/* What the call at @line, which has no probes, leads to. @made is its recording, or NULL. */
const char *name_unknown_callee(const struct invocation *caller, u32 line,
				const struct invocation *made);

#endif
