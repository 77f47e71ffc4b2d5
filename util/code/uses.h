/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_CODE_USES_H
#define PERF_CODE_USES_H

#include "util/code/holding.h"

/* What a function's code goes on to do with the values in its holders. */

/* Whether the instruction at @node reads a holder that has @value. */
bool routine__step_reads(struct routine *routine, u32 node, struct content value);

/* Whether on some path from @node, the code reads @holder before it overwrites that. */
bool routine__reads(struct routine *routine, u32 node, int holder);

/* Whether it reads a copy of the byte of @holder that lies behind the low @skipped. */
bool routine__uses_copy(struct routine *routine, u32 node, int holder, u64 skipped);

/* Whether it reads any holder that has @value. */
bool routine__uses_value(struct routine *routine, u32 node, struct content value);

/* Whether it reads @holder, or a copy of it. */
bool routine__uses(struct routine *routine, u32 node, int holder);

/* The same for the byte at @offset from the CFA. */
bool routine__uses_byte(struct routine *routine, u32 node, s64 offset);

/* Whether it reads a value that earlier code has loaded from that byte, or stored there. */
bool routine__uses_traffic(struct routine *routine, u32 probe, s64 offset);

enum handout {
	HANDOUT_NONE,
	HANDOUT_MAYBE, /* the code has its own use for it, so it may just be left in the register */
	HANDOUT_SURE,
};

/* Whether an address in those bytes of the frame is passed to a call, or stored. */
enum handout routine__handout(struct routine *routine, s64 offset, u64 size);

#endif
