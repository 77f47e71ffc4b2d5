/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_PROBE_FINDER_H
#define PERF_PROBE_FINDER_H

#include "util/place/place.h"
#include "util/syntax/spec.h"

/* Appends the places of @point in @target. Finding none is no error. */
struct error *find_places(struct target *target, const struct probe_point *point,
			  const struct finder_options *options, struct probe_places *places);

/* The way back: @site as the point that a user would type for it. */
struct error *find_point(struct target *target, struct site site, struct probe_point *point);

#endif
