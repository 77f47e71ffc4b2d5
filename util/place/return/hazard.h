/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_PLACE_RETURN_HAZARD_H
#define PERF_PLACE_RETURN_HAZARD_H

#include "util/place/return/exits.h"

/* Whether a function survives the kernel's return probe, which replaces its return address. */

enum hazard {
	HAZARD_NONE,	 /* all that it can reach has been seen, and is harmless */
	HAZARD_UNLIKELY, /* not all, but nothing is linked that would mind; or it recurses */
	HAZARD_POSSIBLE, /* an exception or a switch of stacks may pass it */
	HAZARD_CERTAIN,	 /* it reads its return address */
};

enum hazard find_hazard(const struct function_exits *function);

#endif
