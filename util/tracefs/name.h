/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_TRACEFS_NAME_H
#define PERF_TRACEFS_NAME_H

#include "util/place/place.h"
#include "util/syntax/definition.h"
#include "util/syntax/spec.h"

/* The group and the event that @place gets: the user's, or else legal ones made up as perf does. */
const char *group_name(const struct probe_spec *spec, const struct probe_place *place);
const char *event_name(const struct probe_spec *spec, const struct probe_place *place);

/* "name_NUMBER", cut so that it stays legal. */
const char *numbered_name(struct arena *arena, const char *name, unsigned int number);

/* The same for "name_partial". */
const char *partial_name(struct arena *arena, const char *name);

/* "GROUP:EVENT" */
const char *full_event_name(struct arena *arena, const struct definition *definition);

/* By their names, which a line that is not understood may lack. */
bool is_same_event(const struct definition *a, const struct definition *b);

#endif
