/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_LANG_DEMANGLE_H
#define PERF_LANG_DEMANGLE_H

#include "util/base/strbuf.h"
#include "util/base/string.h"

/* Whether it starts as the symbols of C++ and Rust do. */
bool is_mangled(const char *symbol);

/*
 * Adds the function's name as in the source: with its parameters in C++, without the hash in Rust,
 * and without a return type or a compiler's suffix. False, and nothing is added, for any other
 * symbol, and for thunks and the like, which no source has.
 */
bool demangle(const char *symbol, struct strbuf *name);

/* Whether it is a function of the source, in newer C++ than libiberty knows. DWARF may name it. */
bool is_beyond_demangler(const char *symbol);

/* Or of anything else that C++ makes for a class, such as a vtable. */
static inline bool is_thunk_symbol(const char *symbol)
{
	return starts_with(symbol, "_ZT");
}

/*
 * A C++ constructor or destructor is compiled to up to four functions, of which each may hand
 * over to one of a lower rank. Any other function has rank 0.
 */
unsigned int variant_rank(const char *symbol);

#endif
