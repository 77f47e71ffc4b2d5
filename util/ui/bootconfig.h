/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_UI_BOOTCONFIG_H
#define PERF_UI_BOOTCONFIG_H

#include "util/probe-event.h"

/* Prints one line for each event, as the kernel's boot-time tracing reads them. */
struct error *print_bootconfig(struct context *context, const struct probe_plan *plan);

#endif
