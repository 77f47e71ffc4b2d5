/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_PLACE_LINE_BYPASS_H
#define PERF_PLACE_LINE_BYPASS_H

#include "util/place/line/walk.h"

struct bypass {
	bool is_bypassed; /* some path gets to those lines, but not through the leader */
	bool is_followed; /* some path gets there through it */
	bool is_left;	  /* some path leaves the copy after the leader, and not through them */
};

/* How the lines after @leader, up to @last, are reached in the walk's copy. */
struct bypass line_walk__find_bypass(const struct line_walk *walk, int leader, int last);

/* Whether some path runs a store or a branch of the line, and meets none of its probes. */
bool line_walk__runs_without_a_hit(const struct line_walk *walk);

/*
 * Needs no outline: whether the nearer outcome of the line's test can be reached without the test.
 */
bool line_walk__is_test_bypassed(const struct line_walk *walk);

/* Whether the last call on some way to @loop is a copy of one of its own. */
bool line_walk__has_peeled_turn(const struct line_walk *walk, const struct line_loop *loop);

/* Whether a turn of the line's loop has been copied to before the loop, without the line. */
bool line_walk__is_lost_in_peeled_turn(const struct line_walk *walk);

#endif
