/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_SYMBOL_NAME_H
#define PERF_SYMBOL_NAME_H

#include "util/base/name-pattern.h"

/* Which piece of a source function a symbol is, by the marks that compilers put on its name. */
enum symbol_piece {
	PIECE_BODY,    /* the function, or a whole clone: .isra, .constprop, .lto_priv, .llvm */
	PIECE_PART,    /* .part: its tail, called from a head that may be inlined */
	PIECE_COLD,    /* .cold: blocks moved out of the way, reached by jumps */
	PIECE_PADDING, /* __pfx_, __cfi_ and linker stubs: nothing of the function */
};

enum symbol_piece symbol_name__piece(const char *name);

/* The length of the function's own name: without compiler suffixes and without @VERSION. */
size_t symbol_name__base_length(const char *name);

/* By its own name or in full. A glob without a '.' sees only the own name. */
bool symbol_name__matches(const char *name, struct name_pattern pattern);

#endif
