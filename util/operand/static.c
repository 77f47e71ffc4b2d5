// SPDX-License-Identifier: GPL-2.0
/*
 * Operands for globals and statics.
 *
 *   program   @+N        the probe's run-time address, less its file offset, plus N
 *             +N(@+GOT)  if the loader may bind the name to a copy in another file
 *             (util/tracefs/global.h says what becomes of @+N once the probe's place is final)
 *   vmlinux   @_text+N   since kallsyms may hold no variables
 *   module    @NAME+N    if no other has the name, which the kernel does not check; else @ADDRESS
 */
#include "util/operand/static.h"

#include "util/base/string.h"
#include "util/kernel/kernel.h"
#include "util/operand/kallsyms-data.h"
#include "util/target/variable.h"

static void add_signed(struct strbuf *text, const char *prefix, s64 number)
{
	strbuf__addf(text, "%s%s0x%llx", prefix, number < 0 ? "-" : "",
		     number < 0 ? -(u64)number : (u64)number);
}

static enum absence format_in_program(const struct operand_request *request,
				      const struct expr_chain *chain, struct strbuf *text)
{
	const struct probe_place *place = request->place;
	struct binding binding = { chain->offset };
	struct file_offset probe;
	enum absence reason;

	if (!layout__file_offset(&place->target->layout, place->site, &probe))
		return ABSENT_NO_SYMBOL;
	reason = request->is_bound ? PRESENT : bind_variable(place->target, chain, &binding);
	if (reason)
		return reason;
	if (binding.is_slot)
		strbuf__addf(text, "%+lld(", binding.offset);
	add_signed(text, "@+",
		   (s64)(binding.address + probe.value - site__address(place->site).value));
	if (binding.is_slot)
		strbuf__add_char(text, ')');
	return PRESENT;
}

/* How often the running kernel knows @name; -1 if it cannot be asked. */
static int count_kallsyms(struct target *target, const char *name, const struct kallsym **last)
{
	const struct kallsyms *kallsyms;

	if ((target->owner->offline && !target->is_running) ||
	    error__ignore(targets__kallsyms(target->owner, &kallsyms)))
		return -1;
	return count_kallsyms_named(kallsyms, name, last);
}

static bool is_known_by_name(struct target *target, const struct symbol *symbol)
{
	const struct kallsym *known = NULL;
	int count = count_kallsyms(target, symbol->name, &known);

	if (target->is_running)
		return count == 1 && known && streq_or_null(known->module, target->name);
	return count <= 0 && target->arch->kallsyms_has_data;
}

static enum absence format_in_module(struct target *target, struct site site, struct strbuf *text,
				     const char **caveat)
{
	const struct symbol *symbol = symbols__unique_before(target->symbols, site);
	struct runtime_addr start;

	if (symbol && is_known_by_name(target, symbol)) {
		strbuf__addf(text, "@%s+%llu", symbol->name, site.offset - symbol->site.offset);
		if (target->owner->offline && !target->is_running && !symbol->is_global)
			*caveat = "is found by its name, so no other loaded symbol may share that";
		return PRESENT;
	}
	if (!target->is_running ||
	    !kernel__section_address(target->context, target->name, site.section->name, &start))
		return ABSENT_HIDDEN_ADDRESS;
	/* The probe comes back with a module that is loaded again, and would read the old place. */
	if (!target->context->inexact)
		return ABSENT_MOVES_WITH_MODULE;
	strbuf__addf(text, "@0x%llx", start.value + site.offset);
	*caveat =
		"is read at its present address, so add the probe again if the module is reloaded";
	return PRESENT;
}

static enum absence format_in_kernel(struct target *target, u64 address, struct strbuf *text,
				     const char **caveat)
{
	const struct symbol *symbol = NULL;
	struct site site;

	if (!layout__site_at(&target->layout, (struct image_addr){ address }, &site))
		return ABSENT_NO_SYMBOL;
	if (strstr(site.section->name, "percpu"))
		return ABSENT_PER_CPU;
	if (target->is_running && starts_with(site.section->name, ".init"))
		return ABSENT_INIT_DATA;
	if (target->kind == TARGET_MODULE)
		return format_in_module(target, site, text, caveat);
	if (!target->is_running && target->arch->kallsyms_has_data)
		symbol = symbols__unique_before(target->symbols, site);
	symbol = symbol ?: symbols__named(target->symbols, target->arch->kernel_anchor);
	if (!symbol)
		return ABSENT_NO_SYMBOL;
	strbuf__addf(text, "@%s%+lld", symbol->name,
		     (s64)(address - site__address(symbol->site).value));
	return PRESENT;
}

static enum absence format_by_name(struct target *target, const struct expr_chain *chain,
				   struct strbuf *text, const char **caveat)
{
	const struct symbol *symbol =
		target->file ? find_variable_symbol(target, chain->name) : NULL;
	struct targets *targets = target->owner;
	const struct kallsym *known = NULL;
	struct target *kernel;
	enum absence reason;

	if (!symbol && target->kind == TARGET_MODULE &&
	    (target->is_running || targets->vmlinux || !targets->offline) &&
	    !error__ignore(targets__kernel(targets, &kernel)) && kernel->file) {
		symbol = find_variable_symbol(kernel, chain->name);
		target = symbol ? kernel : target;
	}
	if (symbol)
		return format_in_kernel(target, site__address(symbol->site).value + chain->offset,
					text, caveat);
	switch (count_kallsyms(target, chain->name, &known)) {
	case -1:
		return target->kind == TARGET_MODULE ? ABSENT_OUTSIDE_MODULE : ABSENT_NO_SYMBOL;
	case 0:
		return ABSENT_NO_SYMBOL;
	case 1:
		reason = known ? doubt_kallsym(&targets->kallsyms, known) : PRESENT;
		if (!reason)
			strbuf__addf(text, "@%s%+lld", chain->name, chain->offset);
		return reason;
	default:
		return ABSENT_AMBIGUOUS_SYMBOL;
	}
}

enum absence format_static(const struct operand_request *request, const struct expr_chain *chain,
			   struct strbuf *text, const char **caveat)
{
	struct target *target = request->place->target;

	if (target->kind == TARGET_PROGRAM)
		return format_in_program(request, chain, text);
	if (chain->kind == EXPR_SYMBOL)
		return format_by_name(target, chain, text, caveat);
	return format_in_kernel(target, chain->offset, text, caveat);
}
