// SPDX-License-Identifier: GPL-2.0
#include "util/trace/own-hits.h"

#include <unistd.h>

#include "util/base/string.h"
#include "util/btf/types.h"
#include "util/lower/kernel-data.h"

/* The fields of the kernel's preempt_count. */
#define SERVING_SOFTIRQ_SHIFT 8
#define HARDIRQ_SHIFT 16
#define NMI_SHIFT 20
#define DEPTH_WIDTH 4

/* An unnamed union may hold it. False if @type has no such member. */
static bool find_member(const struct btf_types *types, const struct btf_type *type,
			unsigned int *offset)
{
	for (u32 i = 0; btf_is_composite(type) && i < btf_vlen(type); i++) {
		const struct btf_member *member = &btf_members(type)[i];
		const char *name = btf_types__name(types, member->name_off);

		*offset = 0;
		if (streq(name, "preempt_count") ||
		    (!*name && find_member(types, btf_types__get(types, member->type), offset))) {
			*offset += btf_member_bit_offset(type, i) / 8;
			return true;
		}
	}
	return false;
}

/* It starts the task's struct. The kernel's configuration can move the member. */
static unsigned int offset_in_task(struct targets *targets, unsigned int usual)
{
	struct btf_types *types;
	struct target *kernel;
	unsigned int offset;

	if (error__ignore(targets__kernel(targets, &kernel)) ||
	    error__ignore(target__btf(kernel, &types)))
		return usual;
	return find_member(types,
			   btf_types__get(types, btf_types__parse(types, "struct thread_info")),
			   &offset) ?
		       offset :
		       usual;
}

static const struct expr *locate(const struct kernel_variable *counter, unsigned int offset,
				 const struct probe *probe, struct expr_pool *pool)
{
	if (!counter->per_cpu)
		return expr__add(pool, expr__context(pool, HIT_TASK), offset);
	return kernel_data_address(
		&(struct lowering){ &probe->place, pool, probe->definition.is_return },
		&(struct expr_chain){ EXPR_SYMBOL, .name = counter->per_cpu, .offset = offset });
}

static void search(struct own_hits *own, const struct probe *probe, struct expr_pool *pool)
{
	struct target *target = probe->place.target;
	const struct kernel_variable *counters = target->arch->preempt_counts;

	*own = (struct own_hits){ own->readers, true };
	if (!counters->per_cpu) {
		*own = (struct own_hits){ own->readers, true, counters,
					  offset_in_task(target->owner, counters->offset) };
		return;
	}
	for (size_t i = 0; !own->counter && i < ARRAY_SIZE(target->arch->preempt_counts); i++) {
		if (!certain_absence(locate(&counters[i], counters[i].offset, probe, pool)))
			*own = (struct own_hits){ own->readers, true, &counters[i],
						  counters[i].offset };
	}
	if (!own->counter)
		context__warn(
			target->context,
			"The kernel hides where it counts interrupts, so hits in those that come while perf itself runs are not shown. --engine events shows them.");
}

/* An NMI also counts as a hard interrupt, and on x86 a breakpoint counts as an NMI. */
static const struct expr *is_in_interrupt(struct expr_pool *pool, const struct expr *address)
{
	const struct expr *count = expr__load(pool, address, sizeof(u32));
	const struct expr *is_hard = expr__binary(
		pool, EXPR_GREATER, expr__bits(pool, count, HARDIRQ_SHIFT, DEPTH_WIDTH, false),
		expr__bits(pool, count, NMI_SHIFT, DEPTH_WIDTH, false), false);

	return expr__binary(pool, EXPR_EITHER,
			    expr__bits(pool, count, SERVING_SOFTIRQ_SHIFT, 1, false), is_hard,
			    false);
}

static const struct expr *is_not(struct expr_pool *pool, int pid)
{
	return expr__binary(pool, EXPR_UNEQUAL, expr__context(pool, HIT_PID),
			    expr__constant(pool, pid), false);
}

const struct expr *own_hits__exclude(struct own_hits *own, const struct probe *probe,
				     struct expr_pool *pool)
{
	const struct expr *is_other = is_not(pool, getpid());

	vec_for_each(reader, own->readers)
		is_other =
			expr__binary(pool, EXPR_BOTH, is_other, is_not(pool, reader->pid), false);
	if (probe->definition.kind == UPROBE)
		return is_other;
	if (!own->has_searched)
		search(own, probe, pool);
	if (!own->counter)
		return is_other;
	return expr__binary(pool, EXPR_EITHER, is_other,
			    is_in_interrupt(pool, locate(own->counter, own->offset, probe, pool)),
			    false);
}
