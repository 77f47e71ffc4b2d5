// SPDX-License-Identifier: GPL-2.0
#include "util/value/show/builder.h"

struct display *builder__node(struct builder *builder, struct display node)
{
	struct display *display = arena__new(builder->pool->arena, struct display);

	*display = node;
	display->datum = NO_DATUM;
	return display;
}

struct display *builder__absent(struct builder *builder, enum absence reason)
{
	builder->reason = builder->reason ?: reason;
	builder->needs_prologue |= reason == ABSENT_IN_PROLOGUE;
	return builder__node(builder, (struct display){ DISPLAY_ABSENT, reason });
}

void builder__add_part(struct builder *builder, struct display *whole, struct display *part)
{
	vec__push(builder->pool->arena, &whole->parts, part);
}

static enum absence check(struct builder *builder, const struct expr *expr)
{
	u64 size = expr__width(builder->pool, expr) / 8 ?: builder->pool->arch->pointer_size;

	return builder->check(builder->context, expr, size);
}

/* The checks know memory by the load of its first word. */
static enum absence check_memory(struct builder *builder, const struct expr *address, u64 size)
{
	struct expr_pool *pool = builder->pool;

	return builder->check(builder->context, expr__load(pool, address, pool->arch->pointer_size),
			      size);
}

static const struct expr *as_meant(struct builder *builder, const struct expr *expr)
{
	return expr && builder->at_return ? expr__as_at_entry(builder->pool, expr) : expr;
}

static struct display *add_datum(struct builder *builder, struct datum datum, struct display node)
{
	struct display *display = builder__node(builder, node);

	datum.value = as_meant(builder, datum.value);
	datum.length = as_meant(builder, datum.length);
	datum.condition = as_meant(builder, builder->condition);
	display->datum = (int)builder->data.count;
	vec__push(builder->pool->arena, &builder->data, datum);
	return display;
}

struct display *builder__number(struct builder *builder, const struct expr *expr,
				struct display node)
{
	enum absence reason = check(builder, expr);

	return reason ? builder__absent(builder, reason) :
			add_datum(builder, (struct datum){ DATUM_NUMBER, expr }, node);
}

struct display *builder__bytes(struct builder *builder, const struct expr *address,
			       const struct expr *length, u32 limit, struct display node)
{
	enum absence reason = check_memory(builder, address, limit);

	if (!reason && length)
		reason = check(builder, length);
	if (reason)
		return builder__absent(builder, reason);
	return add_datum(builder, (struct datum){ DATUM_BYTES, address, length, limit }, node);
}

u32 builder__string_limit(const struct builder *builder)
{
	return builder->depth ?
		       (builder->max_string + INNER_STRING_SHARE - 1) / INNER_STRING_SHARE :
		       builder->max_string;
}

struct display *builder__string(struct builder *builder, const struct expr *address)
{
	enum absence reason = check_memory(builder, address, sizeof(u64));

	if (reason)
		return builder__absent(builder, reason);
	return add_datum(
		builder,
		(struct datum){ DATUM_STRING, address, NULL, builder__string_limit(builder) },
		(struct display){ DISPLAY_TEXT });
}

struct display *builder__text(struct builder *builder, const struct expr *address,
			      const struct expr *length)
{
	return builder__bytes(builder, address, length, builder__string_limit(builder),
			      (struct display){ DISPLAY_TEXT });
}

struct display *builder__slice(struct builder *builder, int block, u64 offset, u64 size,
			       struct display node)
{
	struct display *display = builder__node(builder, node);
	struct datum *datum = &builder->data.items[block];

	display->datum = block;
	display->is_slice = true;
	display->offset = offset;
	display->size = size;
	if (datum->limit < offset + size)
		datum->limit = offset + size;
	return display;
}

struct display *builder__read(struct builder *builder, struct object *object, struct display node)
{
	struct value *value = &object->value;
	u64 size = (value->bit_offset % 8 + node.bits + 7) / 8;

	if (object->block == NO_DATUM || size > sizeof(u64) || !type__precision(&value->type))
		return builder__number(builder, value__read(value), node);
	node.shift = value->bit_offset % 8;
	return builder__slice(builder, object->block, object->offset + value->bit_offset / 8, size,
			      node);
}

const struct expr *builder__assume(struct builder *builder, const struct expr *test)
{
	const struct expr *before = builder->condition;

	builder->condition =
		before ? expr__binary(builder->pool, EXPR_BOTH, before, test, false) : test;
	return before;
}

struct display *builder__open_block(struct builder *builder, struct object *object,
				    struct display node)
{
	u64 size = type__size(&object->value.type);
	struct builder before = *builder;
	struct display *display;

	if (object->block != NO_DATUM || !size)
		return builder__node(builder, node);
	display = builder__bytes(builder, value__address(&object->value), NULL,
				 MIN(size, (u64)MAX_BLOCK_SIZE), node);
	if (display->kind == DISPLAY_ABSENT) {
		*builder = before;
		return builder__node(builder, node);
	}
	builder->data.items[display->datum].limit = 1;
	object->block = display->datum;
	object->offset = 0;
	return display;
}

bool object__fits_block(struct object *object)
{
	enum type_class class = type__class(&object->value.type);
	u64 size =
		class == TYPE_RECORD || class == TYPE_ARRAY ? 0 : type__size(&object->value.type);

	return object->block == NO_DATUM ||
	       object->offset + object->value.bit_offset / 8 + MAX(size, (u64)16) <= MAX_BLOCK_SIZE;
}

bool object__enter(struct object *object, struct member *member)
{
	struct type type;

	object->offset += member->offset;
	if (member->is_in_virtual_base)
		object->block = NO_DATUM;
	if (!type__of(&member->die, &type) || type__class(&type) != TYPE_REFERENCE ||
	    member->is_in_virtual_base)
		return !error__ignore(value__enter(&object->value, member));
	object->value.offset += (s64)member->offset;
	object->value.type = type;
	return true;
}
