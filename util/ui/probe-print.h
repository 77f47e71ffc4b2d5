/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_UI_PROBE_PRINT_H
#define PERF_UI_PROBE_PRINT_H

#include "util/tracefs/list.h"
#include "util/tracefs/transaction.h"

/* The text of perf probe's results, worded as perf words them. */

void print_definitions(const struct probe_plan *plan);
void print_added(const struct probe_plan *plan);
void print_deletions(const struct deletions *deletions);
void print_listed(const struct definition *definition, const struct probe_position *position);

/* What print_listed() puts after "on". */
void format_listed_place(const struct definition *definition, const struct probe_position *position,
			 struct strbuf *text);

#endif
