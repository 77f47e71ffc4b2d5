/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_PLACE_LINE_AUDIT_H
#define PERF_PLACE_LINE_AUDIT_H

#include "util/place/line/miscount.h"
#include "util/place/line/routes.h"
#include "util/place/place.h"

/* How the hits of @places can differ from the passes through the counted stop of @routes. */
unsigned int audit_places(struct routes *routes, struct body *body, const struct flow *flow,
			  const struct probe_places *places);

#endif
