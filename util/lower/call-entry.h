/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_LOWER_CALL_ENTRY_H
#define PERF_LOWER_CALL_ENTRY_H

#include "util/expr/expr.h"
#include "util/place/place.h"

/*
 * Where a probe can do no harm and sees each call of the real function around @place, once and
 * with its arguments. False if there is no such place.
 */
bool find_call_entry(const struct probe_place *place, struct probe_place *entry);

/* The stack pointer as it was at that entry, from the registers at @place; or NULL. */
const struct expr *entry_stack_pointer(const struct probe_place *place, struct expr_pool *pool);

#endif
