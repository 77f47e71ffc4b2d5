/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_CODE_DEAD_END_H
#define PERF_CODE_DEAD_END_H

#include "util/code/instruction.h"

/* Whether @callee is one of those in the C and C++ libraries or the kernel that never return. */
bool is_name_of_dead_end(const char *callee);

/* Whether the name or the code of the function that @call leads to shows that it never returns. */
bool calls_dead_end(struct target *target, const struct instruction *call);

#endif
