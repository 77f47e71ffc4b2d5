// SPDX-License-Identifier: GPL-2.0
#include "util/argument/prototype.h"

#include <errno.h>

#include "util/base/file.h"
#include "util/base/string.h"
#include "util/base/suggest.h"
#include "util/btf/types.h"
#include "util/argument/syscall.h"

/* BTF knows a function by its name alone, and says nothing of what the compiler has made of it. */
static struct error *check_btf_can_vouch(const struct probe_place *place)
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

static struct error *read_from_btf(const struct probe_place *place, struct prototype *prototype)
{
	const struct btf_type *function;
	struct btf_types *types;

	TRY(target__btf(place->target, &types));
	TRY(check_btf_can_vouch(place));
	TRY(btf_types__prototype(types, place->symbol->name, &function));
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
	if (!place->symbol->is_global && is_built_with_clang(place->target))
		context__note(
			place->target->context,
			"Warning: clang may drop the parameters of a static function without renaming it, and BTF would not show that. The values at %s may be wrong.",
			place->symbol->name);
	return prototype__place_by_convention(prototype);
}

static struct prototype new_prototype(const struct reader *reader)
{
	const struct target *target = reader->place.target;

	return (struct prototype){ reader->arena, target->arch,
				   target->file ? target->file->is_big_endian :
						  __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__,
				   reader->place.function };
}

static bool prototype__has(const struct prototype *prototype, const char *wanted)
{
	vec_for_each(parameter, &prototype->parameters) {
		if (streq(parameter->name, wanted))
			return true;
	}
	return !is_identifier(wanted);
}

static struct error *enter_prototype(struct reader *reader, struct prototype *prototype)
{
	struct target *target = reader->place.target;
	struct frame *frame = &reader->frame;

	if (!frame->debuginfo) {
		*frame = (struct frame){ .debuginfo = arena__new(reader->arena, struct debuginfo),
					 .arch = target->arch,
					 .is_big_endian = prototype->is_big_endian,
					 .pc = reader->place.pc,
					 .at_entry = true,
					 .opens_scope = true,
					 .is_fixed = true };
		*frame->debuginfo =
			(struct debuginfo){ target->context, reader->arena, &target->layout };
	}
	/* These places are final: nothing is to be made up for a parameter that has none. */
	frame->is_optimized = true;
	frame->keeps_convention = false;
	TRY(prototype__to_dwarf(prototype, frame->pc, &frame->scope));
	frame->subprogram = frame->scope;
	return NULL;
}

/* The wrapper's own "regs", and the globals, stay within reach. */
static struct error *extend_dwarf(struct reader *reader, const char *wanted)
{
	struct prototype prototype = new_prototype(reader);

	if (!may_be_syscall(&reader->place))
		return NULL;
	reader->frame.scope = reader->frame.subprogram = reader->place.scope;
	if (error__ignore(syscall_prototype(&reader->place, &prototype)))
		return NULL;
	if (!prototype__has(&prototype, wanted) &&
	    find_variable(&reader->frame, wanted, &(struct variable){}))
		return NULL;
	return enter_prototype(reader, &prototype);
}

static struct error *find_prototype(struct reader *reader, struct prototype *prototype)
{
	struct error *error;

	*prototype = new_prototype(reader);
	if (!may_be_syscall(&reader->place))
		return read_from_btf(&reader->place, prototype);
	error = syscall_prototype(&reader->place, prototype);
	if (!error || error->code != ENOENT)
		return error;
	error__ignore(error);
	return read_from_btf(&reader->place, prototype);
}

static struct error *explain_unknown(const struct prototype *prototype, const char *wanted)
{
	struct error *error = error__new(ENOENT, "Failed to find '%s' in this function.", wanted);
	struct strings names = {};

	vec_for_each(parameter, &prototype->parameters)
		vec__push(prototype->arena, &names, parameter->name);
	return error__append(error__suggest_from(error, wanted, &names),
			     "\n Without DWARF only its parameters are known: %s.",
			     names.count ? strings__join(prototype->arena, &names, ", ") : "none");
}

struct error *reader__use_prototype(struct reader *reader, const char *wanted)
{
	struct target *target = reader->place.target;
	struct prototype prototype;
	struct error *error;

	if (target->kind == TARGET_PROGRAM)
		return NULL;
	if (reader->place.scope.addr)
		return extend_dwarf(reader, wanted);
	if (target->debuginfo)
		return NULL;
	error = find_prototype(reader, &prototype);
	if (error)
		error__prepend(error,
			       "Failed to find '%s': there is no debug info for %s in %s.\n ",
			       wanted, probe_place__describe(&reader->place), target->name);
	else if (!prototype__has(&prototype, wanted))
		error = explain_unknown(&prototype, wanted);
	if (error)
		return target__explain_no_debuginfo(target, error);
	return reader->frame.scope.addr ? NULL : enter_prototype(reader, &prototype);
}
