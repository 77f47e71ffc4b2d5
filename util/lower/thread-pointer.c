// SPDX-License-Identifier: GPL-2.0
#include "util/lower/thread-pointer.h"

#include "arch/storage.h"
#include "util/lower/member-offset.h"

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
	struct target *kernel;
	u64 offset;

	if (!storage->saved_in)
		return expr__register(pool, storage->pointer);
	if (error__ignore(targets__kernel(lowering->place->target->owner, &kernel)) ||
	    !find_member_offset(kernel, "task_struct", storage->saved_in, &offset))
		return expr__absent(pool, ABSENT_NO_THREAD_POINTER, NULL);
	saved = expr__load(pool, expr__add(pool, expr__context(pool, HIT_TASK), offset),
			   sizeof(u64));
	return storage->is_segment ? base_of_segment(pool, saved) : saved;
}
