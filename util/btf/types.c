// SPDX-License-Identifier: GPL-2.0
#include "util/btf/types.h"

#include <bpf/libbpf.h>
#include <errno.h>

#include "util/base/string.h"
#include "util/base/vec.h"

#define MAX_QUALIFIERS 32

/* Stands in the map of functions for a name that has several prototypes. */
static const struct btf_type ambiguous;

static void btf_types__release(void *object)
{
	struct btf_types *types = object;

	types->libbpf.btf__free(types->btf);
}

static struct error *btf_types__load_library(struct btf_types *types)
{
	struct libbpf *libbpf = &types->libbpf;
	struct {
		DYNLIB_POINTER(libbpf_set_print);
	} setup;
	const struct dynlib_binding bindings[] = {
		DYNLIB_BIND(libbpf, btf__new),	       DYNLIB_BIND(libbpf, btf__parse_raw_split),
		DYNLIB_BIND(libbpf, btf__free),	       DYNLIB_BIND(libbpf, btf__type_cnt),
		DYNLIB_BIND(libbpf, btf__type_by_id),  DYNLIB_BIND(libbpf, btf__name_by_offset),
		DYNLIB_BIND(&setup, libbpf_set_print),
	};

	TRY(dynlib__load("libbpf.so.1", bindings, ARRAY_SIZE(bindings)));
	setup.libbpf_set_print(NULL);
	return NULL;
}

static struct error *btf_types__adopt(struct btf_types *types, struct btf *btf)
{
	if (!btf)
		return error__errno(errno, "libbpf failed to read the BTF in %s", types->path);
	types->btf = btf;
	types->count = types->libbpf.btf__type_cnt(btf);
	arena__on_release(types->arena, btf_types__release, types);
	return NULL;
}

struct error *btf_types__open_running(struct arena *arena, const char *path,
				      const struct arch *arch, const struct btf_types *base,
				      struct btf_types **result)
{
	struct btf_types *types = arena__new(arena, struct btf_types);

	*types = (struct btf_types){ arena, path, arch, __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__,
				     .first_own = base ? base->count : 1 };
	TRY(btf_types__load_library(types));
	TRY(btf_types__adopt(types,
			     types->libbpf.btf__parse_raw_split(path, base ? base->btf : NULL)));
	*result = types;
	return NULL;
}

struct error *btf_types__open_vmlinux(struct arena *arena, const struct elf_file *file,
				      struct btf_types **result)
{
	Elf_Data *data = elf_file__section_data(file, ".BTF");
	struct btf_types *types = arena__new(arena, struct btf_types);

	*result = NULL;
	if (!data || data->d_size > UINT32_MAX)
		return NULL;
	*types = (struct btf_types){ arena, file->path, file->arch, file->is_big_endian,
				     .first_own = 1 };
	TRY(btf_types__load_library(types));
	TRY(btf_types__adopt(types, types->libbpf.btf__new(data->d_buf, data->d_size)));
	*result = types;
	return NULL;
}

const struct btf_type *btf_types__get(const struct btf_types *types, u32 id)
{
	return types->libbpf.btf__type_by_id(types->btf, id < types->count ? id : 0);
}

const char *btf_types__name(const struct btf_types *types, u32 offset)
{
	return types->libbpf.btf__name_by_offset(types->btf, offset) ?: "";
}

static void list_functions(struct btf_types *types)
{
	for (u32 id = types->first_own; id < types->count; id++) {
		const struct btf_type *function = btf_types__get(types, id), *prototype, *known;
		const char *name;

		if (!btf_is_func(function))
			continue;
		name = btf_types__name(types, function->name_off);
		prototype = btf_types__get(types, function->type);
		known = strmap__get(&types->functions, name);
		if (btf_is_func_proto(prototype))
			strmap__set(types->arena, &types->functions, name,
				    known && known != prototype ? &ambiguous : prototype);
	}
}

struct error *btf_types__prototype(struct btf_types *types, const char *function,
				   const struct btf_type **prototype)
{
	if (!types->functions.count)
		list_functions(types);
	*prototype = strmap__get(&types->functions, function);
	if (!*prototype)
		return error__new(ENOENT, "%s does not describe %s.", types->path, function);
	if (*prototype == &ambiguous)
		return error__new(ENOTUNIQ, "%s has several prototypes for %s.", types->path,
				  function);
	return NULL;
}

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
