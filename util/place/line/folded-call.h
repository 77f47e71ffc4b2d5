/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_PLACE_LINE_FOLDED_CALL_H
#define PERF_PLACE_LINE_FOLDED_CALL_H

#include "util/place/line/listing.h"

/* Whether the source calls @function where the code has neither a call nor an inlined copy. */
bool has_folded_call(const struct listing *listing, struct function_copy *function);

#endif
