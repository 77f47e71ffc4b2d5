// SPDX-License-Identifier: GPL-2.0
#include "util/value/compute/lookup.h"

#include <errno.h>

#include "util/base/string.h"
#include "util/btf/types.h"
#include "util/dwarf/die.h"

struct type_catalog {
	struct made_types made;
	struct strmap answers; /* of searches in the whole target */
};

static const struct {
	const char *word;
	int tag;
} keywords[] = {
	[KEYWORD_NONE] = { "", DW_TAG_typedef },
	[KEYWORD_STRUCT] = { "struct ", DW_TAG_structure_type },
	[KEYWORD_UNION] = { "union ", DW_TAG_union_type },
	[KEYWORD_ENUM] = { "enum ", DW_TAG_enumeration_type },
	[KEYWORD_BUILT_IN] = { "", DW_TAG_base_type },
};

struct error *target__made_types(struct target *target, const struct made_types **result)
{
	struct arena *arena = target->context->arena;

	if (!target->catalog) {
		struct type_catalog *catalog = arena__new(arena, struct type_catalog);

		TRY(made_types__open(&catalog->made, arena, target->arch,
				     has_big_endian_data(target)));
		target->catalog = catalog;
	}
	*result = &target->catalog->made;
	return NULL;
}

static bool btf_holds(const struct btf_types *btf, const struct type *type)
{
	return btf && btf->dwarf && dwarf_cu_getdwarf(type->die.cu) == btf->dwarf;
}

bool is_from_btf(const struct target *target, const struct type *type)
{
	return btf_holds(target->btf, type) ||
	       (target->owner->kernel && btf_holds(target->owner->kernel->btf, type));
}

static bool btf_has_enumerator(const struct btf_types *btf, const struct btf_type *type,
			       const char *name)
{
	for (u32 i = 0; btf_is_any_enum(type) && i < btf_vlen(type); i++) {
		if (streq(name,
			  btf_types__name(btf, btf_is_enum64(type) ? btf_enum64(type)[i].name_off :
								     btf_enum(type)[i].name_off)))
			return true;
	}
	return false;
}

static bool btf_matches(const struct btf_types *btf, u32 id, struct wanted_name wanted)
{
	const struct btf_type *type = btf_types__get(btf, id);

	if (wanted.tag == DW_TAG_enumerator)
		return btf_has_enumerator(btf, type, wanted.name);
	return (wanted.tag == DW_TAG_typedef	    ? btf_is_typedef(type) :
		wanted.tag == DW_TAG_structure_type ? btf_is_struct(type) :
		wanted.tag == DW_TAG_union_type	    ? btf_is_union(type) :
						      btf_is_any_enum(type) && btf_vlen(type)) &&
	       streq(btf_types__name(btf, type->name_off), wanted.name);
}

static struct named_type search_btf(struct btf_types *btf, struct wanted_name wanted)
{
	struct named_type found = {};

	for (u32 id = btf->first_own; id < btf->count; id++) {
		struct named_type one = { .is_found = true };

		if (!btf_matches(btf, id, wanted) ||
		    error__ignore(btf_types__die(btf, id, &one.type.declared)))
			continue;
		if (!die__peel_type(&one.type.declared, &one.type.die))
			one.type.die = (Dwarf_Die){};
		named_type__merge(&found, wanted.tag == DW_TAG_enumerator ?
						  find_enumerator_of(&one.type, wanted.name) :
						  one);
	}
	return found;
}

/* BTF has each of vmlinux's types once, and its DWARF has them thousands of times. */
static struct named_type search_target(struct target *target, struct wanted_name wanted)
{
	struct debuginfo *debuginfo = NULL;
	struct btf_types *btf;

	if (target->kind == TARGET_KERNEL && !error__ignore(target__btf(target, &btf)))
		return search_btf(btf, wanted);
	if (!error__ignore(target__debuginfo(target, &debuginfo)) && debuginfo)
		return find_name_anywhere(debuginfo, wanted);
	if (target->kind == TARGET_MODULE && !error__ignore(target__btf(target, &btf)))
		return search_btf(btf, wanted);
	return (struct named_type){};
}

static struct named_type search_once(struct target *target, struct wanted_name wanted)
{
	struct arena *arena = target->context->arena;
	const char *key = arena__printf(arena, "%d %s", wanted.tag, wanted.name);
	const struct made_types *made;
	struct named_type *answer;
	struct target *kernel;

	if (error__ignore(target__made_types(target, &made)))
		return (struct named_type){};
	answer = strmap__get(&target->catalog->answers, key);
	if (answer)
		return *answer;
	answer = arena__new(arena, struct named_type);
	*answer = search_target(target, wanted);
	if (!answer->is_found && target->kind == TARGET_MODULE &&
	    (target->is_running || target->owner->vmlinux) &&
	    !error__ignore(targets__kernel(target->owner, &kernel)))
		*answer = search_once(kernel, wanted);
	strmap__set(arena, &target->catalog->answers, key, answer);
	return *answer;
}

static struct named_type search_frame(struct frame *frame, struct wanted_name wanted)
{
	return frame && frame->scope.addr ? find_name_at(frame, wanted) : (struct named_type){};
}

static struct error *explain(struct target *target, struct named_type found, const char *what,
			     const char *word, const char *name)
{
	struct error *error;

	if (found.is_ambiguous)
		return error__new(
			ENOTUNIQ,
			"The files of %s mean different things by the %s '%s%s', and this one has none.",
			target->name, what, word, name);
	if (found.is_found)
		return NULL;
	error = error__new(ENOENT, "Failed to find the %s '%s%s' in %s.", what, word, name,
			   target->name);
	if (target->debuginfo || target->btf)
		return error__hint(
			error,
			"The debug info has no macros, and only the types that the code uses.");
	return target__explain_no_debuginfo(target, error);
}

struct error *find_type(struct target *target, struct frame *frame, const struct type_name *name,
			struct type *type)
{
	struct wanted_name wanted = { keywords[name->keyword].tag, name->name };
	struct named_type found = { .is_found = streq(name->name, "void") };
	const struct made_types *made;

	TRY(target__made_types(target, &made));
	/* Whether a char has a sign is up to the compiler. */
	if (name->keyword != KEYWORD_BUILT_IN || streq(name->name, "char"))
		found = search_frame(frame, wanted);
	if (!found.is_found && (name->keyword == KEYWORD_NONE || name->keyword == KEYWORD_BUILT_IN))
		found.is_found = made_types__named(made, name->name, &found.type);
	if (!found.is_found)
		found = search_once(target, wanted);
	TRY(explain(target, found, "type", keywords[name->keyword].word, name->name));
	*type = found.type;
	for (unsigned int i = 0; i < name->stars; i++)
		*type = made_types__pointer(made, type->die.addr ? type : NULL);
	return NULL;
}

struct error *find_enumerator(struct target *target, struct frame *frame, const char *name,
			      struct named_type *enumerator)
{
	struct wanted_name wanted = { DW_TAG_enumerator, name };

	*enumerator = search_frame(frame, wanted);
	if (!enumerator->is_found && strpbrk(name, "ABCDEFGHIJKLMNOPQRSTUVWXYZ"))
		*enumerator = search_once(target, wanted);
	if (!enumerator->is_found)
		return error__new(ENOENT, "Failed to find the enumerator '%s'.", name);
	return explain(target, *enumerator, "enumerator", "", name);
}
