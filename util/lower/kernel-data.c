// SPDX-License-Identifier: GPL-2.0
#include "util/lower/kernel-data.h"

#include "util/base/string.h"
#include "util/lower/module-data.h"
#include "util/operand/kallsyms-data.h"
#include "util/target/variable.h"

static enum absence find_kallsym(struct targets *targets, const char *name,
				 const struct kallsym **found)
{
	const struct kallsyms *kallsyms;

	*found = NULL;
	if (error__ignore(targets__kallsyms(targets, &kallsyms)))
		return ABSENT_HIDDEN_ADDRESS;
	if (count_kallsyms_named(kallsyms, name, found) > 1)
		return ABSENT_AMBIGUOUS_SYMBOL;
	if (!*found)
		return ABSENT_NO_SYMBOL;
	return (*found)->address || kallsyms->items[kallsyms->count - 1].address ?
		       PRESENT :
		       ABSENT_HIDDEN_ADDRESS;
}

/* How far KASLR has moved @kernel. A hit in it shows that, even where kallsyms hides addresses. */
static const struct expr *slide_of(const struct lowering *lowering, struct target *kernel)
{
	const struct symbol *start = symbols__named(kernel->symbols, "_stext");
	const struct kallsym *running;

	if (kernel == lowering->place->target)
		return slide_from(lowering, site__address(lowering->place->site).value);
	if (!start || find_kallsym(kernel->owner, start->name, &running))
		return lowering__absent(lowering, ABSENT_HIDDEN_ADDRESS);
	return expr__constant(lowering->pool, running->address - site__address(start->site).value);
}

static const struct expr *on_this_cpu(const struct lowering *lowering, const struct expr *address)
{
	const struct expr *table = kernel_data_address(
		lowering, &(struct expr_chain){ EXPR_SYMBOL, .name = CPU_OFFSETS });

	if (certain_absence(table))
		return lowering__absent(lowering, ABSENT_PER_CPU);
	return expr__on_this_cpu(lowering->pool, table, address);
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
		address = expr__binary(lowering->pool, EXPR_ADD, slide_of(lowering, kernel),
				       address, false);
	return address;
}

static const struct expr *at_site(const struct lowering *lowering, struct target *target,
				  struct site site)
{
	const struct expr *address;

	if (starts_with(site.section->name, ".init"))
		return lowering__absent(lowering, ABSENT_INIT_DATA);
	address = target->kind == TARGET_MODULE ? module_data_address(lowering, site) :
						  in_vmlinux(lowering, target, site);
	return is_per_cpu(site.section) ? on_this_cpu(lowering, address) : address;
}

static const struct expr *by_kallsyms(const struct lowering *lowering, const char *name)
{
	struct target *target = lowering->place->target;
	const struct kallsym *kallsym;
	enum absence reason = find_kallsym(target->owner, name, &kallsym);
	const struct expr *address;

	if (reason)
		return lowering__absent(lowering, reason);
	/* Another module stays for as long as this one uses it. */
	if (kallsym->module && target->kind == TARGET_MODULE)
		address = while_module_stays(lowering, kallsym->address);
	else
		address = expr__constant(lowering->pool, kallsym->address);
	reason = doubt_kallsym(&target->owner->kallsyms, kallsym);
	if (reason == ABSENT_PER_CPU && !streq(name, CPU_OFFSETS))
		return on_this_cpu(lowering, address);
	return reason ? lowering__absent(lowering, reason) : address;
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
	if (!target->file ||
	    !layout__site_at(&target->layout, (struct image_addr){ chain->offset }, &site))
		return lowering__absent(lowering, ABSENT_NO_SYMBOL);
	return at_site(lowering, target, site);
}
