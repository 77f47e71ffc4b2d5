/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_CODE_MODULE_JUMPS_H
#define PERF_CODE_MODULE_JUMPS_H

#include "util/code/flow.h"

/* Gives the jumps that @flow has in @section the destinations that their relocations name. */
void link_module_jumps(struct flow *flow, const struct target *target,
		       const struct section *section);

#endif
