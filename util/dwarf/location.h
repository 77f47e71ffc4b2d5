/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_DWARF_LOCATION_H
#define PERF_DWARF_LOCATION_H

#include "util/dwarf/debuginfo.h"

/* The kernel's limit on nested reads. */
#define MAX_LOADS 14

enum term_base {
	TERM_CONSTANT,
	TERM_REGISTER,
	TERM_ADDRESS
};

/*
 * A number in the only shape that a probe can compute:
 *
 *	*(... *(*(base + loads[0]) + loads[1]) ...) + addend
 *
 * TERM_CONSTANT has the base 0, and TERM_ADDRESS has image address 0 wherever that is loaded.
 */
struct term {
	enum term_base base;
	const char *register_name;
	s64 loads[MAX_LOADS];
	unsigned int load_count;
	s64 addend;
};

/* A value is at the address @term, or it is @term itself. */
struct location {
	bool in_memory;
	struct term term;
	bool needs_prologue; /* described by a frame that the function has yet to fill at its entry
			      */
};

/* The instruction at which locations are evaluated. */
struct frame {
	struct debuginfo *debuginfo;
	struct image_addr pc;
	Dwarf_Die subprogram; /* the real function around it */
	bool at_entry;
};

/* Replaces @term by the pointer stored at it. */
struct error *term__load(struct term *term);

/* The whole expression is understood, or the error completes "It is unavailable because ...". */
struct error *locate_variable(struct frame *frame, Dwarf_Die *variable, struct location *location);

#endif
