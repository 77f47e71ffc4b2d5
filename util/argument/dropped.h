/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_ARGUMENT_DROPPED_H
#define PERF_ARGUMENT_DROPPED_H

#include "util/target.h"

/* Whether the compiler was free to change how @function, described by @die, returns. */
bool may_change_result(const struct symbol *function, Dwarf_Die *die);

/* Whether @function is known to return something in @number, a register of code/effect.h. */
bool keeps_result(struct target *target, const struct symbol *function, Dwarf_Die *die,
		  unsigned int number);

#endif
