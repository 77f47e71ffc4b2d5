/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_PROBE_RETURN_H
#define PERF_PROBE_RETURN_H

#include "util/probe/options.h"
#include "util/tracefs/probe.h"

/*
 * Replaces each return probe of a program in @probes by plain probes on the function's exits,
 * unless @method and the code allow the kernel's. Those need a place and their arguments; the new
 * ones have places of the kind PLACE_RETURN, and are still to be anchored. A function that can have
 * neither is left out with a warning, or with an error unless it may be skipped.
 */
struct error *settle_returns(struct context *context, enum return_method method,
			     struct probes *probes);

/* Go's variables are read at each exit, so its arguments wait until those are known. */
bool reads_values_at_exits(const struct probe *probe);

/* Equal for two probes on exits if a reader who pairs them need not tell their hits apart. */
const char *exit_meaning(struct arena *arena, const struct probe *probe);

#endif
