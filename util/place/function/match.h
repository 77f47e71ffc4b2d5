/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_PLACE_FUNCTION_MATCH_H
#define PERF_PLACE_FUNCTION_MATCH_H

#include "util/lang/source-name.h"
#include "util/target/target.h"

/* A symbol or a DIE that has the name which the user gave. */
struct function_match {
	const struct symbol *symbol; /* NULL for a DIE */
	Dwarf_Die die;		     /* a subprogram or an inlined copy */
	const char *path;	     /* the name that all its pieces and overloads share */
	const char *full_name;	     /* with types; NULL if it was found as C functions are */
	struct name_match quality;
	bool is_go;
};

DEFINE_VEC(function_matches, struct function_match);

/* Appends the symbols and DIEs whose names in C++, Rust or Go match, and chooses among them. */
struct error *find_source_names(struct target *target, struct name_pattern pattern,
				struct function_matches *matches);

/* Drops those that @pattern does not mean. Fails if it could mean several. */
struct error *choose_source_names(struct target *target, struct name_pattern pattern,
				  struct function_matches *matches);

/* False for a plain name in a program that shows no sign of those languages. */
bool needs_source_names(struct target *target, struct name_pattern pattern);

#endif
