/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_PROBE_TRIAL_H
#define PERF_PROBE_TRIAL_H

#include "util/probe-file.h"

/*
 * Fails if one of @definitions reads "@+N" (see util/probe-global.h), unless the running kernel is
 * seen to read that right. Call with tracefs locked, and before this process starts a journal.
 */
struct error *check_file_offsets(struct probe_files *files, const struct definitions *definitions);

#endif
