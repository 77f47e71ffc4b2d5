/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_DWARF_SCOPE_H
#define PERF_DWARF_SCOPE_H

#include "util/dwarf/search.h"

/* Appends @outer, then the blocks and inlined copies in it that hold @pc, outermost first. */
void scopes_at(struct arena *arena, Dwarf_Die *outer, struct image_addr pc, struct dies *scopes);

/* Appends what encloses @die, from its unit down to its parent. */
void scopes_around(struct arena *arena, Dwarf_Die *die, struct dies *scopes);

/* The same from @outer down, which is much quicker. False if that does not hold @die. */
bool scopes_between(struct arena *arena, Dwarf_Die *outer, Dwarf_Die *die, struct dies *scopes);

/* Whether scopes_at() would stop at MAX_DIE_DEPTH, short of the innermost. */
bool scopes_are_too_deep(Dwarf_Die *outer, struct image_addr pc);

#endif
