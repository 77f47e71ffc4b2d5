/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_VALUE_ROUTINE_MACROS_H
#define PERF_VALUE_ROUTINE_MACROS_H

#include "util/source/tokens.h"

/*
 * If what lies between @before and @after is a whole argument of something that can assign to it,
 * the name of that; else NULL. @tokens are those of @function.
 */
const struct token *assigning_taker(Dwarf_Die *function, const struct tokens *tokens,
				    const struct token *before, const struct token *after);

/* Appends the macros of @source that use the variable @name without being given it. */
void find_macros_naming(struct arena *arena, const struct source *source, const char *name,
			struct tokens *macros);

#endif
