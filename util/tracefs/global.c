// SPDX-License-Identifier: GPL-2.0
#include "util/tracefs/global.h"

#include <errno.h>
#include <string.h>

#include "util/syntax/facts.h"
#include "util/tracefs/limits.h"

/* The "@+N" in an operand. */
struct global {
	const char *text;
	int length;
	s64 offset;
};

static bool find_global(const struct definition_argument *argument, struct global *global)
{
	const char *at = argument->fetch ? strstr(argument->fetch, "@+") : NULL;
	char *end;

	if (!at || strchr(argument->fetch, '\\') || at[2] == '+')
		return false;
	errno = 0;
	*global = (struct global){ at, .offset = strtoll(at + 2, &end, 0) };
	global->length = (int)(end - at);
	return !errno && end > at + 2 && (!*end || *end == ')');
}

bool reads_at_file_offset(const struct definition *definition)
{
	struct global global;

	vec_for_each(argument, &definition->arguments) {
		if (definition->kind == UPROBE && find_global(argument, &global))
			return true;
	}
	return false;
}

static const char *substitute(struct arena *arena, const char *text, const struct global *global,
			      const char *operand)
{
	const char *at = memmem(text, strlen(text), global->text, global->length);

	return at ? arena__printf(arena, "%.*s%s%s", (int)(at - text), text, operand,
				  at + global->length) :
		    text;
}

static void respell(struct arena *arena, struct definition_argument *argument,
		    const struct global *global, const char *operand)
{
	const char *fetch = substitute(arena, argument->fetch, global, operand);
	struct argument_facts *facts;

	if (strlen(fetch) + (argument->type ? 1 + strlen(argument->type) : 0) > MAX_ARGUMENT_TEXT)
		return;
	argument->fetch = fetch;
	if (!argument->facts || !argument->facts->origin)
		return;
	facts = arena__new(arena, struct argument_facts);
	*facts = *argument->facts;
	facts->origin = substitute(arena, facts->origin, global, operand);
	argument->facts = facts;
}

/* In a plain uprobe, %ip is the probe's own address. In a return probe it is the caller's. */
void count_globals_from_ip(struct arena *arena, const struct arch *arch,
			   struct definition *definition)
{
	if (definition->kind != UPROBE || definition->is_return || !arch->instruction_pointer)
		return;
	vec_for_each(argument, &definition->arguments) {
		struct global global;
		s32 distance;

		if (find_global(argument, &global) &&
		    !__builtin_sub_overflow(global.offset, definition->offset, &distance) &&
		    distance != INT32_MIN)
			respell(arena, argument, &global,
				arena__printf(arena, "%+d(%%%s)", distance,
					      arch->instruction_pointer));
	}
}

/* For an operand that cannot be counted from the instruction pointer. */
static struct error *anchor_at_address(const struct probe_place *place,
				       const struct definition *definition,
				       struct definition_argument *argument)
{
	struct target *target = place->target;
	struct arena *arena = target->context->arena;
	const char *name = argument->facts ? argument->facts->expression : argument->fetch;
	struct image_addr address;
	struct global global;
	struct site site;
	s32 distance;

	if (!find_global(argument, &global))
		return NULL;
	address.value = site__address(place->site).value - definition->offset + global.offset;
	if (__builtin_sub_overflow(global.offset, definition->offset, &distance) &&
	    !layout__site_at(&target->layout, address, &site))
		return error__new(ERANGE, "%s lies far outside the memory of %s.", name,
				  target->name);
	if (target->file->header.e_type == ET_EXEC)
		respell(arena, argument, &global, arena__printf(arena, "@0x%llx", address.value));
	else if (definition->is_return && target->arch->instruction_pointer)
		return error__hint(
			error__new(
				EADDRNOTAVAIL,
				"%s cannot be read by the kernel's return probe, which does not know where %s is loaded.",
				name, target->name),
			"Read it at a line of the function.");
	return NULL;
}

struct error *anchor_globals(const struct probe_place *place, struct definition *definition)
{
	struct target *target = place->target;
	struct file_offset offset;

	if (target->kind != TARGET_PROGRAM ||
	    !layout__file_offset(&target->layout, place->site, &offset))
		return NULL;
	definition->kind = UPROBE;
	definition->offset = offset.value;
	count_globals_from_ip(target->context->arena, target->arch, definition);
	vec_for_each(argument, &definition->arguments)
		TRY(anchor_at_address(place, definition, argument));
	return NULL;
}
