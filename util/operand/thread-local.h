/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_OPERAND_THREAD_LOCAL_H
#define PERF_OPERAND_THREAD_LOCAL_H

#include "util/target/target.h"

/* The symbol behind errno or h_errno, macros that leave no debug info. NULL for other names. */
const char *thread_local_of_libc(const char *name);

/* For a @name that was not found: fails with the true cause if it is a thread-local variable. */
struct error *check_not_thread_local(const struct target *target, const char *name);

#endif
