/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_VALUE_PROTOTYPE_SYSCALL_EVENT_H
#define PERF_VALUE_PROTOTYPE_SYSCALL_EVENT_H

#include "util/dwarf/prototype.h"
#include "util/place/place.h"

/* The names and types of the parameters of the system call at @place, without their locations. */
struct error *read_syscall_event(const struct probe_place *place, struct prototype *prototype);

#endif
