/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_VALUE_COMPUTE_COMPUTER_H
#define PERF_VALUE_COMPUTE_COMPUTER_H

#include "util/dwarf/value.h"
#include "util/value/compute/lookup.h"

/* What typing an expression needs to know of its place, and the steps that all operators share. */

struct computer;

struct computer_hooks {
	/* A TERM_NAME or TERM_MACHINE. With ENOENT, a constant of that name is tried. */
	struct error *(*open)(struct computer *computer, const struct term *leaf,
			      struct value *value);

	/* @expr, a number of @size bytes about to be used; or why it is not to be believed. */
	const struct expr *(*check)(struct computer *computer, const struct expr *expr, u64 size);

	/* Optional: may fill in @value for any term, and else leaves its frame NULL. */
	struct error *(*intercept)(struct computer *computer, const struct term *term,
				   struct value *value);
};

struct computer {
	struct arena *arena;
	struct expr_pool *pool;
	struct target *target;
	struct frame *frame; /* may have no scope */
	const struct computer_hooks *hooks;
	void *state;

	bool is_filter;		  /* numbers are taken as they are printed */
	const struct term *whole; /* of an argument */
	const char *cast;	  /* its :TYPE, or NULL */

	struct strings *warnings;
	const char **detail; /* the words for a reason that has none of its own */

	const struct made_types *types;
	struct frame *plain_frame; /* use computer__frame() */
};

/* An integer or a pointer, read and promoted. Its tree is extended as its type says. */
struct scalar {
	const struct expr *expr;
	u64 size;
	bool is_signed;
	bool is_pointer;
	bool may_be_error; /* it prints as a negative number from -4095 to -1 */
	struct type type;  /* of a pointer */
};

/* A frame in which values of @target can be taken apart, though no variable is in it. */
struct frame *computer__plain_frame(struct computer *computer, struct target *target);

/* The place's own, if it has a scope. */
struct frame *computer__frame(struct computer *computer);

/* An array gives the address of its first element. */
struct error *computer__scalar(struct computer *computer, struct value *value,
			       struct scalar *scalar);

/* The same, but never in another byte order. */
struct error *computer__raw_scalar(struct computer *computer, struct value *value,
				   struct scalar *scalar);

/* A number of @type, to whose size @expr is cut. */
void computer__typed_result(struct computer *computer, const char *name, struct type *type,
			    const struct expr *expr, struct value *value);

/* Cuts the tree of @scalar to its size. */
void computer__result(struct computer *computer, const char *name, struct scalar scalar,
		      struct value *value);

const struct expr *computer__address(struct computer *computer, struct value *value);

/* As expr__binary(), but any two constants make a constant. */
const struct expr *computer__apply(struct computer *computer, enum expr_kind kind,
				   const struct expr *left, const struct expr *right,
				   bool is_signed);

/* 1 or 0. */
const struct expr *computer__is_zero(struct computer *computer, const struct expr *expr);

/* The low @size bytes of @expr, which are in the network's order, in the target's. */
const struct expr *computer__from_network(struct computer *computer, const struct expr *expr,
					  u64 size);

struct scalar computer__int(const struct expr *expr);

/* Gives both the type in which C would combine them. */
void computer__balance(struct computer *computer, struct scalar *left, struct scalar *right);

#endif
