/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_LOWER_KERNEL_DATA_H
#define PERF_LOWER_KERNEL_DATA_H

#include "util/expr/chain.h"
#include "util/lower/lowering.h"

/*
 * Where the running kernel has @chain, an image address or a symbol. Of a per-CPU variable it is
 * the copy of the CPU that hits.
 */
const struct expr *kernel_data_address(const struct lowering *lowering,
				       const struct expr_chain *chain);

#endif
