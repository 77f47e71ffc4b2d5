/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_DWARF_RESULT_HOME_H
#define PERF_DWARF_RESULT_HOME_H

#include "util/dwarf/value.h"

struct result_home {
	struct fragments fragments; /* each a register, or absent */
	bool is_in_memory;	    /* that the caller provides */
};

#endif
