// SPDX-License-Identifier: GPL-2.0
/* The kernel makes functions of each TP_PROTO, which take a pointer of their own and then those. */
#include "util/value/prototype/tracepoint.h"

#include <errno.h>

#include "util/base/string.h"
#include "util/btf/function.h"
#include "util/dwarf/die.h"
#include "util/dwarf/search.h"
#include "util/value/prototype/syscall-event.h"

/* BTF leaves out a function whose parameters the compiler has moved about. */
static const char *const prefixes[] = { TRACEPOINT_ITERATOR, "__probestub_", "__bpf_trace_" };

static struct error *read_from_btf(struct btf_types *types, const char *name,
				   struct prototype *prototype)
{
	const struct btf_function *record = NULL;

	for (size_t i = 0; !record && i < ARRAY_SIZE(prefixes); i++)
		error__ignore(btf_types__function(
			types, arena__printf(prototype->arena, "%s%s", prefixes[i], name),
			&record));
	if (!record)
		return error__new(ENOENT, "%s does not describe it.", types->path);
	for (size_t i = 1; i < btf_vlen(record->prototype); i++) {
		const struct btf_param *declared = btf_params(record->prototype) + i;
		struct parameter parameter = { btf_types__name(types, declared->name_off) };

		TRY(btf_types__die(types, declared->type, &parameter.type));
		vec__push(prototype->arena, &prototype->parameters, parameter);
	}
	return NULL;
}

static bool read_from_dwarf(struct target *target, const char *function,
			    struct prototype *prototype, struct debuginfo **result)
{
	struct debuginfo *debuginfo;
	struct dies found = {};
	Dwarf_Die origin;

	if (error__ignore(target__debuginfo(target, &debuginfo)) || !debuginfo ||
	    error__ignore(debuginfo__find_functions(debuginfo, literal_name(function), &found)) ||
	    !found.count)
		return false;
	origin = die__origin(&found.items[0]);
	prototype->parameters.count = 0;
	die_for_each_child(child, &origin) {
		struct parameter parameter = { dwarf_diename(&child) ?: "" };

		if (dwarf_tag(&child) == DW_TAG_formal_parameter &&
		    !streq(parameter.name, "__data") && !streq(parameter.name, "__unused") &&
		    die__reference(&child, DW_AT_type, &parameter.type))
			vec__push(prototype->arena, &prototype->parameters, parameter);
	}
	*result = debuginfo;
	return true;
}

static struct error *read_syscall(const struct probe_place *place, struct prototype *prototype,
				  struct debuginfo **debuginfo)
{
	const struct tracepoint *tracepoint = place->tracepoint;
	struct probe_place call = { place->target, .function = tracepoint->syscall };
	struct btf_types *types;

	if (!tracepoint->is_syscall_exit && error__ignore(target__btf(place->target, &types)) &&
	    read_from_dwarf(place->target,
			    arena__printf(prototype->arena, "__do_%s", tracepoint->syscall),
			    prototype, debuginfo))
		return NULL;
	TRY(read_syscall_event(&call, prototype));
	if (tracepoint->is_syscall_exit) {
		prototype->parameters.count = 0;
		vec__push(prototype->arena, &prototype->parameters,
			  (struct parameter){ "ret", prototype->result });
	}
	return NULL;
}

static struct error *read_tracepoint(const struct probe_place *place, struct prototype *prototype,
				     struct debuginfo **debuginfo)
{
	const char *name = place->tracepoint->name;
	struct btf_types *types;
	struct error *error =
		target__btf(place->target, &types) ?: read_from_btf(types, name, prototype);

	if (!error ||
	    !read_from_dwarf(place->target,
			     arena__printf(prototype->arena, TRACEPOINT_ITERATOR "%s", name),
			     prototype, debuginfo))
		return error;
	error__free(error);
	return NULL;
}

struct error *tracepoint_prototype(const struct probe_place *place, struct prototype *prototype,
				   struct debuginfo **debuginfo)
{
	unsigned int word = place->tracepoint->syscall ? FIRST_SYSCALL_WORD : 0;

	TRY((word ? read_syscall : read_tracepoint)(place, prototype, debuginfo));
	vec_for_each(parameter, &prototype->parameters) {
		parameter->location = arena__printf(prototype->arena, "%c", DW_OP_reg0 + word++);
		parameter->location_size = 1;
	}
	return NULL;
}
