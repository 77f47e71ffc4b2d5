/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_PROBE_SYSCALL_H
#define PERF_PROBE_SYSCALL_H

#include "util/dwarf/prototype.h"
#include "util/probe-finder.h"

/* For a "sys_NAME" that is no function: appends the entry of the wrapper that stands for it. */
struct error *find_syscall_places(struct target *kernel, const struct probe_point *point,
				  struct probe_places *places);

/* Whether @place is the entry of something that is named as a system call is. */
bool may_be_syscall(const struct probe_place *place);

/* Its parameters as SYSCALL_DEFINE has them, each with its place. ENOENT if it is none. */
struct error *syscall_prototype(struct probe_place *place, struct prototype *prototype);

#endif
