// SPDX-License-Identifier: GPL-2.0
/*
 * libperf's public interface keeps its descriptors to itself, and filters, IDs and polling need
 * them. This file alone is compiled against its internal headers, whose types clash with ours.
 */
#include "util/trace/libperf-descriptor.h"

#if __has_include(<linux/refcount.h>) /* only with the include path that libperf.mk gives it */
#include <internal/evsel.h>
#include <internal/xyarray.h>

int libperf_descriptor(struct perf_evsel *evsel, int cpu_index)
{
	const int *fd = xyarray__entry(evsel->fd, cpu_index, 0);

	return fd ? *fd : -1;
}
#endif
