/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_SYMBOL_GO_H
#define PERF_SYMBOL_GO_H

#include "util/symbol/symbol.h"

/* If @file is a stripped program of Go 1.18 or later, adds the functions that its runtime knows. */
void symbols__add_go(struct symbols *symbols, const struct layout *layout,
		     const struct elf_file *file);

#endif
