// SPDX-License-Identifier: GPL-2.0
#include "util/value/prototype.h"

#include <errno.h>

#include "util/base/string.h"
#include "util/base/suggest.h"
#include "util/value/compute/lookup.h"
#include "util/value/prototype/btf.h"
#include "util/value/prototype/syscall.h"
#include "util/value/prototype/tracepoint.h"

static struct prototype new_prototype(const struct reader *reader)
{
	const struct target *target = reader->place.target;

	return (struct prototype){ reader->arena, target->arch, has_big_endian_data(target),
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

static void open_frame(struct reader *reader, const struct prototype *prototype)
{
	struct target *target = reader->place.target;
	struct frame *frame = &reader->frame;

	if (!frame->debuginfo) {
		*frame = (struct frame){ .debuginfo = arena__new(reader->arena, struct debuginfo),
					 .pool = reader->pool,
					 .arch = target->arch,
					 .is_big_endian = prototype->is_big_endian,
					 .pc = reader->place.pc,
					 .at_entry = true,
					 .opens_scope = true,
					 .is_fixed = true,
					 .find_base = frame__base };
		*frame->debuginfo =
			(struct debuginfo){ target->context, reader->arena, &target->layout };
	}
	/* These places are final: nothing is to be made up for a parameter that has none. */
	frame->is_optimized = true;
	frame->keeps_convention = false;
	frame->keeps_parameters = prototype->keeps_parameters;
}

static struct error *enter_prototype(struct reader *reader, struct prototype *prototype)
{
	struct frame *frame = &reader->frame;

	open_frame(reader, prototype);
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
	*prototype = new_prototype(reader);
	if (may_be_syscall(&reader->place)) {
		struct error *error = syscall_prototype(&reader->place, prototype);

		if (!error || error->code != ENOENT)
			return error;
		error__free(error);
	}
	return btf_prototype(&reader->place, prototype);
}

static struct error *explain_unknown(const struct prototype *prototype, const char *wanted)
{
	struct error *error = error__new(ENOENT, "Failed to find '%s' in this function.", wanted);
	struct strings names = {};

	vec_for_each(parameter, &prototype->parameters)
		vec__push(prototype->arena, &names, parameter->name);
	return error__hint(error__suggest_from(error, wanted, &names),
			   "Without DWARF only its parameters are known: %s.",
			   names.count ? strings__join(prototype->arena, &names, ", ") : "none");
}

static struct error *enter_tracepoint(struct reader *reader)
{
	struct tracepoint *tracepoint = reader->place.tracepoint;
	struct prototype prototype = new_prototype(reader);
	struct error *error = NULL;

	if (!tracepoint->scope.addr)
		error = tracepoint_prototype(&reader->place, &prototype, &tracepoint->debuginfo) ?:
				prototype__to_dwarf(&prototype, reader->place.pc,
						    &tracepoint->scope);
	if (error)
		return target__explain_no_debuginfo(
			reader->place.target,
			error__prepend(error, "No DWARF describes the arguments of %s.\n ",
				       reader->place.function));
	open_frame(reader, &prototype);
	/* No calling convention holds for its registers. */
	reader->frame.at_entry = false;
	reader->frame.scope = reader->frame.subprogram = tracepoint->scope;
	reader->frame.debuginfo = tracepoint->debuginfo ?: reader->frame.debuginfo;
	return NULL;
}

struct error *reader__use_prototype(struct reader *reader, const char *wanted)
{
	struct target *target = reader->place.target;
	struct prototype prototype;
	struct error *error;

	if (target->kind == TARGET_PROGRAM)
		return NULL;
	if (reader->place.tracepoint)
		return reader->frame.scope.addr ? NULL : enter_tracepoint(reader);
	if (reader->place.scope.addr)
		return extend_dwarf(reader, wanted);
	if (target->debuginfo)
		return NULL;
	error = find_prototype(reader, &prototype);
	if (error)
		return target__report_debug_search(
			target,
			error__prepend(
				error,
				"Failed to find '%s': there is no debug info for %s in %s.\n ",
				wanted, probe_place__describe(&reader->place), target->name));
	if (!prototype__has(&prototype, wanted))
		return target__explain_no_debuginfo(target, explain_unknown(&prototype, wanted));
	return reader->frame.scope.addr ? NULL : enter_prototype(reader, &prototype);
}

struct error *reader__need_frame(struct reader *reader, const char *wanted)
{
	struct target *target = reader->place.target;

	TRY(reader__use_prototype(reader, wanted));
	if (reader->frame.scope.addr)
		return NULL;
	return target__report_debug_search(
		target,
		error__new(ENOENT, "Failed to find '%s': there is no debug info for %s in %s.",
			   wanted, probe_place__describe(&reader->place), target->name));
}
