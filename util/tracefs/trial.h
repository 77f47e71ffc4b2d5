/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_TRACEFS_TRIAL_H
#define PERF_TRACEFS_TRIAL_H

#include "util/tracefs/files.h"

/*
 * Fails if one of @definitions reads "@+N" (see util/tracefs/global.h), unless the running kernel
 * is seen to read that right. Call with tracefs locked, and before this process starts a journal.
 */
struct error *check_file_offsets(struct probe_files *files, const struct definitions *definitions);

/* The same for a probe that the kernel has already. It takes the lock itself. */
struct error *check_listed_file_offsets(struct context *context, struct definition listed);

/*
 * Whether the kernel goes on with an operand whose inner part is 0. Some stable kernels, such as
 * Debian's 6.1.196, take that for a failed read. False too if it cannot be tried. It takes the
 * lock.
 */
bool is_seen_to_follow_zero(struct context *context);

#endif
