/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_PERFDATA_SCRIPT_LINE_H
#define PERF_PERFDATA_SCRIPT_LINE_H

#include "util/stream/stream.h"

/* The line format of perf script. */

enum script_field {
	SCRIPT_COMM = 1 << 0,
	SCRIPT_PID = 1 << 1,
	SCRIPT_TID = 1 << 2,
	SCRIPT_CPU = 1 << 3,
	SCRIPT_TIME = 1 << 4,
	SCRIPT_PERIOD = 1 << 5,
	SCRIPT_EVENT = 1 << 6,
	SCRIPT_TRACE = 1 << 7,
	SCRIPT_IP = 1 << 8,
	SCRIPT_SYM = 1 << 9,
	SCRIPT_SYMOFF = 1 << 10,
	SCRIPT_DSO = 1 << 11,
	SCRIPT_SRCLINE = 1 << 12,
};

#define SCRIPT_DEFAULT_FIELDS \
	(SCRIPT_COMM | SCRIPT_TID | SCRIPT_CPU | SCRIPT_TIME | SCRIPT_EVENT | SCRIPT_TRACE)

struct script_style {
	unsigned int fields;
	bool has_chosen_fields; /* otherwise an event with a call chain shows it */
	bool hides_call_chains;
	bool shows_inlined;
	bool nanoseconds;
	size_t event_width; /* found at the first line */
};

/* "comm,time", "trace:comm,time" or "+pid,-cpu". A field that we lack fails with ENOTSUP. */
struct error *script_style__choose(struct script_style *style, const char *fields);

void format_script_line(struct script_style *style, struct stream *stream, const struct hit *hit,
			struct strbuf *text);

/* A line for each frame, with its place in the source. */
void format_call_chain(struct stream *stream, const struct hit *hit, struct strbuf *text);

#endif
