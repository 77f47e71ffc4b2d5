/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_BASE_CLOCK_H
#define PERF_BASE_CLOCK_H

#include <time.h>

#include "util/base/compiler.h"

static inline u64 monotonic_ns(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * 1000000000ULL + now.tv_nsec;
}

static inline u64 monotonic_ms(void)
{
	return monotonic_ns() / 1000000;
}

#endif
