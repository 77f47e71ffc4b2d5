// SPDX-License-Identifier: GPL-2.0
#include "util/lower/thread-pointer.h"

#include "arch/storage.h"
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

/* @path is "thread.fsbase" or the like. */
static bool find_in_task(struct targets *targets, const char *path, u64 *offset)
{
	struct type_name name = { KEYWORD_STRUCT, "task_struct" };
	struct strings members = {};
	struct target *kernel;
	struct type type;
	ARENA(scratch);

	*offset = 0;
	if (error__ignore(targets__kernel(targets, &kernel)) ||
	    error__ignore(find_type(kernel, NULL, &name, &type)))
		return false;
	strings__split(&scratch, arena__strdup(&scratch, path), ".", &members);
	vec_for_each(member, &members) {
		if (!enter_member(&scratch, &type, *member, offset))
			return false;
	}
	return true;
}

/* A descriptor has the low 24 bits of its base from bit 16 on, and the rest in its top byte. */
static const struct expr *base_of_segment(struct expr_pool *pool, const struct expr *descriptor)
{
	const struct expr *low = expr__bits(pool, descriptor, 16, 24, false);
	const struct expr *high = expr__bits(pool, descriptor, 56, 8, false);

	return expr__make(pool, (struct expr){ EXPR_JOIN, .width = 24, .operands = { low, high } });
}

const struct expr *thread_pointer(const struct lowering *lowering)
{
	struct expr_pool *pool = lowering->pool;
	const struct thread_storage *storage = pool->arch->thread_storage;
	const struct expr *saved;
	u64 offset;

	if (!storage->saved_in)
		return expr__register(pool, storage->pointer);
	if (!find_in_task(lowering->place->target->owner, storage->saved_in, &offset))
		return expr__absent(pool, ABSENT_NO_THREAD_POINTER, NULL);
	saved = expr__load(pool, expr__add(pool, expr__context(pool, HIT_TASK), offset),
			   sizeof(u64));
	return storage->is_segment ? base_of_segment(pool, saved) : saved;
}
