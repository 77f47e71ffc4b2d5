/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_VALUE_SHOW_SCALAR_H
#define PERF_VALUE_SHOW_SCALAR_H

#include "util/value/show/builder.h"

/* Any integer of one byte but bool. */
bool is_character(struct type *type);

/* Whether the array or pointer @name is taken for a string. */
bool holds_text(const char *name, struct type *element);

/* Whether it is __be16, __be32 or __be64, by whatever further typedefs. */
bool is_big_endian_type(struct type *type);

/* Reading a device can change its state, so only a cast follows the pointer @name. */
bool may_be_device_memory(const struct builder *builder, const char *name, struct type *pointee);

/* From a pointer or an array to its first character, for the type "string". */
struct error *move_to_characters(struct arena *arena, struct value *value);

/* Sets the kind, the sign, the bits and the enumerators. */
void describe_type(struct arena *arena, struct type *type, struct argument_facts *facts);

/* Gives @node the names of the enum @type. */
void take_enumerators(struct arena *arena, struct type *type, struct display *node);

/* The node for the number that @value is, as its type suggests. It has no datum yet. */
struct display number_node(struct builder *builder, struct value *value);

#endif
