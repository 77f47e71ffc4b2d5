/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_OPERAND_RAW_TREE_H
#define PERF_OPERAND_RAW_TREE_H

#include "util/operand/operand.h"

/*
 * What an operand in the kernel's own syntax means, for an engine that does not hand it to tracefs.
 * The trees suit a return probe as they are. A register that has no DWARF number, such as %flags,
 * stays an EXPR_RAW with the kernel's name for it.
 */
struct raw_operand {
	const struct expr *value;   /* as one word; NULL for text */
	const struct expr *address; /* of the string or the array that the cast asks for */
	const char *text;	    /* of \"TEXT", which has neither of those */
	bool is_string;		    /* by the cast, or by itself as $comm is */
};

/* The request needs only its place, pool, cast and at_return. */
struct error *express_raw(const struct operand_request *request, const char *text,
			  struct raw_operand *operand);

/* Argument @number, from 1, by C's convention for integers and as it was at the entry. */
struct error *express_argument(const struct operand_request *request, u64 number,
			       const struct expr **result);

struct error *explain_no_symbol(struct target *target, const char *name);

#endif
