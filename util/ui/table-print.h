/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_UI_TABLE_PRINT_H
#define PERF_UI_TABLE_PRINT_H

#include "util/trace/table.h"
#include "util/ui/summary-print.h"

/* The table of --by, --sum and --hist, as text, folded stacks or JSON. It is sorted first. */
void trace_printer__table(struct trace_printer *printer, struct table *table,
			  const struct table_options *options, struct shortfall shortfall);

#endif
