// SPDX-License-Identifier: GPL-2.0
/* Finds the type that a piece of C names. */
#include "util/base/string.h"
#include "util/btf/types.h"

#define MAX_QUALIFIERS 32

/* A type in C, taken apart. BTF spells "unsigned long" as "long unsigned int". */
struct spelling {
	const char *name;
	bool is_tagged;
	int stars, longs;
	bool is_unsigned, is_short, is_char;
};

static struct spelling read_spelling(struct arena *arena, const char *text)
{
	struct spelling spelling = {};
	struct strings words = {};

	for (const char *star = text; (star = strchr(star, '*')); star++)
		spelling.stars++;
	strings__split(arena, arena__strdup(arena, text), " *", &words);
	vec_for_each(item, &words) {
		const char *word = *item;

		if (streq(word, "struct") || streq(word, "union") || streq(word, "enum"))
			spelling.is_tagged = true;
		else if (streq(word, "long"))
			spelling.longs++;
		else if (streq(word, "unsigned"))
			spelling.is_unsigned = true;
		else if (streq(word, "short"))
			spelling.is_short = true;
		else if (streq(word, "char"))
			spelling.is_char = true;
		else if (!streq(word, "const") && !streq(word, "int") && !strchr(word, '('))
			spelling.name = word;
	}
	return spelling;
}

static bool is_spelled(const struct btf_types *types, const struct btf_type *type,
		       const struct spelling *wanted)
{
	const char *name = btf_types__name(types, type->name_off);
	struct spelling own;
	ARENA(scratch);

	if (wanted->is_tagged)
		return (btf_is_composite(type) || btf_is_any_enum(type)) &&
		       streq_or_null(name, wanted->name);
	if (wanted->name)
		return btf_is_typedef(type) && streq(name, wanted->name);
	if (!btf_is_int(type))
		return false;
	own = read_spelling(&scratch, name);
	return !own.name && own.longs == wanted->longs && own.is_unsigned == wanted->is_unsigned &&
	       own.is_short == wanted->is_short && own.is_char == wanted->is_char;
}

static u32 unqualified(const struct btf_types *types, u32 id)
{
	for (int i = 0; i < MAX_QUALIFIERS && btf_is_mod(btf_types__get(types, id)); i++)
		id = btf_types__get(types, id)->type;
	return id;
}

static u32 pointer_to(const struct btf_types *types, u32 target)
{
	for (u32 id = 1; id < types->count; id++) {
		const struct btf_type *type = btf_types__get(types, id);

		if (btf_is_ptr(type) && unqualified(types, type->type) == target)
			return id;
	}
	return 0;
}

u32 btf_types__parse(const struct btf_types *types, const char *text)
{
	ARENA(scratch);
	struct spelling spelling = read_spelling(&scratch, text);
	u32 id = 1;

	while (id < types->count && !is_spelled(types, btf_types__get(types, id), &spelling))
		id++;
	if (id == types->count)
		id = 0;
	/* A pointer that BTF lacks still serves as "void *". */
	for (int i = 0; i < spelling.stars; i++)
		id = pointer_to(types, id) ?: pointer_to(types, 0);
	return id;
}
