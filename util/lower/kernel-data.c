// SPDX-License-Identifier: GPL-2.0
#include "util/lower/kernel-data.h"

#include "util/base/string.h"
#include "util/kernel/kernel.h"
#include "util/operand/kallsyms-data.h"
#include "util/target/variable.h"

/* Kernels and modules move by whole pages, and a kprobe reports an address near its place. */
#define PAGE 4096ULL

#define CPU_OFFSETS "__per_cpu_offset"

static const struct expr *absent(const struct lowering *lowering, enum absence reason)
{
	return expr__absent(lowering->pool, reason, NULL);
}

static const struct expr *hit_address(const struct lowering *lowering)
{
	return expr__context(lowering->pool,
			     lowering->is_after_return ? HIT_FUNCTION : HIT_ADDRESS);
}

/* How far KASLR has moved the image of the place. This needs neither kallsyms nor its addresses. */
static const struct expr *own_slide(const struct lowering *lowering)
{
	struct expr_pool *pool = lowering->pool;
	u64 place = site__address(lowering->place->site).value;

	return expr__binary(pool, EXPR_AND, expr__add(pool, hit_address(lowering), PAGE / 2 - place),
			    expr__constant(pool, -PAGE), false);
}

/* The one symbol of that name in @module or, with NULL, anywhere. */
static enum absence find_kallsym(struct targets *targets, const char *name, const char *module,
				 const struct kallsym **found)
{
	const struct kallsyms *kallsyms;

	*found = NULL;
	if (error__ignore(targets__kallsyms(targets, &kallsyms)))
		return ABSENT_HIDDEN_ADDRESS;
	vec_for_each(kallsym, kallsyms) {
		if (!streq(kallsym->name, name) || (module && !streq_or_null(kallsym->module, module)))
			continue;
		if (*found)
			return ABSENT_AMBIGUOUS_SYMBOL;
		*found = kallsym;
	}
	if (!*found)
		return ABSENT_NO_SYMBOL;
	return (*found)->address || kallsyms->items[kallsyms->count - 1].address ?
		       PRESENT :
		       ABSENT_HIDDEN_ADDRESS;
}

static const struct expr *slide_of(const struct lowering *lowering, struct target *kernel)
{
	const struct symbol *start = symbols__named(kernel->symbols, "_stext");
	const struct kallsym *running;

	if (kernel == lowering->place->target)
		return own_slide(lowering);
	if (!start || find_kallsym(kernel->owner, start->name, NULL, &running))
		return absent(lowering, ABSENT_HIDDEN_ADDRESS);
	return expr__constant(lowering->pool, running->address - site__address(start->site).value);
}

static const struct expr *on_this_cpu(const struct lowering *lowering, const struct expr *address)
{
	struct expr_pool *pool = lowering->pool;
	const struct expr *table = kernel_data_address(
		lowering, &(struct expr_chain){ EXPR_SYMBOL, .name = CPU_OFFSETS });
	const struct expr *index = expr__binary(pool, EXPR_MULTIPLY, expr__context(pool, HIT_CPU),
						expr__constant(pool, sizeof(u64)), false);
	const struct expr *slot = expr__binary(pool, EXPR_ADD, index, table, false);

	if (certain_absence(table))
		return absent(lowering, ABSENT_PER_CPU);
	return expr__binary(pool, EXPR_ADD, expr__load(pool, slot, sizeof(u64)), address, false);
}

static bool is_per_cpu(const struct section *section)
{
	return strstr(section->name, "percpu");
}

static const struct expr *in_vmlinux(const struct lowering *lowering, struct target *kernel,
				     struct site site)
{
	const struct expr *address = expr__constant(lowering->pool, site__address(site).value);

	/* x86 used to link per-CPU variables at 0, and those are offsets that do not move. */
	if (site.section->start.value)
		address = expr__binary(lowering->pool, EXPR_ADD, slide_of(lowering, kernel), address,
				       false);
	return is_per_cpu(site.section) ? on_this_cpu(lowering, address) : address;
}

static const struct expr *in_module(const struct lowering *lowering, struct target *module,
				    struct site site)
{
	struct runtime_addr start;

	if (!module->is_running ||
	    !kernel__section_address(module->context, module->name, site.section->name, &start))
		return absent(lowering, ABSENT_HIDDEN_ADDRESS);
	return expr__constant(lowering->pool, start.value + site.offset);
}

static const struct expr *at_site(const struct lowering *lowering, struct target *target,
				  struct site site)
{
	if (starts_with(site.section->name, ".init"))
		return absent(lowering, ABSENT_INIT_DATA);
	return target->kind == TARGET_MODULE ? in_module(lowering, target, site) :
					       in_vmlinux(lowering, target, site);
}

static const struct expr *by_kallsyms(const struct lowering *lowering, const char *name)
{
	struct targets *targets = lowering->place->target->owner;
	const struct kallsym *kallsym;
	enum absence reason = find_kallsym(targets, name, NULL, &kallsym);

	if (reason)
		return absent(lowering, reason);
	reason = doubt_kallsym(&targets->kallsyms, kallsym);
	if (reason == ABSENT_PER_CPU && !streq(name, CPU_OFFSETS))
		return on_this_cpu(lowering, expr__constant(lowering->pool, kallsym->address));
	return reason ? absent(lowering, reason) : expr__constant(lowering->pool, kallsym->address);
}

static const struct expr *by_name(const struct lowering *lowering, const char *name)
{
	struct target *target = lowering->place->target;
	const struct symbol *symbol = target->file ? find_variable_symbol(target, name) : NULL;

	if (!symbol && target->kind == TARGET_MODULE &&
	    !error__ignore(targets__kernel(target->owner, &target)) && target->file)
		symbol = find_variable_symbol(target, name);
	return symbol ? at_site(lowering, target, symbol->site) : by_kallsyms(lowering, name);
}

const struct expr *kernel_data_address(const struct lowering *lowering,
				       const struct expr_chain *chain)
{
	struct target *target = lowering->place->target;
	struct site site;

	if (chain->kind == EXPR_SYMBOL)
		return expr__add(lowering->pool, by_name(lowering, chain->name), chain->offset);
	if (!target->file || !layout__site_at(&target->layout, (struct image_addr){ chain->offset }, &site))
		return absent(lowering, ABSENT_NO_SYMBOL);
	return at_site(lowering, target, site);
}
