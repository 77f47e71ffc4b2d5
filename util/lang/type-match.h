/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_LANG_TYPE_MATCH_H
#define PERF_LANG_TYPE_MATCH_H

#include "util/lang/span.h"

/* From worst to best. */
enum match {
	MATCH_NONE,
	MATCH_LOOSE, /* the user left something out */
	MATCH_EXACT,
};

static inline enum match worse_match(enum match a, enum match b)
{
	return a < b ? a : b;
}

/* Whether @alias, such as "string", stands for @word with these template @arguments. */
bool is_standard_alias(struct span alias, struct span word, const char *arguments);

/*
 * Compares lists of types, such as "(const Box &, long int)" and "(ns::Box const&, long) const".
 * Namespaces, template arguments and the qualifiers at the end may be left out of @typed.
 */
enum match types_match(struct span typed, struct span actual);

#endif
