/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_VALUE_RECOVER_CALL_SITE_H
#define PERF_VALUE_RECOVER_CALL_SITE_H

#include "util/dwarf/frame.h"

/* What the caller would have passed for @parameter, which this clone has lost. NULL if unknown. */
const struct expr *ask_callers(struct frame *frame, Dwarf_Die *parameter);

#endif
