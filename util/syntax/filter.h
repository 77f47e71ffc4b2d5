/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_SYNTAX_FILTER_H
#define PERF_SYNTAX_FILTER_H

#include "util/base/arena.h"
#include "util/base/error.h"

/* Globs joined by '!', '&', '|' and parentheses, as in "!_* & (foo* | bar*)". */
struct filter;

struct error *filter__parse(struct arena *arena, const char *text, struct filter **result);
bool filter__matches(const struct filter *filter, const char *name);

/* Here a glob holds if it matches either "EVENT" or "GROUP:EVENT". */
bool filter__matches_event(const struct filter *filter, const char *group, const char *event);

#endif
