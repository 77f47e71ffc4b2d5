/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_DWARF_VALUE_H
#define PERF_DWARF_VALUE_H

#include "util/dwarf/location.h"

/* A variable, or a part of one: where it is and what type it has. */
struct value {
	const char *name; /* for messages */
	struct location location;
	Dwarf_Die type; /* without typedefs and qualifiers */
};

enum value_class {
	VALUE_SIGNED,
	VALUE_UNSIGNED, /* also bool and floating point, which are shown as their bits */
	VALUE_POINTER,
	VALUE_ARRAY,
	VALUE_RECORD,
};

struct error *value__init(struct value *value, Dwarf_Die *variable,
			  const struct location *location);

/* Each of these narrows @value to a part of it, or follows it to what it points at. */
struct error *value__member(struct value *value, const char *name, bool through_pointer);
struct error *value__element(struct value *value, s64 index);

enum value_class value__class(struct value *value);
u64 value__size(struct value *value);

/* Moves to the first character of the string that @value is or points to. */
struct error *value__characters(struct value *value);

#endif
