/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_CODE_MODULE_BRANCHES_H
#define PERF_CODE_MODULE_BRANCHES_H

#include "util/code/flow.h"

/* Gives the jumps or the calls of @flow the destinations that their relocations name. */
void link_module_branches(struct flow *flow, const struct target *target,
			  enum instruction_kind kind);

#endif
