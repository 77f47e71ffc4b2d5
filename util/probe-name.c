// SPDX-License-Identifier: GPL-2.0
#include "util/probe-name.h"

#include "util/base/string.h"

#define MAX_NAME_LENGTH 63

/* A name that is too long ends in a hash of the whole, which keeps it distinct. */
static const char *legal_name(struct arena *arena, const char *stem, const char *suffix)
{
	char *name = arena__printf(arena, "%s%s", *stem >= '0' && *stem <= '9' ? "_" : "", stem);
	int room = MAX_NAME_LENGTH - (int)strlen(suffix);

	for (char *c = name; *c; c++) {
		if (!is_identifier_char(*c))
			*c = '_';
	}
	if ((int)strlen(name) <= room)
		return arena__printf(arena, "%s%s", name, suffix);
	return arena__printf(arena, "%.*s_%08x%s", room - 9, name, hash_bytes(stem, strlen(stem)),
			     suffix);
}

const char *group_name(const struct probe_spec *spec, const struct probe_place *place)
{
	struct arena *arena = place->target->context->arena;
	const char *file = path_basename(place->target->name);
	int length = 0;

	if (spec->group)
		return spec->group;
	if (place->target->kind != TARGET_PROGRAM)
		return "probe";
	while (is_identifier_char(file[length]))
		length++;
	return legal_name(arena, arena__printf(arena, "probe_%.*s", length, file), "");
}

const char *event_name(const struct probe_spec *spec, const struct probe_place *place)
{
	const char *suffix = spec->point.is_return ? "__return" : "";

	return legal_name(place->target->context->arena, spec->event ?: place->function, suffix);
}

const char *numbered_name(struct arena *arena, const char *name, unsigned int number)
{
	return legal_name(arena, name, arena__printf(arena, "_%u", number));
}
