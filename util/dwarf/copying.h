/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_DWARF_COPYING_H
#define PERF_DWARF_COPYING_H

#include "util/dwarf/type.h"

/* If the members of a class differ, the highest value wins. */
enum copying {
	COPIED_AS_BYTES,
	COPYING_UNKNOWN,
	COPIED_BY_CODE, /* so calls pass it by its address, whatever its size */
};

/* Whether a class is what the C++ ABI calls "trivial for the purposes of calls". */
enum copying copying_of(struct type *record);

#endif
