/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_PROBE_EVENT_H
#define PERF_PROBE_EVENT_H

#include "util/probe/resolve.h"
#include "util/tracefs/check.h"
#include "util/tracefs/probe.h"

/* spec -> places -> arguments -> anchor -> name -> checked definitions, appended to @plan. */
struct error *probe_plan__add(struct probe_plan *plan, struct targets *targets,
			      const struct probe_options *options, const struct probe_spec *spec);

/* Fails if @caveats, which are those of @point, hold a reason to refuse it. */
struct error *check_count(const struct caveats *caveats, const struct probe_point *point);

#endif
