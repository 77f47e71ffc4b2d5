/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_PERFDATA_READER_H
#define PERF_PERFDATA_READER_H

#include "util/perfdata/layout.h"
#include "util/stream/stream.h"

/*
 * Reads a perf.data file, which may be hostile, in constant memory. Nothing is printed: warnings
 * become notes of the context. A file that is sound but beyond us fails with ENOTSUP.
 */
struct data_reader {
	struct stream *stream;
	const char *path;
	int fd;
	u64 file_size;
	struct data_header header;
	bool is_cut_off;
	bool lacks_formats;
	bool probes_are_unchanged; /* the user says so, and the running ones may describe it */
};

/* Reads the events into @reader->stream. The file closes with the context's arena. */
struct error *data_reader__open(struct context *context, const char *path,
				struct data_reader **result);

/* Delivers all its hits. */
struct error *data_reader__run(struct data_reader *reader, struct stream_handlers handlers);

#endif
