/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_DWARF_VALUE_H
#define PERF_DWARF_VALUE_H

#include "util/dwarf/location.h"
#include "util/dwarf/member.h"

/* Some bytes of a value that a calling convention spreads over registers. */
struct fragment {
	u64 offset, size;
	const struct expr *expr;
};

DEFINE_VEC(fragments, struct fragment);

/*
 * A variable, a part of one, or what it points at. Nothing is located until it is read, so a member
 * can be readable where the whole is not, and a misspelt member is an error even where the
 * variable has been optimized out.
 */
struct value {
	struct frame *frame;
	const char *name; /* for messages */
	struct type type;

	/* It is @offset bytes into @variable or, if that has no addr, @fragments or @location. */
	Dwarf_Die variable;
	struct fragments fragments;
	struct location location;
	u64 location_size;
	s64 offset;
	u64 bit_offset, bit_size; /* of a bitfield */

	enum absence reason; /* why there is no way to it, if that is known already */

	const struct expr *count; /* of "buf@len", an array in memory: how many elements it has */
	bool is_result;		  /* it is all of $retval */
};

/* A C++ reference stands for its object, here and in every step below. */
struct error *value__of_variable(struct value *value, struct frame *frame, Dwarf_Die *variable);

/* A value of @type that is @expr. */
void value__of_expr(struct value *value, struct frame *frame, const char *name, struct type *type,
		    const struct expr *expr);

/* The value of @type at @address. */
void value__of_memory(struct value *value, struct frame *frame, const char *name, struct type *type,
		      const struct expr *address);

void value__of_fragments(struct value *value, struct frame *frame, const char *name,
			 struct type *type, struct fragments fragments);

/* Each of these narrows @value to a part of it, or follows it to what it points at. */
struct error *value__member(struct value *value, const char *name, bool through_pointer);
struct error *value__enter(struct value *value, struct member *member);
struct error *value__element(struct value *value, s64 index);

/* From a pointer to its object, or from an array to its first element. False at void. */
bool value__follow(struct value *value);

/* Makes it absent, unless something on the way to it is absent already. */
void value__lose(struct value *value, enum absence reason);

/* The members of the record that @value is. */
struct error *value__members(struct value *value, struct members *members);

/* Whether '.' looks through pointers, as in Go and Rust. */
bool value__has_implicit_arrows(const struct value *value);

/* Whether it is a parameter, or a part of one, that is wanted at the return. */
bool value__is_recalled(const struct value *value);

/* The number that it is. It must be a bitfield or have 1, 2, 4 or 8 bytes. */
const struct expr *value__read(struct value *value);

const struct expr *value__address(struct value *value);

#endif
