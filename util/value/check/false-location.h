/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_VALUE_CHECK_FALSE_LOCATION_H
#define PERF_VALUE_CHECK_FALSE_LOCATION_H

#include "util/dwarf/variable.h"
#include "util/value/check/pending-instructions.h"

/* Why the location of @variable cannot be believed at the probe, or PRESENT if it can. */
enum absence doubt_variable(struct frame *frame, const struct schedule *schedule,
			    struct variable *variable);

#endif
