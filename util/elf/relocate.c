// SPDX-License-Identifier: GPL-2.0
/* Not libdwfl, which picks its own section bases and takes six times as long on a large module. */
#include "util/elf/relocate.h"

#include <errno.h>

#include "util/base/memory.h"
#include "util/base/string.h"
#include "util/elf/bytes.h"

struct relocator {
	const struct elf_file *file;
	const u64 *symbol_values;
	size_t symbol_count;
};

static u64 *read_symbol_values(const struct elf_symtab *symtab, const struct section_map *map)
{
	u64 *values = xcalloc(symtab->count, sizeof(*values));

	for (size_t i = 0; i < symtab->count; i++) {
		const struct section *section;
		size_t section_index;
		GElf_Sym symbol;

		if (!elf_symtab__get(symtab, i, &symbol, &section_index))
			continue;
		section = section_map__get(map, section_index);
		values[i] = symbol.st_value + (section ? section->start.value : 0);
	}
	return values;
}

static u64 combine(enum relocation_operation operation, u64 old, u64 value)
{
	if (operation == RELOCATION_SET)
		return value;
	return operation == RELOCATION_ADD ? old + value : old - value;
}

/* The number keeps the length that the assembler gave it. */
static bool patch_uleb128(u8 *place, size_t room, enum relocation_operation operation, u64 value)
{
	size_t length = 0;
	u64 number = 0;

	do {
		if (length == room || length == 10)
			return false;
		number |= (u64)(place[length] & 0x7f) << (7 * length);
	} while (place[length++] & 0x80);
	number = combine(operation, number, value);
	for (size_t i = 0; i < length; i++, number >>= 7)
		place[i] = (place[i] & 0x80) | (number & 0x7f);
	return true;
}

static bool patch(u8 *place, size_t room, bool is_big_endian, struct relocation_kind kind,
		  u64 value)
{
	size_t size = (kind.bits + 7) / 8;
	u64 old, mask;

	if (!kind.bits)
		return patch_uleb128(place, room, kind.operation, value);
	if (size > room)
		return false;
	mask = ~0ULL >> (64 - kind.bits);
	old = load_number(place, size, is_big_endian);
	store_number(place, size, is_big_endian,
		     (old & ~mask) | (combine(kind.operation, old, value) & mask));
	return true;
}

static bool read_relocation(Elf_Data *table, int index, GElf_Rela *relocation)
{
	GElf_Rel plain;

	if (table->d_type == ELF_T_RELA)
		return gelf_getrela(table, index, relocation);
	if (!gelf_getrel(table, index, &plain))
		return false;
	*relocation = (GElf_Rela){ plain.r_offset, plain.r_info, 0 };
	return true;
}

static struct error *relocate_section(const struct relocator *relocator, const char *name,
				      Elf_Data *table, Elf_Data *data)
{
	const struct elf_file *file = relocator->file;
	GElf_Rela relocation;

	for (int i = 0; read_relocation(table, i, &relocation); i++) {
		size_t type = GELF_R_TYPE(relocation.r_info),
		       symbol = GELF_R_SYM(relocation.r_info);
		struct relocation_kind kind = {};

		if (type < file->arch->relocation_count)
			kind = file->arch->relocations[type];
		if (kind.operation == RELOCATION_NONE)
			continue;
		if (kind.operation == RELOCATION_UNKNOWN)
			return error__new(ENOTSUP, "%s: %s has a relocation of unknown type %zu.",
					  file->path, name, type);
		/* Without an explicit addend, the place itself holds it. */
		if (table->d_type == ELF_T_REL)
			kind.operation = RELOCATION_ADD;
		if (symbol >= relocator->symbol_count || relocation.r_offset >= data->d_size ||
		    !patch((u8 *)data->d_buf + relocation.r_offset,
			   data->d_size - relocation.r_offset, file->is_big_endian, kind,
			   relocator->symbol_values[symbol] + relocation.r_addend))
			return error__new(EBADMSG,
					  "%s is damaged: relocation %d of %s is out of bounds.",
					  file->path, i, name);
	}
	return NULL;
}

static Elf_Data *unpacked_data(Elf_Scn *scn, const GElf_Shdr *header, const char *name)
{
	if ((header->sh_flags & SHF_COMPRESSED) && elf_compress(scn, 0, 0) < 0)
		return NULL;
	if (starts_with(name, ".zdebug_") && elf_compress_gnu(scn, 0, 0) < 0)
		return NULL;
	return elf_getdata(scn, NULL);
}

struct error *relocate_debug_sections(struct elf_file *file, const struct section_map *map)
{
	struct elf_symtab symtab;
	struct relocator relocator;
	u64 *values __free = NULL;

	if (!elf_symtab__open(&symtab, file, SHT_SYMTAB))
		return error__new(EBADMSG, "%s has no symbol table to relocate its DWARF with.",
				  file->path);
	values = read_symbol_values(&symtab, map);
	relocator = (struct relocator){ file, values, symtab.count };
	for (Elf_Scn *scn = NULL; (scn = elf_nextscn(file->elf, scn));) {
		GElf_Shdr header, patched_header;
		Elf_Data *table, *data;
		Elf_Scn *patched;
		const char *name;

		if (!gelf_getshdr(scn, &header) ||
		    (header.sh_type != SHT_RELA && header.sh_type != SHT_REL))
			continue;
		patched = elf_getscn(file->elf, header.sh_info);
		if (!gelf_getshdr(patched, &patched_header))
			continue;
		name = elf_file__section_name(file, &patched_header);
		if (!starts_with(name, ".debug_") && !starts_with(name, ".zdebug_"))
			continue;
		table = elf_getdata(scn, NULL);
		data = unpacked_data(patched, &patched_header, name);
		if (!table || !data || !data->d_buf)
			return error__new(EBADMSG, "Failed to read %s of %s: %s", name, file->path,
					  elf_errmsg(-1));
		TRY(relocate_section(&relocator, name, table, data));
	}
	return NULL;
}
