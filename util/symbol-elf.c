// SPDX-License-Identifier: GPL-2.0
#include "util/symbol-elf.h"

#include "util/base/string.h"
#include "util/symbol/table.h"

struct symbol_reader {
	struct symbol_source source;
	struct elf_symtab symtab;
	const struct layout *layout;
	struct section_map map;
	bool is_debug_file;
};

/* Assembler labels and the marks between code and data ($x, $d), which kallsyms drops too. */
static bool is_assembler_mark(const char *name, const GElf_Sym *entry)
{
	return !*name || (*name == '.' && name[1] == 'L') ||
	       (*name == 'L' && starts_with(name, "L0\1")) ||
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
	const struct arch *arch = reader->source.file->arch;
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

static bool read_entry(const struct symbol_source *source, size_t index, struct symbol *symbol)
{
	const struct symbol_reader *reader = (const struct symbol_reader *)source;
	size_t section_index;
	GElf_Sym entry;

	if (!index || !elf_symtab__get(&reader->symtab, index, &entry, &section_index))
		return false;
	*symbol = (struct symbol){ reader->symtab.names + entry.st_name,
				   .is_debug_only = reader->is_debug_file };
	return read_symbol(reader, &entry, section_index, symbol);
}

/* A wildcard reads every name, so this goes past libelf: both classes start with st_name. */
static const char *entry_name(const struct symbol_source *source, size_t index)
{
	const struct elf_symtab *symtab = &((const struct symbol_reader *)source)->symtab;
	bool is_64_bit = source->file->header.e_ident[EI_CLASS] == ELFCLASS64;
	size_t entry_size = is_64_bit ? sizeof(Elf64_Sym) : sizeof(Elf32_Sym);
	u32 offset;

	memcpy(&offset, (const u8 *)symtab->entries->d_buf + index * entry_size, sizeof(offset));
	return offset < symtab->names_size ? symtab->names + offset : "";
}

static bool names_file(const struct symbol_source *source, size_t index)
{
	const struct symbol_reader *reader = (const struct symbol_reader *)source;
	size_t section_index;
	GElf_Sym entry;

	return elf_symtab__get(&reader->symtab, index, &entry, &section_index) &&
	       GELF_ST_TYPE(entry.st_info) == STT_FILE;
}

void symbols__add_elf(struct symbols *symbols, const struct context *context,
		      const struct layout *layout, const struct elf_file *file, bool is_debug_file)
{
	static const unsigned int types[] = { SHT_SYMTAB, SHT_DYNSYM };
	struct section_map map = layout__map_sections(layout, context->arena, file);

	for (size_t i = 0; i < ARRAY_SIZE(types); i++) {
		struct symbol_reader *reader = arena__new(context->arena, struct symbol_reader);

		*reader = (struct symbol_reader){
			.source = { 0, read_entry, entry_name, names_file, context, file },
			.layout = layout,
			.map = map,
			.is_debug_file = is_debug_file,
		};
		/* An empty source still says that the layout comes from this file. */
		if (elf_symtab__open(&reader->symtab, file, types[i]))
			reader->source.count = reader->symtab.count;
		symbols__add_source(symbols, &reader->source);
	}
}
