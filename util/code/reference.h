/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_CODE_REFERENCE_H
#define PERF_CODE_REFERENCE_H

#include "util/code/instruction.h"

/* An address that a program's code puts together. */
struct reference {
	struct image_addr address;
	bool is_read; /* it loads a pointer from there */
};

DEFINE_VEC(references, struct reference);

/*
 * Appends those of @code, which starts a function. Branches are not followed, so some may be
 * made up. False on an architecture for which it cannot be done.
 */
bool find_references(struct arena *arena, const struct target *target,
		     const struct instructions *code, struct references *references);

/* The symbol that a call or jump leads to, also by way of the PLT or the GOT; NULL if unknown. */
const char *callee_name(struct target *target, const struct instruction *call);

#endif
