/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_TRACEFS_ANCHOR_H
#define PERF_TRACEFS_ANCHOR_H

#include "util/place/place.h"
#include "util/syntax/definition.h"

/* Fills in the kind and the place of @definition, so that the kernel reaches @place. */
struct error *anchor_place(const struct probe_place *place, struct definition *definition);

/*
 * Whether the local entry (ppc64le) at @place cannot be found: kallsyms does not give it, and the
 * function has no unique name by which the kernel could find it.
 */
bool has_unknown_entry(const struct probe_place *place);

/*
 * Counts a site in an offline vmlinux from the kernel's start, as in a running one. Its function's
 * name may be that of one in a module too, on the machine where the probe is added.
 */
void anchor_at_kernel_start(const struct probe_place *place, struct definition *definition);

/* The way back: the site in @target at which the kernel puts @definition. */
struct error *resolve_anchor(struct target *target, const struct definition *definition,
			     struct site *site);

#endif
