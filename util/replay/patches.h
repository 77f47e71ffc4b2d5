/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_REPLAY_PATCHES_H
#define PERF_REPLAY_PATCHES_H

#include "util/base/idmap.h"
#include "util/target/target.h"

/* Where the code of a kernel or a module does not run as its file has it. Keys are addresses. */

struct patch {
	u64 address;	  /* 0 if it is in another image */
	const char *name; /* of a relocation's symbol */
};

struct patches {
	struct idmap relocations; /* of a module; the address includes the addend */
	struct idmap keys;	  /* a static key turns this instruction into a jump, or a NOP */
	struct idmap faults;	  /* where a fault in this instruction goes on */
	struct idmap warnings;	  /* traps that come back */
};

/* A program has none. They last as long as the target. */
const struct patches *patches__read(struct target *target);

#endif
