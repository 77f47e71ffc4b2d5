/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_TRACE_OWN_HITS_H
#define PERF_TRACE_OWN_HITS_H

#include "util/expr/expr.h"
#include "util/trace/readers.h"
#include "util/tracefs/probe.h"

/* Keeps perf out of a trace of the whole machine. All zeros but the first is the start. */
struct own_hits {
	const struct output_readers *readers; /* these count as perf */
	bool has_searched;
	const struct kernel_variable *counter; /* NULL if none was found */
	unsigned int offset;
};

/*
 * A lowered tree that is 0 if perf itself has caused the hit of @probe. An interrupt is not perf's
 * for having come while that ran.
 */
const struct expr *own_hits__exclude(struct own_hits *own, const struct probe *probe,
				     struct expr_pool *pool);

#endif
