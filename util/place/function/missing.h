/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_PLACE_FUNCTION_MISSING_H
#define PERF_PLACE_FUNCTION_MISSING_H

#include "util/syntax/spec.h"
#include "util/target/target.h"

/* Adds to @error what the user may have meant by @point, which has no places. */
struct error *explain_missing_function(struct error *error, struct target *target,
				       const struct probe_point *point)
	__attribute__((returns_nonnull));

#endif
