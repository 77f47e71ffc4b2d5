/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_DWARF_RETURNED_H
#define PERF_DWARF_RETURNED_H

#include "util/dwarf/value.h"

/* Where calling conventions leave results, going by their types. */

struct result_home {
	struct fragments fragments; /* each a register, or absent */
	bool is_in_memory;	    /* that the caller provides */
};

/* Of a struct, union or class of C or C++, which it completes. */
enum absence place_record_result(struct frame *frame, struct type *type, struct result_home *home);

/* Of @result, one of the children of the frame's Go function. */
enum absence place_go_result(struct frame *frame, Dwarf_Die *result, struct result_home *home);

#endif
