/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_OPERAND_THREAD_LOCAL_H
#define PERF_OPERAND_THREAD_LOCAL_H

#include "util/target/target.h"

/* For a @name that was not found: fails with the true cause if it is a thread-local variable. */
struct error *check_not_thread_local(const struct target *target, const char *name);

#endif
