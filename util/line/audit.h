/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_LINE_AUDIT_H
#define PERF_LINE_AUDIT_H

#include "util/line/miscount.h"
#include "util/line/routes.h"
#include "util/probe-place.h"

/* How the hits of @places can differ from the passes through the counted stop of @routes. */
unsigned int audit_places(struct routes *routes, struct body *body, const struct flow *flow,
			  const struct probe_places *places);

#endif
