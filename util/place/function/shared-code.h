/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_PLACE_FUNCTION_SHARED_CODE_H
#define PERF_PLACE_FUNCTION_SHARED_CODE_H

#include "util/place/place.h"

/* The other functions into which the real function at @place has been merged, or NULL. */
const char *list_sharers(const struct probe_place *place);

/* For an entry. */
void warn_of_shared_code(const struct probe_place *place);

#endif
