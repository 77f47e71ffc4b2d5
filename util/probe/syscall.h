/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_PROBE_SYSCALL_H
#define PERF_PROBE_SYSCALL_H

#include "util/probe-finder.h"

/* For a "sys_NAME" that is no function: appends the entry of the wrapper that stands for it. */
struct error *find_syscall_places(struct target *kernel, const struct probe_point *point,
				  struct probe_places *places);

#endif
