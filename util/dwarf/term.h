/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_DWARF_TERM_H
#define PERF_DWARF_TERM_H

#include "util/base/compiler.h"

/* The kernel's limit on nested reads. */
#define MAX_LOADS 14

enum term_base {
	TERM_CONSTANT, /* 0 */
	TERM_REGISTER, /* the one that the kernel calls @name */
	TERM_OPERAND,  /* @name in the kernel's syntax, such as $retval */
	TERM_ADDRESS,  /* image address 0, wherever that is loaded */
	TERM_SYMBOL,   /* the address of @name, which may be in another image */
	TERM_CFA,      /* the canonical frame address: see frame__resolve_cfa() */
};

/*
 * A number in the only shape that a probe can compute:
 *
 *	*(... *(*(base + loads[0]) + loads[1]) ...) + addend
 *
 * or, if there is no addend, some adjacent bits of that.
 */
struct term {
	enum term_base base;
	const char *name;
	s64 loads[MAX_LOADS];
	unsigned int load_count;
	unsigned int load_size; /* in bytes, of the last load; the others read pointers */
	s64 addend;

	unsigned int shift, width; /* the bits, from the lowest; a width of 0 means all */
	bool is_signed;		   /* how they extend */
	bool is_cut;		   /* they do not: the bits above them are lost */
};

/*
 * A "const char *" result here and in the files above is NULL for success, or else a reason that
 * completes "The value is unavailable because ...".
 */
extern const char REASON_COMPUTED[];
extern const char REASON_OVERWRITTEN[];

static inline struct term constant_term(u64 value)
{
	return (struct term){ TERM_CONSTANT, .addend = (s64)value };
}

static inline bool term__is_constant(const struct term *term)
{
	return term->base == TERM_CONSTANT && !term->load_count;
}

/* What is added to the base before anything is read. */
static inline s64 term__first_offset(const struct term *term)
{
	return term->load_count ? term->loads[0] : term->addend;
}

const char *term__add(struct term *term, u64 addend);

/* Replaces @term by the @size bytes that are stored at it. */
const char *term__load(struct term *term, unsigned int size, unsigned int pointer_size);

/* Keeps @width bits from bit @shift up. */
const char *term__extract(struct term *term, u64 shift, u64 width, bool is_signed,
			  unsigned int pointer_size);

#endif
