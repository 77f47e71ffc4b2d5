/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_LOWER_PROGRAM_DATA_H
#define PERF_LOWER_PROGRAM_DATA_H

#include "util/expr/chain.h"
#include "util/lower/lowering.h"

/* Where the running program has what its file has at @address. */
const struct expr *loaded_address(const struct lowering *lowering, u64 address);

/* The same for @chain, an image address or a symbol, which the loader may bind to another file. */
const struct expr *program_data_address(const struct lowering *lowering,
					const struct expr_chain *chain);

#endif
