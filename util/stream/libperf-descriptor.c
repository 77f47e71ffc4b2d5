// SPDX-License-Identifier: GPL-2.0
/*
 * libperf's public interface keeps its descriptors to itself, and filters, IDs and polling need
 * them. This file alone is compiled against its internal headers, whose types clash with ours.
 */
#include "util/stream/libperf-descriptor.h"

#if __has_include(<linux/refcount.h>) /* only with the include path that libperf.mk gives it */
#include <internal/evsel.h>
#include <internal/xyarray.h>
#include <perf/cpumap.h>
#include <perf/threadmap.h>

int libperf_descriptor(struct perf_evsel *evsel, int cpu_index)
{
	const int *fd = xyarray__entry(evsel->fd, cpu_index, 0);

	return fd ? *fd : -1;
}

void libperf_release_maps(struct perf_evsel *evsel)
{
	perf_cpu_map__put(evsel->cpus);
	perf_thread_map__put(evsel->threads);
	evsel->cpus = NULL;
	evsel->threads = NULL;
}
#endif
