/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_KERNEL_TRACEFS_H
#define PERF_KERNEL_TRACEFS_H

#include "util/base/context.h"
#include "util/base/error.h"

/* Where tracefs is mounted. */
struct error *tracefs__root(struct context *context, const char **root);

/*
 * The folder for what we know about the kernel's probes beyond tracefs: /run/perf-probe, for root.
 * Fails if it is absent and not to be created, or if another user could write to it.
 */
struct error *tracefs__state_folder(struct context *context, bool create, const char **folder);

/* The same in /dev/shm, since a full or read-only /run may be the very thing to be debugged. */
struct error *tracefs__spare_folder(struct context *context, bool create, const char **folder);

#endif
