// SPDX-License-Identifier: GPL-2.0
#include "util/trace/chains.h"

#include "util/base/file.h"

/* The kernel's default for kernel.perf_event_max_stack. */
#define CHAIN_SIZE (127 * sizeof(u64))

#define COPIED_STACK_SIZE (36U << 10)

/* The kernel goes by frame pointers there, and the function has yet to save its return address. */
static const struct expr *skipped_caller(const struct probe *probe, struct expr_pool *pool)
{
	const struct arch *arch = pool->arch;

	if (!arch->link_register || !arch->frame_pointer || probe->place.kind != PLACE_ENTRY ||
	    probe->definition.is_return)
		return NULL;
	return expr__register(pool, arch->link_register);
}

/* In the kernel, only a helper that needs BTF finds the program's registers. */
static bool has_user_registers(const struct traced_event *event)
{
	struct context *context = event->probe->place.target->context;

	return event->definition->kind == UPROBE ||
	       file__exists(arena__printf(context->arena, "%s/kernel/btf/vmlinux", context->sysfs));
}

void add_chains(struct handler *handler, const struct traced_event *event, bool leaves_kernel,
		struct expr_pool *pool)
{
	bool is_in_kernel = event->definition->kind != UPROBE;

	/* A call is shown with the chain of its entry. */
	if (!event->point || (event->pairing.role > ROLE_ENTRY && !event->point->shows_returns))
		return;
	if (is_in_kernel)
		vec__push(pool->arena, &handler->data,
			  (struct datum){ DATUM_KERNEL_CHAIN, skipped_caller(event->probe, pool),
					  .limit = CHAIN_SIZE,
					  .starts_in_bpf =
						  event->probe->place.kind == PLACE_TRACEPOINT });
	if (is_in_kernel && !leaves_kernel)
		return;
	vec__push(pool->arena, &handler->data,
		  has_user_registers(event) ?
			  (struct datum){ DATUM_USER_STATE, .limit = COPIED_STACK_SIZE } :
			  (struct datum){ DATUM_USER_CHAIN, .limit = CHAIN_SIZE });
}
