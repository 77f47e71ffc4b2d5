// SPDX-License-Identifier: GPL-2.0
#include "util/symbol-elf.h"

#include "util/base/string.h"

struct symbol_reader {
	struct symbols *symbols;
	const struct layout *layout;
	const struct elf_file *file;
	struct section_map map;
	bool is_debug_file;
};

/* Assembler labels and the marks between code and data ($x, $d), which kallsyms drops too. */
static bool is_assembler_mark(const char *name, const GElf_Sym *entry)
{
	return !*name || starts_with(name, ".L") || starts_with(name, "L0\1") ||
	       (*name == '$' && GELF_ST_TYPE(entry->st_info) == STT_NOTYPE);
}

static bool read_kind(const GElf_Sym *entry, const struct section *section, enum symbol_kind *kind)
{
	switch (GELF_ST_TYPE(entry->st_info)) {
	case STT_FUNC:
		*kind = SYMBOL_FUNCTION;
		break;
	case STT_GNU_IFUNC:
		*kind = SYMBOL_IFUNC;
		break;
	case STT_NOTYPE:
		*kind = SYMBOL_LABEL;
		break;
	case STT_OBJECT:
		*kind = SYMBOL_DATA;
		break;
	default:
		return false;
	}
	if (!section->is_code)
		*kind = SYMBOL_DATA;
	return true;
}

static bool read_symbol(const struct symbol_reader *reader, const GElf_Sym *entry,
			size_t section_index, struct symbol *symbol)
{
	const struct section *section = section_map__get(&reader->map, section_index);
	const struct arch *arch = reader->file->arch;
	u64 offset = entry->st_value;

	if (!section || is_assembler_mark(symbol->name, entry) ||
	    !read_kind(entry, section, &symbol->kind))
		return false;
	if (symbol->kind <= SYMBOL_IFUNC && arch->has_thumb_bit) {
		symbol->is_thumb = offset & 1;
		offset &= ~1ULL;
	}
	if (!reader->layout->is_relocatable)
		offset -= section->start.value;
	symbol->size = entry->st_size;
	symbol->is_global = GELF_ST_BIND(entry->st_info) != STB_LOCAL;
	if (arch->entry_offset && section->is_code)
		symbol->entry_offset = arch->entry_offset(entry->st_other);
	return site__in_section(section, offset, &symbol->site);
}

static void read_table(const struct symbol_reader *reader, unsigned int type)
{
	const char *source_file = NULL;
	struct elf_symtab symtab;

	if (!elf_symtab__open(&symtab, reader->file, type))
		return;
	for (size_t i = 1; i < symtab.count; i++) {
		struct symbol symbol = { .is_debug_only = reader->is_debug_file };
		size_t section_index;
		GElf_Sym entry;

		if (!elf_symtab__get(&symtab, i, &entry, &section_index))
			continue;
		symbol.name = symtab.names + entry.st_name;
		if (GELF_ST_TYPE(entry.st_info) == STT_FILE)
			source_file = *symbol.name ? symbol.name : NULL;
		if (!read_symbol(reader, &entry, section_index, &symbol))
			continue;
		symbol.source_file = symbol.is_global ? NULL : source_file;
		symbols__add(reader->symbols, &symbol);
	}
}

void symbols__add_elf(struct symbols *symbols, struct arena *arena, const struct layout *layout,
		      const struct elf_file *file, bool is_debug_file)
{
	const struct symbol_reader reader = {
		.symbols = symbols,
		.layout = layout,
		.file = file,
		.map = layout__map_sections(layout, arena, file),
		.is_debug_file = is_debug_file,
	};

	read_table(&reader, SHT_SYMTAB);
	read_table(&reader, SHT_DYNSYM);
}
