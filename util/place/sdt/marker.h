/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_PLACE_SDT_MARKER_H
#define PERF_PLACE_SDT_MARKER_H

#include "util/place/place.h"
#include "util/syntax/spec.h"

#define SDT_GROUP_PREFIX "sdt_"

/* Appends "sdt_PROVIDER:NAME" for each marker of @target, and leaves @names sorted and unique. */
void list_markers(struct target *target, struct strings *names);

/*
 * Appends a place for each site of the markers that @event names; finding none is no error. Their
 * presets hold the semaphore and the arguments. Only with @needs_scope is the debug info opened.
 */
struct error *find_marker_places(struct target *target, const struct predefined_event *event,
				 bool needs_scope, struct probe_places *places);

#endif
