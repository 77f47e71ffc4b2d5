/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_CODE_STEPPABLE_H
#define PERF_CODE_STEPPABLE_H

#include "util/target.h"

/*
 * Completes "it ..." if a uprobe cannot run the instruction at @site, and is NULL otherwise.
 * *@can_be_passed says that the instruction changes nothing that a probe can read.
 */
const char *explain_unsteppable(const struct target *target, struct site site, bool *can_be_passed);

#endif
