/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_ARCH_POWERPC_OPCODE_H
#define PERF_ARCH_POWERPC_OPCODE_H

#include "util/base/compiler.h"

/* The integer registers that @word sets for certain, with bit N for rN. */
u32 ppc_results(u32 word);

#endif
