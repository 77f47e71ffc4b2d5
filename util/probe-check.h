/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_PROBE_CHECK_H
#define PERF_PROBE_CHECK_H

#include "util/probe-place.h"
#include "util/syntax/definition.h"
#include "util/syntax/spec.h"

/* Drops the places that the kernel would refuse and says why; fails if that leaves none. */
struct error *drop_unprobeable_places(struct context *context, const struct probe_point *point,
				      struct probe_places *places);

/* Whether the kernel would read @definition's line as meant, and put the probe at @place. */
struct error *check_definition(const struct probe_place *place,
			       const struct definition *definition);

#endif
