/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_SYNTAX_FACTS_H
#define PERF_SYNTAX_FACTS_H

#include "util/expr/datum.h"

/* What the source says of a recorded value, and the kernel's line cannot. Free of DWARF. */

enum source_kind {
	SOURCE_UNKNOWN, /* no type is known, or the user's cast overrides it */
	SOURCE_INTEGER,
	SOURCE_BOOL,
	SOURCE_CHAR,
	SOURCE_ENUM,
	SOURCE_FLOAT, /* recorded as its bits */
	SOURCE_POINTER,
	SOURCE_STRING,
	SOURCE_RECORD, /* a small struct or union, recorded as its bytes */
};

struct enumerator {
	const char *name;
	s64 value;
};

DEFINE_VEC(enumerators, struct enumerator);

struct argument_facts {
	const char *expression; /* "file->f_flags" */
	const char *type_name;	/* "unsigned int"; NULL if unknown */
	const char *origin;	/* "register %di", "memory at %di+72", "the constant 6" */

	/* How it is got: util/expr/expr.h. Of a string or an array, the load of its first word. */
	const struct expr *value;
	bool in_user_memory; /* the last load is */
	u64 length;	     /* of an array that has its type from the source; else 0 */

	/* Of the value, or of each element of an array. */
	enum source_kind kind;
	bool is_signed;
	unsigned int bits; /* the low ones that count; the kernel extends no bitfield's sign */
	struct enumerators enumerators;

	/* For BPF: what is read, which may be nothing, and how to show it (util/display/). */
	struct data data;
	const struct display *display;
	bool needs_mappings; /* it names addresses */
};

#endif
