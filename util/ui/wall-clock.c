// SPDX-License-Identifier: GPL-2.0
#include "util/ui/wall-clock.h"

#include <stdlib.h>

#include "util/base/clock.h"

#define SECOND 1000000000ULL
#define CHECK_INTERVAL (SECOND / 10)
#define READINGS 3

/* A reading is believed only beyond its own uncertainty, so that the lines stay in order. */
static void compare_clocks(struct wall_clock *clock)
{
	for (int i = 0; i < READINGS; i++) {
		u64 before = monotonic_ns(), ahead, doubt;
		struct timespec wall;

		clock_gettime(CLOCK_REALTIME, &wall);
		clock->checked_at = monotonic_ns();
		doubt = clock->checked_at - before;
		ahead = wall.tv_sec * SECOND + wall.tv_nsec - before - doubt / 2;
		if ((u64)llabs((s64)(ahead - clock->ahead)) > doubt)
			clock->ahead = ahead;
	}
}

void wall_clock__format(struct wall_clock *clock, u64 time, bool with_date, struct strbuf *text)
{
	struct tm local = {};
	char whole[64] = "";
	long minutes;

	if (!clock->checked_at || time > clock->checked_at + CHECK_INTERVAL)
		compare_clocks(clock);
	time += clock->ahead;
	localtime_r(&(time_t){ (time_t)(time / SECOND) }, &local);
	strftime(whole, sizeof(whole), with_date ? "%FT%T" : "%T", &local);
	strbuf__addf(text, "%s.%06llu", whole, time % SECOND / 1000);
	minutes = labs(local.tm_gmtoff) / 60;
	if (with_date)
		strbuf__addf(text, "%c%02ld:%02ld", local.tm_gmtoff < 0 ? '-' : '+', minutes / 60,
			     minutes % 60);
}
