/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_PROBE_ANCHOR_H
#define PERF_PROBE_ANCHOR_H

#include "util/probe-place.h"
#include "util/syntax/definition.h"

/* Fills in the kind and the place of @definition: what the kernel is told in order to reach @place.
 */
struct error *anchor_place(const struct probe_place *place, struct definition *definition);

/* The way back: the site in @target at which the kernel puts @definition. */
struct error *resolve_anchor(struct target *target, const struct definition *definition,
			     struct site *site);

#endif
