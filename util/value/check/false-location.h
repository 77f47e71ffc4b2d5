/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_VALUE_CHECK_FALSE_LOCATION_H
#define PERF_VALUE_CHECK_FALSE_LOCATION_H

#include "util/dwarf/variable.h"
#include "util/value/check/pending-instructions.h"

/* An earlier statement has yet to set it, or it is a parameter that gcc does not follow. */
enum absence doubt_variable(struct frame *frame, const struct schedule *schedule,
			    struct variable *variable);

#endif
