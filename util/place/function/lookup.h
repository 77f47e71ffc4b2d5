/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_PLACE_FUNCTION_LOOKUP_H
#define PERF_PLACE_FUNCTION_LOOKUP_H

#include "util/place/function/match.h"
#include "util/syntax/spec.h"

/*
 * The symbols and DIEs that a name stands for, in any language: as in the source, as a symbol, or
 * as NAME@VERSION. @matches must be empty. Finding none is no error, but an ambiguous name is.
 */
struct error *lookup_functions(struct target *target, struct name_pattern pattern,
			       struct function_matches *matches);

/* The same, but quicker for a glob: given a @file, other files' functions may be left out. */
struct error *lookup_functions_in(struct target *target, struct name_pattern pattern,
				  const char *file, struct function_matches *matches);

/* Appends each subprogram and inlined copy among them, and the subprograms of the symbols. */
struct error *lookup_function_dies(struct target *target, struct name_pattern pattern,
				   struct dies *found);

/* In "realpath@GLIBC_2.3", moves the version from @point's file to its function's name. */
void take_symbol_version(struct target *target, struct probe_point *point);

/* What a symbol's pieces and overloads share: "ns::f", or in C its name without suffixes. */
const char *path_of_symbol(struct arena *arena, const char *symbol);

/* Whether @pattern spells out the suffix of a piece such as "f.cold". */
bool is_named_in_full(const struct symbol *symbol, struct name_pattern pattern);

#endif
