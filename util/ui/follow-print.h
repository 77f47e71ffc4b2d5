/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_UI_FOLLOW_PRINT_H
#define PERF_UI_FOLLOW_PRINT_H

#include "util/follow/follower.h"
#include "util/ui/trace-print.h"

/* Prints one call as --calls does, and the view of its recording. See following.adoc. */
void print_followed_call(struct trace_printer *printer, struct follower *follower,
			 const struct hit *entry, const struct call_end *end);

#endif
