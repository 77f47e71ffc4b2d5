// SPDX-License-Identifier: GPL-2.0
#include "util/btf/function.h"

#include <errno.h>

static void list_functions(struct btf_types *types)
{
	for (u32 id = types->first_own; id < types->count; id++) {
		const struct btf_type *record = btf_types__get(types, id);

		if (btf_is_func(record) && btf_is_func_proto(btf_types__get(types, record->type)))
			vec__push(types->arena, &types->functions,
				  (struct btf_function){ btf_types__name(types, record->name_off),
							 btf_types__get(types, record->type) });
	}
	vec_for_each(function, &types->functions) {
		struct btf_function *first = strmap__get(&types->functions_by_name, function->name);

		if (first)
			first->is_ambiguous |= first->prototype != function->prototype;
		else
			strmap__set(types->arena, &types->functions_by_name, function->name,
				    function);
	}
}

struct error *btf_types__function(struct btf_types *types, const char *name,
				  const struct btf_function **result)
{
	if (!types->functions.count)
		list_functions(types);
	*result = strmap__get(&types->functions_by_name, name);
	if (!*result)
		return error__new(ENOENT, "%s does not describe %s.", types->path, name);
	if ((*result)->is_ambiguous)
		return error__new(ENOTUNIQ, "%s has several prototypes for %s.", types->path, name);
	return NULL;
}
