/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_PLAN_PRESET_H
#define PERF_PLAN_PRESET_H

#include "util/probe/resolve.h"
#include "util/syntax/definition.h"

/* Places that bring their own names and arguments: SDT markers and cached events. */

/*
 * Appends those of "%NAME", and fails if there are none. Any other spec gets the places that the
 * cache has for it if its target has no debug info, and else none.
 */
struct error *find_preset_places(struct targets *targets, const struct probe_options *options,
				 const struct probe_spec *spec, struct probe_places *places);

/* Starts @definition from the preset of @place. */
void apply_preset(const struct probe_place *place, struct definition *definition);

/* Appends the programs whose markers are found without -x: those that either cache knows. */
void find_known_programs(struct targets *targets, struct target_list *programs);

#endif
