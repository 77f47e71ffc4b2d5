/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_PLACE_FUNCTION_TWINS_H
#define PERF_PLACE_FUNCTION_TWINS_H

#include "util/place/place.h"

/*
 * Whether @place only leads on to another function that the compiler made of the same source, so
 * that to probe both would count a call twice. With @bodies_only, inlined copies are not probed.
 */
bool hands_over_to_twin(const struct probe_place *place, bool bodies_only);

/* Of one function's pieces, drops those by which a call would hit twice. Returns the new count. */
size_t drop_chained_versions(struct probe_place *pieces, size_t count);

#endif
