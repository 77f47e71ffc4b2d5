/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_CODE_STORE_H
#define PERF_CODE_STORE_H

#include "util/code/instruction.h"

struct store {
	const char
		*base; /* the kernel's name for a register; NULL if @offset is an image address */
	s64 offset;
	unsigned int size;
	const char *sources[2]; /* the integer registers that it copies, where that is known */
};

/* Recognizes the usual stores to a register plus a constant, on x86-64, arm64 and ppc64le. */
bool instruction__store(const struct instruction *instruction, const struct arch *arch,
			struct store *store);

/* False only if it leaves the register alone. @name is from arch__register_name(). */
bool instruction__may_change(const struct instruction *instruction, const struct arch *arch,
			     const char *name);

#endif
