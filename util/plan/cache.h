/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_PLAN_CACHE_H
#define PERF_PLAN_CACHE_H

#include "util/plan/saved.h"

/*
 * Events that --cache has saved, in $XDG_DATA_HOME/perf-probe. Each file is a plan, which has a
 * format version, with one event of one target. Linux's perf has its own cache, in ~/.debug.
 */

struct cached_event {
	const char *file; /* its name in the folder */
	const char *spec; /* as it was typed */
	const char *group;
	const char *event;
	struct saved_target target;
};

DEFINE_VEC(cached_events, struct cached_event);

/* Appends those of @spec, or all if it is NULL. A file that is unfit is skipped with a warning. */
void probe_cache__read(struct context *context, const char *spec, struct cached_events *events);

/* Whether probe_cache__save() would have all it needs, asked before the kernel is changed. */
struct error *probe_cache__prepare(struct context *context, const struct probe_plan *plan);

/* Replaces cached events of the same name or spec. A failure only warns: the add has succeeded. */
void probe_cache__save(struct context *context, const struct probe_plan *plan);

struct error *probe_cache__remove(struct context *context, const struct cached_event *event);

/* Appends the programs for which Linux's perf has cached SDT markers. Its cache is only read. */
void programs_in_perf_cache(struct arena *arena, struct strings *paths);

#endif
