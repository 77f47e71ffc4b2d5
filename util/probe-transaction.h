/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_PROBE_TRANSACTION_H
#define PERF_PROBE_TRANSACTION_H

#include "util/probe-event.h"
#include "util/probe-file.h"

/* Keeps @plan off the names of the events that the kernel has now. */
struct error *reserve_existing_events(struct probe_files *files, struct probe_plan *plan);

/* Adds all of @plan, or leaves the kernel as it was. */
struct error *add_probes(struct probe_files *files, const struct probe_plan *plan);

#endif
