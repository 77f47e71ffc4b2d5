/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_UI_PROBE_JSON_H
#define PERF_UI_PROBE_JSON_H

#include "util/base/json.h"
#include "util/place/line/listing.h"
#include "util/plan/explain.h"
#include "util/tracefs/list.h"
#include "util/tracefs/transaction.h"
#include "util/value/list.h"

/* The results of perf probe --json. Their shapes are a promise: see Documentation/json.adoc. */

struct error *report__begin(struct arena *arena, struct json *report);

/* Adds the warnings and @error, which may be NULL, and prints the whole. */
void report__print(struct json report, struct context *context, struct error *error);

void report_plan(struct json report, const struct probe_plan *plan);
void report_deletions(struct json report, const struct deletions *deletions);
void report_listings(struct json report, const struct listings *listings);
void report_explanation(struct json report, const struct explanation *explanation);

/* Appends to the array "places", which must be there. */
void report_variables(struct json report, const char *point, const struct probe_place *place,
		      const struct listed_variables *variables, const struct filter *filter);

/* Appends to an array. @position is NULL if the line is not understood. */
void report_listed(struct json probes, const struct listed_probe *probe,
		   const struct probe_position *position);

#endif
