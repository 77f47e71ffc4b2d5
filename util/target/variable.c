// SPDX-License-Identifier: GPL-2.0
#include "util/target/variable.h"

#include "util/base/string.h"

const struct symbol *find_variable_symbol(struct target *target, const char *name)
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

enum absence bind_variable(struct target *target, const struct expr_chain *chain,
			   struct binding *binding)
{
	const char *name = chain->kind == EXPR_SYMBOL ? chain->name : NULL;
	const struct symbol *symbol = name ? find_variable_symbol(target, name) : NULL;
	u64 address = chain->offset, start, slot;
	struct site site;

	if (!name && !layout__site_at(&target->layout, (struct image_addr){ address }, &site))
		return ABSENT_DISCARDED;
	if (!name)
		symbol = symbols__at(target->symbols, site);
	start = symbol ? site__address(symbol->site).value : 0;
	if (name && symbol && __builtin_add_overflow((s64)start, chain->offset, &address))
		return ABSENT_OUTSIDE_MEMORY;
	*binding = (struct binding){ address };
	if ((name || (symbol && symbol->is_global)) && find_got_slot(target, name, start, &slot))
		*binding = (struct binding){ slot, true, (s64)(address - start) };
	return name && !symbol && !binding->is_slot ? ABSENT_NO_SYMBOL : PRESENT;
}
