/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_UI_WALL_CLOCK_H
#define PERF_UI_WALL_CLOCK_H

#include "util/base/strbuf.h"

/* Turns times of CLOCK_MONOTONIC into the time of day. All zeros is the start. */
struct wall_clock {
	u64 ahead;	/* of the monotonic clock, in nanoseconds */
	u64 checked_at; /* the wall clock can be set, and goes on while the machine sleeps */
};

/* In local time: "14:03:07.120345", or @with_date as RFC 3339 has it. */
void wall_clock__format(struct wall_clock *clock, u64 time, bool with_date, struct strbuf *text);

#endif
