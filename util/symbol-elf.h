/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_SYMBOL_ELF_H
#define PERF_SYMBOL_ELF_H

#include "util/base/context.h"
#include "util/symbol/symbol.h"

/* Adds the symbols of every allocated section of @file, the image of @layout or its debug file. */
void symbols__add_elf(struct symbols *symbols, const struct context *context,
		      const struct layout *layout, const struct elf_file *file, bool is_debug_file);

#endif
