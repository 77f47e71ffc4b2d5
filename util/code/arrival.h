/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_CODE_ARRIVAL_H
#define PERF_CODE_ARRIVAL_H

#include "util/code/instruction.h"

/*
 * Whether @site, in @function, is sure to be reached only from the instruction before it, which
 * then goes to @before. Not if a jump leads there, directly, through a table or from a cold part;
 * nor if there is a jump whose destinations cannot be read.
 */
bool is_only_fallen_into(struct target *target, const struct symbol *function, struct site site,
			 struct instruction *before);

#endif
