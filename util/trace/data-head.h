/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_TRACE_DATA_HEAD_H
#define PERF_TRACE_DATA_HEAD_H

#include "util/base/strbuf.h"
#include "util/trace/capture.h"
#include "util/trace/data-layout.h"

/* All of a perf.data file but its records. */
struct data_head {
	struct data_header header;
	struct strbuf bytes; /* what precedes the records */
	struct strbuf table; /* what follows them */
};

void data_head__build(struct data_head *head, const struct capture *capture,
		      const struct strings *command_line);
void data_head__release(struct data_head *head);

#endif
