/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_PERFDATA_WRITER_H
#define PERF_PERFDATA_WRITER_H

#include "util/perfdata/head.h"

/* Writes a perf.data file. Whenever it stops, the file holds whole records only. */
struct data_writer {
	struct arena *arena;
	const char *path;
	const char *draft; /* the file's name until it is published */
	int fd;
	struct data_head head;
	struct strbuf pending;
	u64 end; /* of the records in the file */
	u64 samples;
	bool round_has_records;
	bool has_failed;
};

/* Leaves what is at @path alone. A file that is never published goes with the context's arena. */
struct error *data_writer__create(const struct capture *capture, const char *path,
				  const struct strings *command_line, struct data_writer **result);

/* Gives the file its name, and adds ".old" to that of the one before. */
struct error *data_writer__publish(struct data_writer *writer);

struct record_sink data_writer__sink(struct data_writer *writer);
struct error *data_writer__end_round(struct data_writer *writer);

/* Completes the file, also after a failed write. */
struct error *data_writer__finish(struct data_writer *writer);

#endif
