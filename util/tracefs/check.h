/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_TRACEFS_CHECK_H
#define PERF_TRACEFS_CHECK_H

#include "util/place/place.h"
#include "util/syntax/definition.h"

/* Whether, as far as can be told, the probes of @target are meant for the running kernel. */
bool is_for_this_kernel(const struct target *target);

/* Whether the kernel would read @definition's line as meant, and put the probe at @place. */
struct error *check_definition(const struct probe_place *place,
			       const struct definition *definition);

#endif
