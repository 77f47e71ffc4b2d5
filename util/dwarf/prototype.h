/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_DWARF_PROTOTYPE_H
#define PERF_DWARF_PROTOTYPE_H

#include "arch/convention.h"
#include "util/dwarf/debuginfo.h"

/* A function whose parameters we locate ourselves, at its entry, and then describe as DWARF. */

struct parameter {
	const char *name;
	Dwarf_Die type;
	const char *location; /* an expression; NULL if the place is not known */
	size_t location_size;
};

/* All its types are from one Dwarf. */
struct prototype {
	struct arena *arena;
	const struct arch *arch;
	bool is_big_endian;
	const char *name;
	Dwarf_Die result; /* addr is NULL for void */
	VEC(struct parameter) parameters;
	bool keeps_parameters; /* as in struct frame */
};

/* By the calling convention. Fails where that cannot be told from types. */
struct error *prototype__place_by_convention(struct prototype *prototype);

/* For a system call: in the saved registers that its wrapper is given. */
void prototype__place_in_saved_registers(struct prototype *prototype,
					 const struct syscall_convention *convention);

/* A subprogram that covers @entry alone. */
struct error *prototype__to_dwarf(struct prototype *prototype, struct image_addr entry,
				  Dwarf_Die *subprogram);

#endif
