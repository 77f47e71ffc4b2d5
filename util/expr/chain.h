/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_EXPR_CHAIN_H
#define PERF_EXPR_CHAIN_H

/*
 * Nearly every value is a chain: a constant, or an integer register or an address to which offsets
 * are added and through which words are read, of which last of all some bits may be taken.
 *
 *	*(*(register 5 + 8) + 16) + 4	has the offset 8, two loads and the addend 4
 *
 * The checks of the debug info understand this shape, and tracefs can fetch no other.
 */

#include "util/expr/expr.h"

struct expr_chain {
	/* Those of the node that it starts from. */
	enum expr_kind kind;
	u64 number;
	const char *name;

	s64 offset; /* added before anything is read */
	unsigned int loads;
	s64 addend; /* added after the last load; without one, the same as @offset */
};

/* Looks through any choice of bits. What is no chain starts from the node that breaks it. */
struct expr_chain expr__chain(const struct expr *expr);

/* The first node, in the order of evaluation, that keeps @expr from being a chain; or NULL. */
const struct expr *expr__first_break(const struct expr_pool *pool, const struct expr *expr);

/* The outermost load of a chain that has one. */
const struct expr *expr__last_load(const struct expr *expr);

/* Takes "plus a constant" off *@expr, and gives that constant or 0. */
s64 expr__take_addend(const struct expr **expr);

/* Whether it is a base of that kind plus an offset, with nothing read. */
static inline bool expr_chain__is(struct expr_chain chain, enum expr_kind kind)
{
	return chain.kind == kind && !chain.loads;
}

static inline bool expr_chain__is_static(struct expr_chain chain)
{
	return chain.kind == EXPR_IMAGE || chain.kind == EXPR_SYMBOL;
}

#endif
