/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_PERFDATA_HEAD_H
#define PERF_PERFDATA_HEAD_H

#include "util/base/strbuf.h"
#include "util/perfdata/layout.h"
#include "util/stream/capture.h"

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
