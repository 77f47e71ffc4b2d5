/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_VALUE_KALLSYMS_DATA_H
#define PERF_VALUE_KALLSYMS_DATA_H

#include "util/symbol/kallsyms.h"

extern const char REASON_PER_CPU[], REASON_INIT_DATA[];

/* Why the memory at @variable, an item of @kallsyms, does not hold its value; or NULL. */
const char *doubt_kallsym(const struct kallsyms *kallsyms, const struct kallsym *variable);

#endif
