/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_EXPR_DATUM_H
#define PERF_EXPR_DATUM_H

#include "util/base/vec.h"
#include "util/expr/expr.h"

/*
 * One thing that is read at a hit, and that succeeds or fails by itself. An argument takes one or
 * several: a vector, say, is its length and its elements' bytes. An address may be the kernel's or
 * the program's.
 */

#define USER_REGISTERS_SIZE 384

enum datum_kind {
	DATUM_NUMBER, /* @value */
	DATUM_BYTES,  /* @length bytes at the address @value, or @limit without a length */
	DATUM_STRING, /* the text at the address @value, up to its NUL */

	/* Return addresses of 8 bytes each, innermost first. */
	DATUM_KERNEL_CHAIN, /* any @value is a register with the second, which the kernel skips */
	DATUM_USER_CHAIN,   /* by frame pointers */

	/* The program's struct pt_regs, in USER_REGISTERS_SIZE bytes, and then its stack. */
	DATUM_USER_STATE,
};

struct datum {
	enum datum_kind kind;
	const struct expr *value;
	const struct expr *length;    /* may be NULL */
	u32 limit;		      /* in bytes, without any NUL; what is longer is cut */
	const struct expr *condition; /* if not NULL, it is read only where this is not 0 */
	bool starts_in_bpf;	      /* a tracepoint's chain does, not at the probe */
};

DEFINE_VEC(data, struct datum);

enum datum_state {
	DATUM_READ,
	DATUM_FAULT,   /* memory could not be read, or a divisor was 0 */
	DATUM_ABSENT,  /* the way to it met an EXPR_ABSENT */
	DATUM_UNKNOWN, /* it needs the call's entry, which was not seen */
	DATUM_SKIPPED, /* its condition was 0 */
};

/* What a hit has for one datum. */
struct datum_value {
	enum datum_state state;
	enum absence reason; /* of DATUM_ABSENT */
	bool is_cut;
	u64 number;
	const u8 *bytes; /* in the hit's record, at any alignment; a string's have no NUL */
	size_t size;
};

#endif
