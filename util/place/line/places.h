/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_PLACE_LINE_PLACES_H
#define PERF_PLACE_LINE_PLACES_H

#include "util/place/line/listing.h"
#include "util/place/place.h"
#include "util/syntax/spec.h"

/* Appends the places of FUNC:N, SRC:N or a lazy pattern. An unknown FUNC or SRC is no error. */
struct error *find_line_places(struct target *target, const struct probe_point *point,
			       const struct finder_options *options, struct probe_places *places);

/* Appends the places of line @number of @listing's file: one hit for each pass, or a warning. */
struct error *listing__find_places(const struct listing *listing, int number, bool no_inlines,
				   struct probe_places *places);

/* Adds to @error, which says that @point was not found, if debug info or its file is lacking. */
struct error *explain_missing_source(struct error *error, struct target *target,
				     const struct probe_point *point);

#endif
