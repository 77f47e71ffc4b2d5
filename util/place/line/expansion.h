/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_PLACE_LINE_EXPANSION_H
#define PERF_PLACE_LINE_EXPANSION_H

#include "util/place/line/body.h"

/*
 * Functions that a macro defines, such as the kernel's trace_*(). All their statements have the
 * line and the column of the declaration, so each of gcc's markers looks like that of an entry.
 */

bool is_all_at_one_spot(struct body *body, const struct function_copy *copy);

/* Whether on each path to @marker the last statement was one of the callers of @copy. */
bool follows_caller(struct body *body, const struct flow *flow, const struct function_copy *copy,
		    const struct body_row *marker);

#endif
