/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_VALUE_SHOW_BUILDER_H
#define PERF_VALUE_SHOW_BUILDER_H

#include <sys/param.h>

#include "util/display/display.h"
#include "util/dwarf/value.h"
#include "util/operand/number.h"

/* How much of one argument is shown. Documentation/display.adoc states these. */
#define MAX_BLOCK_SIZE 4096
#define MAX_SHOWN_MEMBERS 256
#define MAX_SHOWN_DATA 40
#define MAX_SHOWN_DEPTH 12
#define MAX_FOLLOWED_POINTERS 3
#define MAX_FLAT_ELEMENTS 64
#define MAX_DEEP_ELEMENTS 8
#define INNER_STRING_SHARE 16

/* Collects the data of one argument while its display tree is made. */
struct builder {
	struct expr_pool *pool;
	struct target *target;
	u32 max_string;

	/* Why the @size bytes that @expr reads cannot be had or believed. No datum avoids it. */
	enum absence (*check)(void *context, const struct expr *expr, u64 size);
	void *context;
	bool at_return; /* registers are meant as they were at the entry */
	char letter;	/* 's', 'u' or 'x' asks for nothing but numbers, of that sort */

	struct data data;
	const struct expr *condition; /* of the data that are added now; may be NULL */
	enum absence reason;	      /* of the first part that is absent */
	bool needs_prologue;
	bool needs_mappings;
	size_t reserved_data; /* for what is shown later */
	unsigned int members, depth, pointers;
};

/* A value, and where its bytes are if a datum has them already. */
struct object {
	struct value value;
	int block;
	u64 offset;
};

typedef struct display *(*show_function)(struct builder *builder, struct object object);

static inline struct object object_of(struct value value)
{
	return (struct object){ value, NO_DATUM };
}

struct display *builder__node(struct builder *builder, struct display node);
struct display *builder__absent(struct builder *builder, enum absence reason);
void builder__add_part(struct builder *builder, struct display *whole, struct display *part);

/* Each of these gives @node with a new datum, or an absent node. */
struct display *builder__number(struct builder *builder, const struct expr *expr,
				struct display node);
struct display *builder__bytes(struct builder *builder, const struct expr *address,
			       const struct expr *length, u32 limit, struct display node);
struct display *builder__string(struct builder *builder, const struct expr *address);

/* The text of @length bytes. */
struct display *builder__text(struct builder *builder, const struct expr *address,
			      const struct expr *length);

/* @node for the @size bytes at @offset of the datum @block, which grows to hold them. */
struct display *builder__slice(struct builder *builder, int block, u64 offset, u64 size,
			       struct display node);

/* @node for the number that @object is. */
struct display *builder__read(struct builder *builder, struct object *object, struct display node);

/* @node, which stands for a new block if @object has none and can be one. */
struct display *builder__open_block(struct builder *builder, struct object *object,
				    struct display node);

/* Whether @object starts in its block, and ends there unless it can be cut. */
bool object__fits_block(struct object *object);

/* A member that is a reference stays an address. */
bool object__enter(struct object *object, struct member *member);

/* Data are now read only if @test holds too. Gives the condition that is to be restored. */
const struct expr *builder__assume(struct builder *builder, const struct expr *test);

/* Strings inside other values get a share of the limit. */
u32 builder__string_limit(const struct builder *builder);

static inline bool builder__has_room(const struct builder *builder)
{
	return builder->members < MAX_SHOWN_MEMBERS &&
	       builder->data.count + builder->reserved_data < MAX_SHOWN_DATA &&
	       builder->depth < MAX_SHOWN_DEPTH;
}

static inline bool builder__is_in_kernel(const struct builder *builder)
{
	return builder->target->kind != TARGET_PROGRAM;
}

#endif
