/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_PROBE_ADVICE_H
#define PERF_PROBE_ADVICE_H

#include "util/probe/options.h"
#include "util/tracefs/files.h"

/*
 * The next step after an ordinary mistake. Whatever fails names the cause; these see the whole of
 * what the user asked for, and so can guess what was meant. Each adds to @error and returns it.
 */

struct error *advise_on_syntax(struct error *error, const char *spec);

/* For any failure to find @point in @target. */
struct error *advise_on_point(struct error *error, struct target *target,
			      const struct probe_options *options, const struct probe_point *point);

struct error *advise_on_arguments(struct error *error, struct target *target,
				  const struct probe_spec *spec);

/* For a @pattern that matches no event. */
struct error *advise_on_pattern(struct error *error, struct probe_files *files,
				const char *pattern);

#endif
