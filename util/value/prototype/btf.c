// SPDX-License-Identifier: GPL-2.0
/* What BTF says of a function's parameters, and where it is not to be believed. */
#include "util/value/prototype/btf.h"

#include <errno.h>

#include "util/base/file.h"
#include "util/base/string.h"
#include "util/btf/function.h"
#include "util/value/prototype/btf-stray.h"

/* BTF knows a function by its name alone, and says nothing of what the compiler has made of it. */
static struct error *check_symbol(const struct probe_place *place)
{
	const struct symbol *symbol = place->symbol;
	struct symbol_list namesakes = {};

	if (!symbol || place->kind != PLACE_ENTRY)
		return error__new(ENOENT, "BTF describes only the entry of a function.");
	if (symbol->name[symbol_name__base_length(symbol->name)])
		return error__new(
			ENOENT,
			"BTF cannot vouch for %s: the compiler may have dropped or changed the parameters of this clone.",
			symbol->name);
	symbols__find(place->target->symbols, literal_name(symbol->name), &namesakes);
	vec_for_each(other, &namesakes) {
		if ((*other)->kind != SYMBOL_DATA && !site__equal((*other)->site, symbol->site) &&
		    symbol_name__piece((*other)->name) == PIECE_BODY)
			return error__new(
				ENOENT,
				"BTF cannot vouch for %s: several functions have that name, and it describes one.",
				symbol->name);
	}
	return NULL;
}

static bool is_built_with_clang(const struct target *target)
{
	struct context *context = target->context;
	Elf_Data *comment;
	char *version;

	if (target->is_running)
		return !error__ignore(file__read(
			       context->arena,
			       arena__printf(context->arena, "%s/version", context->procfs),
			       &version, NULL)) &&
		       strstr(version, "clang version");
	comment = elf_file__section_data(target->file, ".comment");
	return comment &&
	       memmem(comment->d_buf, comment->d_size, "clang version", strlen("clang version"));
}

static struct error *check_record(const struct probe_place *place, const struct btf_types *types,
				  const struct btf_function *function)
{
	if (btf_function__is_stray(function, types, place->target->symbols, place->symbol))
		return error__new(
			ENOENT,
			"BTF cannot vouch for %s: its record seems to come from another source file, whose function of that name may have other parameters.",
			function->name);
	if (!place->symbol->is_global && is_built_with_clang(place->target))
		return error__new(
			ENOENT,
			"BTF cannot vouch for %s: clang may drop the parameters of a static function without renaming it.",
			function->name);
	return NULL;
}

struct error *btf_prototype(const struct probe_place *place, struct prototype *prototype)
{
	const struct btf_function *record;
	const struct btf_type *function;
	struct btf_types *types;

	TRY(target__btf(place->target, &types));
	TRY(check_symbol(place));
	TRY(btf_types__function(types, place->symbol->name, &record));
	TRY(check_record(place, types, record));
	function = record->prototype;
	TRY(btf_types__die(types, function->type, &prototype->result));
	for (size_t i = 0; i < btf_vlen(function); i++) {
		const struct btf_param *declared = btf_params(function) + i;
		struct parameter parameter = { btf_types__name(types, declared->name_off) };

		/* One without a type stands for "...". */
		if (!declared->type)
			break;
		TRY(btf_types__die(types, declared->type, &parameter.type));
		vec__push(prototype->arena, &prototype->parameters, parameter);
	}
	return prototype__place_by_convention(prototype);
}
