/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_CODE_SWITCH_H
#define PERF_CODE_SWITCH_H

#include "util/code/flow.h"

/*
 * Appends the nodes that the function's jump tables name. Knows the tables of x86-64 and ppc64le
 * in a linked file. Their length is not recorded, so a neighbour's entries may add false ones.
 */
void find_switch_cases(const struct flow *flow, const struct target *target,
		       struct flow_indexes *cases);

#endif
