// SPDX-License-Identifier: GPL-2.0
#include "util/lower/member-offset.h"

#include "util/base/string.h"
#include "util/dwarf/member.h"
#include "util/value/compute/lookup.h"

static bool enter_member(struct arena *arena, struct type *type, const char *name, u64 *offset)
{
	struct members members = {};

	if (type__class(type) != TYPE_RECORD || error__ignore(type__members(arena, type, &members)))
		return false;
	vec_for_each(member, &members) {
		if (!streq(member->name, name))
			continue;
		*offset += member->offset;
		return type__of(&member->die, type);
	}
	return false;
}

bool find_member_offset(struct target *target, const char *tag, const char *path, u64 *offset)
{
	struct type_name name = { KEYWORD_STRUCT, tag };
	struct strings members = {};
	struct type type;
	ARENA(scratch);

	*offset = 0;
	if (error__ignore(find_type(target, NULL, &name, &type)))
		return false;
	strings__split(&scratch, arena__strdup(&scratch, path), ".", &members);
	vec_for_each(member, &members) {
		if (!enter_member(&scratch, &type, *member, offset))
			return false;
	}
	return true;
}
