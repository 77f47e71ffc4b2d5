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

static void add_signed(struct strbuf *text, const char *prefix, s64 number)
{
	strbuf__addf(text, "%s%s0x%llx", prefix, number < 0 ? "-" : "",
		     number < 0 ? -(u64)number : (u64)number);
}

/* The global of that name, or else the only variable. */
static const struct symbol *find_symbol(struct target *target, const char *name)
{
	const struct symbol *only = NULL;
	struct symbol_list symbols = {};
	bool is_ambiguous = false;

	symbols__find(target->symbols, literal_name(name), &symbols);
	vec_for_each(symbol, &symbols) {
		if ((*symbol)->is_global)
			return *symbol;
		if ((*symbol)->name[strcspn((*symbol)->name, ".")] &&
		    !streq((*symbol)->name, name) && !strstr((*symbol)->name, ".lto_priv."))
			continue;
		is_ambiguous |= only && !site__equal(only->site, (*symbol)->site);
		only = *symbol;
	}
	return is_ambiguous ? NULL : only;
}

static bool is_in_got(struct target *target, u64 address)
{
	struct site site;

	return layout__site_at(&target->layout, (struct image_addr){ address }, &site) &&
	       (streq(site.section->name, ".got") || streq(site.section->name, ".toc"));
}

/* The slot in which the loader puts the address of the variable @name, or of the one at @start. */
static bool find_got_slot(struct target *target, const char *name, u64 start, u64 *slot)
{
	Elf_Data *with_addends = elf_file__section_data(target->file, ".rela.dyn");
	Elf_Data *plain = elf_file__section_data(target->file, ".rel.dyn");
	struct elf_symtab symtab;

	if (!elf_symtab__open(&symtab, target->file, SHT_DYNSYM))
		return false;
	for (int i = 0;; i++) {
		GElf_Rela entry = {};
		size_t section;
		GElf_Sym symbol;
		GElf_Rel rel;

		if (with_addends ? !gelf_getrela(with_addends, i, &entry) :
				   !gelf_getrel(plain, i, &rel))
			return false;
		if (!with_addends)
			entry = (GElf_Rela){ rel.r_offset, rel.r_info };
		if (!GELF_R_SYM(entry.r_info) || entry.r_addend ||
		    !elf_symtab__get(&symtab, GELF_R_SYM(entry.r_info), &symbol, &section) ||
		    GELF_ST_TYPE(symbol.st_info) == STT_TLS)
			continue;
		*slot = entry.r_offset;
		if ((name ? streq(symtab.names + symbol.st_name, name) :
			    section && symbol.st_value == start) &&
		    is_in_got(target, *slot))
			return true;
	}
}

static enum absence format_in_program(const struct operand_request *request,
				      const struct expr_chain *chain, struct strbuf *text)
{
	const struct probe_place *place = request->place;
	struct target *target = place->target;
	const char *name = chain->kind == EXPR_SYMBOL ? chain->name : PRESENT;
	const struct symbol *symbol = name ? find_symbol(target, name) : PRESENT;
	u64 address = chain->offset, start, slot, bias;
	struct file_offset probe;
	struct site site;

	if (!layout__file_offset(&target->layout, place->site, &probe))
		return ABSENT_NO_SYMBOL;
	bias = probe.value - site__address(place->site).value;
	if (request->is_bound) {
		add_signed(text, "@+", (s64)(address + bias));
		return PRESENT;
	}
	if (!name && !layout__site_at(&target->layout, (struct image_addr){ address }, &site))
		return ABSENT_DISCARDED;
	if (!name)
		symbol = symbols__at(target->symbols, site);
	start = symbol ? site__address(symbol->site).value : 0;
	if (name && symbol && __builtin_add_overflow((s64)start, chain->offset, &address))
		return ABSENT_OUTSIDE_MEMORY;
	if ((name || (symbol && symbol->is_global)) && find_got_slot(target, name, start, &slot)) {
		strbuf__addf(text, "%+lld(", (s64)(address - start));
		add_signed(text, "@+", (s64)(slot + bias));
		strbuf__add_char(text, ')');
		return PRESENT;
	}
	if (name && !symbol)
		return ABSENT_NO_SYMBOL;
	add_signed(text, "@+", (s64)(address + bias));
	return PRESENT;
}

/* How often the running kernel knows @name; -1 if it cannot be asked. */
static int count_kallsyms(struct target *target, const char *name, const struct kallsym **last)
{
	const struct kallsyms *kallsyms;
	int count = 0;

	if ((target->owner->offline && !target->is_running) ||
	    error__ignore(targets__kallsyms(target->owner, &kallsyms)))
		return -1;
	vec_for_each(kallsym, kallsyms) {
		if (streq(kallsym->name, name)) {
			*last = kallsym;
			count++;
		}
	}
	return count;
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
	const struct symbol *symbol = target->file ? find_symbol(target, chain->name) : PRESENT;
	struct targets *targets = target->owner;
	const struct kallsym *known = NULL;
	struct target *kernel;
	enum absence reason;

	if (!symbol && target->kind == TARGET_MODULE &&
	    (target->is_running || targets->vmlinux || !targets->offline) &&
	    !error__ignore(targets__kernel(targets, &kernel)) && kernel->file) {
		symbol = find_symbol(kernel, chain->name);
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
