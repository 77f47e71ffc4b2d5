/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_PLACE_LINE_HITS_H
#define PERF_PLACE_LINE_HITS_H

#include "util/place/line/routes.h"

/* The probed instructions of the counted line, and what their surroundings show with no search. */
struct line_hits {
	struct routes *routes;
	struct body *body;
	const struct flow *flow;
	struct flow_indexes nodes;
};

bool line_hits__has_join(const struct line_hits *hits);

/*
 * Whether each leads straight to a call of the line. A call stays on its path, and if two paths
 * share one, clang gives it no line.
 */
bool line_hits__lead_to_calls(const struct line_hits *hits);

/* Without markers: the miscounts of a line that has left a loop, or moved into a test. */
unsigned int line_hits__doubt_order(const struct line_hits *hits);

#endif
