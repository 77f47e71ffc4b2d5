/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_CODE_STEPPABLE_H
#define PERF_CODE_STEPPABLE_H

#include "util/target/target.h"

/*
 * Completes "it ..." if a uprobe cannot run the instruction at @site, and is NULL otherwise.
 * *@can_be_passed says that a probe may go behind it instead. On x86 it then reads the same values;
 * on ppc64le one register has changed.
 */
const char *explain_unsteppable(const struct target *target, struct site site, bool *can_be_passed);

/* Whether it is an x86 string instruction with "rep", on which a uprobe hits for each element. */
bool repeats_under_uprobe(const struct target *target, struct site site);

/* Completes "it ..." if the kernel would accept a kprobe at @site and then go wrong; else NULL. */
const char *explain_fatal_kprobe(struct target *target, struct site site);

#endif
