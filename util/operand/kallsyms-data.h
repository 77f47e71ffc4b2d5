/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_OPERAND_KALLSYMS_DATA_H
#define PERF_OPERAND_KALLSYMS_DATA_H

#include "util/expr/absence.h"
#include "util/symbol/kallsyms.h"

/* How many have the @name. *@last is set if there is any. */
int count_kallsyms_named(const struct kallsyms *kallsyms, const char *name,
			 const struct kallsym **last);

/* Why the memory at @variable, an item of @kallsyms, does not hold its value. */
enum absence doubt_kallsym(const struct kallsyms *kallsyms, const struct kallsym *variable);

#endif
