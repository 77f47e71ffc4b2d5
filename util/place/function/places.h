/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_PLACE_FUNCTION_PLACES_H
#define PERF_PLACE_FUNCTION_PLACES_H

#include "util/place/place.h"
#include "util/syntax/spec.h"

/* Appends the places of FUNC[@SRC][+OFF|%return], ordered by name and address. */
struct error *find_function_places(struct target *target, const struct probe_point *point,
				   bool no_inlines, struct probe_places *places);

/* Warns if the one name in @point has found @places in several scopes. */
void warn_of_namesakes(const struct probe_point *point, const struct probe_places *places);

#endif
