/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_VALUE_PROTOTYPE_SYSCALL_H
#define PERF_VALUE_PROTOTYPE_SYSCALL_H

#include "util/dwarf/prototype.h"
#include "util/place/place.h"

/* Whether @place is the entry of something that is named as a system call is. */
bool may_be_syscall(const struct probe_place *place);

/* Its parameters as SYSCALL_DEFINE has them, each with its place. ENOENT if it is none. */
struct error *syscall_prototype(struct probe_place *place, struct prototype *prototype);

/* Whether it is found as sys_NAME, and is given the saved registers in place of the arguments. */
bool is_syscall_wrapper(struct probe_place *place);

#endif
