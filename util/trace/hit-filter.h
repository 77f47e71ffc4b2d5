/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_TRACE_HIT_FILTER_H
#define PERF_TRACE_HIT_FILTER_H

#include "util/syntax/condition.h"
#include "util/trace/hit-text.h"

/*
 * A condition on the values of one event, as they are printed. The kernel knows only their bits,
 * so it drops the hits that surely fail, and the others are tested here.
 */
struct hit_filter;

/* With @names_errors, the first argument is the result of a kernel function. */
struct error *hit_filter__new(struct context *context, const struct condition *condition,
			      const struct definition *definition, bool names_errors,
			      const struct hit_filter **result);

/* What the kernel is to test first, or NULL for nothing. */
const char *hit_filter__for_kernel(const struct hit_filter *filter, struct arena *arena);

/* Of a hit that the kernel has let through. No comparison holds for a fault, nor its opposite. */
bool hit_filter__accepts(const struct hit_filter *filter, const struct hit *hit,
			 const struct values *values);

#endif
