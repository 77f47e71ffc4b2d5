/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_PROBE_RESOLVE_H
#define PERF_PROBE_RESOLVE_H

#include "util/probe/options.h"

/* Which target a spec is for, and where its point is there. */

/* The target that -x, -m or -k selects. */
struct error *select_target(struct targets *targets, const struct probe_options *options,
			    struct target **target);

/* The places of @point there; without -m or -x, those in loaded modules if vmlinux has none. */
struct error *resolve_point(struct targets *targets, const struct probe_options *options,
			    const struct probe_point *point, struct probe_places *places);

#endif
