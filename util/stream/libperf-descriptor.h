/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_STREAM_LIBPERF_DESCRIPTOR_H
#define PERF_STREAM_LIBPERF_DESCRIPTOR_H

struct perf_evsel;

/* The descriptor of an event that is open for one thread, on the CPU at @cpu_index of its map. */
int libperf_descriptor(struct perf_evsel *evsel, int cpu_index);

/* Call it before deleting an event: some versions of libperf then release its maps, some do not. */
void libperf_release_maps(struct perf_evsel *evsel);

#endif
