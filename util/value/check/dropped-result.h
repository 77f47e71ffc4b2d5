/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_VALUE_CHECK_DROPPED_RESULT_H
#define PERF_VALUE_CHECK_DROPPED_RESULT_H

#include "util/target/target.h"

/* Whether the compiler was free to change how @function, described by @die, returns. */
bool may_change_result(const struct symbol *function, Dwarf_Die *die);

/* Whether @function is known to return something in @number, a register of code/effect.h. */
bool keeps_result(struct target *target, const struct symbol *function, Dwarf_Die *die,
		  unsigned int number);

#endif
