/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_PROBE_PROCESS_H
#define PERF_PROBE_PROCESS_H

#include "util/probe-finder.h"

/* Appends the program and the libraries that the process of -p has loaded. */
struct error *open_loaded_files(struct targets *targets, struct target_list *loaded);

/* Appends the places of @point in the libraries that the process of -p has loaded. */
struct error *search_loaded_libraries(struct targets *targets, const struct probe_point *point,
				      const struct finder_options *options,
				      struct probe_places *places);

#endif
