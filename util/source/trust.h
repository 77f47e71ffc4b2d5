/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_SOURCE_TRUST_H
#define PERF_SOURCE_TRUST_H

#include "util/source/text.h"

/* Whether a file is the one that was compiled. Nothing may be concluded from one that is not. */
enum source_match {
	SOURCE_MATCHES,
	SOURCE_MAY_DIFFER, /* newer than the build, and nothing shows whether it has changed */
	SOURCE_DIFFERS,
};

/*
 * For the file that declares @function. DWARF 5's MD5 decides if there is one. Else it goes by the
 * file's age, and by whether the function and its variables are declared where the DWARF says.
 */
enum source_match source__match(const struct source *source, Dwarf_Die *function);

/* The file @path that declares @function. It has no lines unless it matches. */
const struct source *sources__get_own(struct sources *sources, const char *path,
				      Dwarf_Die *function);

#endif
