// SPDX-License-Identifier: GPL-2.0
/*
 * A scheduler may move the store of one statement behind the first instruction of the next. In
 *
 *	p->count = 1;
 *	use(p);		<- the probe
 *
 * the memory of p->count may still hold its old value.
 */
#include "util/value/check/pending-store.h"

#include "util/code/effect.h"
#include "util/value/routine/usage.h"

static const char overdue[] = "the compiler has moved the code that sets it past this address";

static bool is_overwritten(const struct arch *arch, const struct memory_access *store,
			   const struct term *term, u64 size)
{
	bool same_base = store->base == NO_REGISTER ?
				 term->base == TERM_ADDRESS :
				 term->base == TERM_REGISTER &&
					 store->base == register_from_name(arch, term->name);

	return same_base && ((u64)term->loads[0] - store->offset < store->size ||
			     (u64)store->offset - term->loads[0] < size);
}

/* Other architectures reach a global through a register, so any store off the stack may be it. */
static bool may_set_global(const struct arch *arch, const struct memory_access *store,
			   const struct term *term)
{
	return arch != &arch_x86_64 && (term->base == TERM_ADDRESS || term->base == TERM_SYMBOL) &&
	       store->base != arch->stack_pointer;
}

const char *doubt_memory(struct frame *frame, const struct schedule *schedule,
			 const struct term *term, u64 size)
{
	const struct arch *arch = frame->arch;

	if (!term->load_count)
		return NULL;
	/* The call may also be that of the statement which the probe's line continues. */
	if (schedule->overdue_call_line && has_statement_ended(frame, schedule->overdue_call_line))
		return "the compiler has moved this line ahead of earlier calls, which may set it";
	if (term->load_count > 1)
		size = arch->pointer_size;
	for (size_t i = 0; i < schedule->before_call; i++) {
		struct effect effect = instruction__effect(&schedule->overdue.items[i], arch);

		if (effect__stores_plainly(&effect) &&
		    (is_overwritten(arch, &effect.access, term, size) ||
		     may_set_global(arch, &effect.access, term)))
			return overdue;
	}
	return NULL;
}
