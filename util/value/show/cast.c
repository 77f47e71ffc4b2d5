// SPDX-License-Identifier: GPL-2.0
#include "util/value/show/cast.h"

#include <errno.h>

#include "util/base/string.h"
#include "util/base/suggest.h"

static const struct {
	const char *name;
	enum cast_kind kind;
	enum number_style style;
	u32 size;
} named_casts[] = {
	{ "string", CAST_STRING },
	{ "ustring", CAST_STRING },
	{ "char", CAST_NUMBER, STYLE_CHARACTER, 1 },
	{ "symbol", CAST_NUMBER, STYLE_SYMBOL },
	{ "symstr", CAST_NUMBER, STYLE_SYMSTR },
	{ "be", CAST_NUMBER, STYLE_BIG_ENDIAN },
	{ "be16", CAST_NUMBER, STYLE_BIG_ENDIAN, 2 },
	{ "be32", CAST_NUMBER, STYLE_BIG_ENDIAN, 4 },
	{ "be64", CAST_NUMBER, STYLE_BIG_ENDIAN, 8 },
	{ "ip", CAST_IP, STYLE_IPV4, 4 },
	{ "%pd", CAST_DENTRY },
	{ "%pD", CAST_FILE },
};

static bool is_word_bits(u64 bits)
{
	return bits % 8 == 0 && is_word_size(bits / 8);
}

static struct error *parse_bitfield(char *text, struct cast *cast)
{
	char *at = strchr(text, '@'), *slash = at ? strchr(at, '/') : NULL;
	u64 width, offset, bits;

	if (slash)
		*at = *slash = '\0';
	if (!slash || !parse_u64(text + 1, 0, &width) || !parse_u64(at + 1, 0, &offset) ||
	    !parse_u64(slash + 1, 0, &bits) || !is_word_bits(bits))
		return error__new(
			EINVAL,
			"A bitfield is bWIDTH@OFFSET/SIZE, with a SIZE of 8, 16, 32 or 64.");
	if (!width || width > bits || offset > bits - width)
		return error__new(EINVAL,
				  "A field of %llu bits at bit %llu does not fit in %llu bits.",
				  width, offset, bits);
	cast->kind = CAST_BITFIELD;
	cast->size = bits / 8;
	cast->number.bits = width;
	cast->number.shift = offset;
	return NULL;
}

static struct error *parse_name(struct arena *arena, const char *text, struct cast *cast)
{
	struct strings names = {};

	for (size_t i = 0; i < ARRAY_SIZE(named_casts); i++) {
		vec__push(arena, &names, named_casts[i].name);
		if (!streq(text, named_casts[i].name))
			continue;
		cast->kind = named_casts[i].kind;
		cast->size = named_casts[i].size;
		cast->number.style = named_casts[i].style;
		cast->number.bits = cast->size * 8;
		return NULL;
	}
	return error__suggest_from(
		error__new(
			EINVAL,
			"There is no type '%s'. There are u8 to u64, s8 to s64, x8 to x64, string, ustring, char, symbol, symstr, ip, be and enum(NAME).",
			text),
		text, &names);
}

static struct error *parse_element(struct arena *arena, char *text, struct cast *cast)
{
	u64 bits = 0;

	if (*text == 'b' && text[1] >= '0' && text[1] <= '9')
		return parse_bitfield(text, cast);
	if (starts_with(text, "enum(") && ends_with(text, ")")) {
		text[strlen(text) - 1] = '\0';
		cast->kind = CAST_ENUM;
		cast->enum_name = text + strlen("enum(");
		return NULL;
	}
	if (!*text || !strchr("sux", *text) ||
	    (text[1] && !(parse_u64(text + 1, 10, &bits) && is_word_bits(bits))))
		return parse_name(arena, text, cast);
	cast->size = bits / 8;
	cast->number.bits = bits;
	cast->number.is_signed = *text == 's';
	cast->number.style = *text == 'x' ? STYLE_HEX : STYLE_DECIMAL;
	return NULL;
}

struct error *cast__parse(struct builder *builder, const char *text, struct cast *cast)
{
	char *element = arena__strdup(builder->pool->arena, text), *bracket = strchr(element, '[');
	u64 count = 0;

	if (bracket) {
		element[strlen(element) - 1] = '\0';
		*bracket = '\0';
		if (!ends_with(text, "]") || !parse_u64(bracket + 1, 0, &count) || !count ||
		    count > MAX_FLAT_ELEMENTS)
			return error__new(EINVAL, "An array is TYPE[N], with N from 1 to %d.",
					  MAX_FLAT_ELEMENTS);
	}
	*cast = (struct cast){ .number = { DISPLAY_NUMBER, .is_cast = true,
					   .is_in_kernel = builder__is_in_kernel(builder) },
			       .count = count };
	TRY(parse_element(builder->pool->arena, element, cast));
	if (count && (cast->kind == CAST_DENTRY || cast->kind == CAST_FILE))
		return error__new(EINVAL, "There are no arrays of %s.", element);
	builder->needs_mappings |=
		(cast->number.style == STYLE_SYMBOL || cast->number.style == STYLE_SYMSTR);
	return NULL;
}

struct display *cast__show_number(struct builder *builder, const struct cast *cast,
				  const struct expr *number, unsigned int bits)
{
	struct display node = cast->number;

	node.bits = node.bits ?: bits;
	if (node.style == STYLE_BIG_ENDIAN && node.bits % 8)
		return builder__absent(builder, ABSENT_CAST_OF_BITS);
	return builder__number(builder, number, node);
}

/* As in the kernel, these are an array of pointers. */
static struct display *show_strings(struct builder *builder, struct display node,
				    const struct expr *address)
{
	struct display *sequence = builder__node(builder, node);
	struct expr_pool *pool = builder->pool;
	u64 word = pool->arch->pointer_size;
	u32 limit = builder->max_string;

	builder->max_string = MIN(limit, (u32)(MAX_STRING / node.capacity));
	for (u32 i = 0; i < node.capacity; i++)
		builder__add_part(
			builder, sequence,
			builder__string(
				builder,
				expr__load(pool, expr__add(pool, address, i * word), word)));
	builder->max_string = limit;
	return sequence;
}

struct display *cast__show_memory(struct builder *builder, const struct cast *cast,
				  const struct expr *address)
{
	struct display node = { DISPLAY_SEQUENCE, .length = cast->count, .capacity = cast->count,
				.is_tight = true };
	u32 size = cast->size ?: builder->pool->arch->pointer_size;
	struct display element = cast->number, *sequence;

	if (cast->kind == CAST_STRING)
		return cast->count ? show_strings(builder, node, address) :
				     builder__string(builder, address);
	if (!cast->count)
		return cast__show_number(builder, cast, expr__load(builder->pool, address, size),
					 size * 8);
	node.stride = size;
	element.bits = element.bits ?: size * 8;
	sequence = builder__bytes(builder, address, NULL, size * cast->count, node);
	if (sequence->kind != DISPLAY_ABSENT)
		builder__add_part(builder, sequence,
				  builder__slice(builder, sequence->datum, 0, size, element));
	return sequence;
}
