/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_OPERAND_OPERAND_H
#define PERF_OPERAND_OPERAND_H

/*
 * The back end for tracefs: from a tree to the kernel's text, or to the reason why there is none.
 *
 *	LOAD(ADD(LOAD(ADD(REGISTER 5, 8)), 16))		+16(+8(%di))
 *	LOAD(ADD(IMAGE, 0xffffffff82a05000))		@_text+27283456
 *	MULTIPLY(REGISTER 5, 3)				ABSENT_COMPUTED
 */

#include "util/expr/chain.h"
#include "util/place/place.h"
#include "util/syntax/facts.h"

struct operand_request {
	const struct probe_place *place;
	struct expr_pool *pool;
	struct strings *warnings; /* for those that are due if the operand is used */
	const char *cast;	  /* the user's type, or NULL */
	bool is_big_endian;
	bool in_user_memory; /* the last load is */
	bool at_return;	     /* of a return probe, for which registers are meant as at the entry */
	bool extends_signs;  /* perf itself prints the values, and gives a bitfield its sign */
	bool is_bound;	     /* the loader cannot bind a static to a copy in another file */
	bool in_syscall_wrapper; /* so $argN is among the registers that it is given */
};

/* One argument of the kernel's. */
struct field {
	const char *suffix; /* "_x" for the member x of a struct that was asked for whole; or "" */
	const char *fetch;
	const char *type;
	u64 size; /* in the event's record */
	struct argument_facts facts;
};

/* Why no operand, at any place, has the shape of @expr. */
enum absence check_operand_shape(const struct expr_pool *pool, const struct expr *expr);

/*
 * Sets the operand of @field, and its origin in words, to @expr. The field must have its type,
 * which is where tracefs takes the size of the last load and any choice of bits: see number.h.
 */
enum absence spell_operand(const struct operand_request *request, const struct expr *expr,
			   struct field *field);

/* Why the running kernel would misread @field in a program with narrower pointers. */
enum absence check_pointer_width(struct target *target, const struct field *field);

__printf(2, 3) void operand_request__warn(const struct operand_request *request, const char *format,
					  ...);

#endif
