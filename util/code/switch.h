/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_CODE_SWITCH_H
#define PERF_CODE_SWITCH_H

#include "util/code/flow.h"

/*
 * Appends the nodes that the function's jump tables name, on x86-64 and ppc64le. A table's length
 * is not recorded, so the entries of the next may add false ones. Tables that lie among the
 * instructions are marked as traps, which nothing runs.
 */
void read_jump_tables(struct flow *flow, const struct target *target, struct flow_indexes *cases);

/* Those of one @jump on x86-64, if the code just before it names the table. */
void read_table_of_jump(const struct flow *flow, const struct target *target, u32 jump,
			struct flow_indexes *cases);

#endif
