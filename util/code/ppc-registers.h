/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_CODE_PPC_REGISTERS_H
#define PERF_CODE_PPC_REGISTERS_H

#include "util/base/compiler.h"

/* Sets of the integer registers of ppc64le, in which bit N is rN. */

#define PPC_SAVED_REGISTERS (~0U << 14) /* those that a call preserves */

/* What the instruction @word sets, if it is a usual integer one. Else none. */
u32 ppc_results(u32 word);

/* All that any instruction may set, leaving aside what a function that it calls does. */
u32 ppc_possible_results(u32 word);

#endif
