/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_PROBE_SOURCE_H
#define PERF_PROBE_SOURCE_H

#include "util/place/line/listing.h"

/* As find_listings(). As for a probe, what a running vmlinux lacks is sought in loaded modules. */
struct error *search_listings(struct target *target, struct name_pattern function, const char *file,
			      struct listings *listings);

#endif
