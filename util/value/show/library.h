/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_VALUE_SHOW_LIBRARY_H
#define PERF_VALUE_SHOW_LIBRARY_H

#include "util/dwarf/value.h"

enum contents_kind {
	CONTENTS_TEXT,
	CONTENTS_SEQUENCE,
	CONTENTS_OPTIONAL,
	CONTENTS_POINTEE,
};

/* What a string, a vector, an optional or a smart pointer of a standard library holds. */
struct library_contents {
	enum contents_kind kind;
	struct value first; /* the first element, or the only one */

	/* How many there are. Of an optional or a pointer, only whether it is 0 counts. */
	const struct expr *count;
	bool is_array; /* a pointer may lead to any number of elements */
};

/* False if @value has none of those types, or the type is not laid out as expected. */
bool open_contents(const struct value *value, struct library_contents *contents);

#endif
