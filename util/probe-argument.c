// SPDX-License-Identifier: GPL-2.0
#include "util/probe-argument.h"

#include <errno.h>

#include "util/base/string.h"
#include "util/dwarf/line.h"
#include "util/dwarf/scope.h"
#include "util/dwarf/variable.h"
#include "util/probe-fetch.h"

#define MAX_ARGUMENT_NAME 32

static struct error *open_frame(struct probe_place *place, const char *variable,
				struct frame *frame)
{
	*frame = (struct frame){ .pc = place->pc,
				 .subprogram = place->scope,
				 .at_entry = place->kind == PLACE_ENTRY };
	TRY(target__debuginfo(place->target, &frame->debuginfo));
	if (!place->scope.addr)
		return error__new(ENODATA,
				  "Failed to find '%s': there is no debug info for %s in %s.",
				  variable, probe_place__describe(place), place->target->name);
	if (dwarf_tag(&place->scope) != DW_TAG_subprogram)
		debuginfo__subprogram_at(frame->debuginfo, place->pc, &frame->subprogram);
	return NULL;
}

static struct error *find_value(struct probe_place *place, const char *name, struct value *value)
{
	struct location location;
	struct error *error;
	struct frame frame;
	Dwarf_Die variable;

	TRY(open_frame(place, name, &frame));
	if (!find_variable(place->target->context->arena, &place->scope, place->pc, name,
			   &variable))
		return error__new(ENOENT, "Failed to find '%s' in this function.", name);
	error = locate_variable(&frame, &variable, &location);
	if (error)
		return error__append(
			error__prepend(
				error,
				"Failed to find the location of the '%s' variable at this address.\n At %s, ",
				name, probe_place__describe(place)),
			".");
	return value__init(value, &variable, &location);
}

static struct error *leave_prologue_if_needed(struct probe_place *place,
					      const struct probe_spec *spec)
{
	bool is_needed = false;
	struct image_addr end;
	struct value value;

	vec_for_each(argument, &spec->arguments) {
		if (!argument->variable || place->kind != PLACE_ENTRY)
			continue;
		TRY(find_value(place, argument->variable, &value));
		is_needed |= value.location.needs_prologue;
	}
	if (!is_needed)
		return NULL;
	if (!prologue_end(&place->scope, place->pc, &end) ||
	    !layout__code_at(&place->target->layout, end, &place->site))
		return error__new(
			ENODATA,
			"Failed to find the end of the prologue of %s, where its parameters are on the stack.",
			place->function);
	if (end.value != place->pc.value)
		place->kind = PLACE_INSIDE;
	place->pc = end;
	return NULL;
}

static bool has_argument(const struct definition *definition, const char *name)
{
	vec_for_each(argument, &definition->arguments) {
		if (streq_or_null(argument->name, name))
			return true;
	}
	return false;
}

/* The last member of the path, or else the variable; numbered if that is taken. */
static const char *default_name(struct arena *arena, const struct probe_argument *argument,
				const struct definition *definition)
{
	const char *base = argument->variable, *name;

	vec_for_each(access, &argument->path)
		base = access->member ?: base;
	name = arena__strndup(arena, base, MAX_ARGUMENT_NAME);
	for (int number = 1; has_argument(definition, name); number++)
		name = arena__printf(arena, "%.*s_%d", MAX_ARGUMENT_NAME - 4, base, number);
	return name;
}

static struct error *convert_variable(struct probe_place *place,
				      const struct probe_argument *argument,
				      struct definition_argument *result)
{
	struct value value;

	TRY(find_value(place, argument->variable, &value));
	vec_for_each(access, &argument->path) {
		if (access->kind == ACCESS_INDEX)
			TRY(value__element(&value, access->index));
		else
			TRY(value__member(&value, access->member, access->kind == ACCESS_ARROW));
	}
	return fetch_value(place, &value, argument, result);
}

struct error *convert_arguments(struct probe_place *place, const struct probe_spec *spec,
				struct definition *definition)
{
	struct arena *arena = place->target->context->arena;

	TRY(leave_prologue_if_needed(place, spec));
	vec_for_each(argument, &spec->arguments) {
		struct definition_argument result = { argument->name, argument->expression,
						      argument->type };

		if (argument->variable) {
			result.name = result.name ?: default_name(arena, argument, definition);
			TRY(convert_variable(place, argument, &result));
		} else if (streq(argument->expression, "$retval") && !spec->point.is_return) {
			return error__new(
				EINVAL,
				"$retval can be read only by a return probe: add %%return.");
		}
		vec__push(arena, &definition->arguments, result);
	}
	return NULL;
}
