/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_PROBE_TRACEPOINT_H
#define PERF_PROBE_TRACEPOINT_H

#include "util/probe/options.h"
#include "util/tracefs/probe.h"

/*
 * Appends a probe for each tracepoint that @spec names. These have values for BPF, and no line for
 * tracefs.
 */
struct error *add_tracepoints(struct probe_plan *plan, struct targets *targets,
			      const struct probe_options *options, const struct probe_spec *spec);

#endif
