/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_UI_SUMMARY_PRINT_H
#define PERF_UI_SUMMARY_PRINT_H

#include "util/stream/capture.h"
#include "util/ui/trace-print.h"

/* --summary, and what qualifies any count. */

/* The losses that an answer may suffer from. */
struct shortfall {
	bool exists;
	u64 count; /* of those that were counted */
};

/* Of @point, or of any if that is NULL. */
struct shortfall find_shortfall(const struct tracer_plan *plan, const struct traced_point *point,
				const struct capture *capture);

/* The lines that follow a count of @point. */
void format_caveats(const struct traced_point *point, struct strbuf *text);

void trace_printer__summary(struct trace_printer *printer, const struct traced_point *point,
			    struct shortfall shortfall);

#endif
