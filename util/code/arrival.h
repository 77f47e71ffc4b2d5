/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_CODE_ARRIVAL_H
#define PERF_CODE_ARRIVAL_H

#include "util/code/instruction.h"

/*
 * Whether @site is sure to be reached only from the instruction before it, which
 * then goes to @before. Not if a jump leads there, directly, through a table or from a cold part;
 * nor if there is a jump whose destinations cannot be read. Where the site @follows_entry,
 * and so is no case of a switch, one that looks like a tail call is let pass.
 */
bool is_only_fallen_into(struct target *target, struct site site, bool follows_entry,
			 struct instruction *before);

#endif
