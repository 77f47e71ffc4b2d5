/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_SYMBOL_GO_H
#define PERF_SYMBOL_GO_H

#include "util/base/strmap.h"
#include "util/symbol/symbol.h"

/* If @file is a stripped program of Go 1.18 or later, adds the functions that its runtime knows. */
void symbols__add_go(struct symbols *symbols, const struct layout *layout,
		     const struct elf_file *file);

/* A call that the compiler has inlined. */
struct go_inlined_call {
	const char *name;
	struct site mark; /* an instruction of the calling line; if a NOP, it stands for the call */
	struct site start; /* the first of its code; the section is NULL if it has none */
};

DEFINE_VEC(go_inlined_calls, struct go_inlined_call);

/* Appends those of the functions that @wanted has as keys. False if the tables cannot be read. */
bool find_go_inlined_calls(struct arena *arena, const struct layout *layout,
			   const struct elf_file *file, const struct strmap *wanted,
			   struct go_inlined_calls *calls);

#endif
