// SPDX-License-Identifier: GPL-2.0
#include "util/elf/rebuild.h"

#include <errno.h>
#include <stdlib.h>

#include "util/base/bytes.h"
#include "util/base/string.h"

/* Suits every table, and keeps two threads that fill sections off one cache line. */
#define SECTION_ALIGNMENT 64

#define STORE_AS(file, start, type, member, value)                                  \
	store_number((start) + offsetof(type, member), sizeof(((type *)0)->member), \
		     (file)->is_big_endian, value)

#define STORE(file, start, type, member, value)                       \
	((file)->header.e_ident[EI_CLASS] == ELFCLASS64 ?             \
		 STORE_AS(file, start, Elf64_##type, member, value) : \
		 STORE_AS(file, start, Elf32_##type, member, value))

struct planned_section {
	GElf_Shdr header;
	const u8 *old_content; /* NULL if there is nothing to copy */
	struct new_section *replacement;
	bool is_renamed;
};

bool elf_file__is_never_read(const struct elf_file *file, const char *section_name)
{
	static const char *const marks[] = { "mac", "pub", "gnu_pub", "names", "gdb_scripts" };
	const char *kind =
		skip_prefix(section_name, ".debug_") ?: skip_prefix(section_name, ".zdebug_");

	/* A module's relocations would point into an emptied section. */
	if (!kind || file->header.e_type == ET_REL)
		return false;
	for (size_t i = 0; i < ARRAY_SIZE(marks); i++) {
		if (starts_with(kind, marks[i]))
			return true;
	}
	return false;
}

static void plan_content(const struct elf_file *file, struct planned_section *section)
{
	GElf_Shdr *header = &section->header;
	const char *name = elf_file__section_name(file, header);

	if (section->replacement) {
		section->is_renamed = starts_with(name, ".zdebug_");
		header->sh_flags &= ~(u64)SHF_COMPRESSED;
		header->sh_size = section->replacement->size;
	} else if (elf_file__is_never_read(file, name)) {
		header->sh_type = SHT_NOBITS;
		header->sh_size = 0;
	} else if (header->sh_type == SHT_PROGBITS && (header->sh_flags & SHF_ALLOC) &&
		   !starts_with(name, ".debug_")) {
		header->sh_type = SHT_NOBITS;
	} else if (header->sh_type != SHT_NOBITS && header->sh_type != SHT_NULL &&
		   header->sh_size) {
		section->old_content = file->bytes + header->sh_offset;
	}
}

/* Lays the sections out from the offset *@size on, and advances that. */
static struct error *plan_file(const struct elf_file *file, struct new_section *replacements,
			       size_t count, struct planned_section *plan, u64 *size)
{
	u64 copied = 0;

	for (size_t i = 0; i < file->section_count; i++) {
		struct planned_section *section = &plan[i];
		Elf_Scn *scn = elf_getscn(file->elf, i);

		if (!gelf_getshdr(scn, &section->header))
			return error__new(EBADMSG, "%s is damaged: %s", file->path, elf_errmsg(-1));
		if (count && replacements->scn == scn) {
			section->replacement = replacements++;
			count--;
		}
		if (i)
			plan_content(file, section);
		if (!section->old_content && !section->replacement)
			continue;
		copied += section->old_content ? section->header.sh_size : 0;
		if (copied > file->size)
			return error__new(EBADMSG, "%s is damaged: its sections overlap.",
					  file->path);
		section->header.sh_offset = (*size + SECTION_ALIGNMENT - 1) & -SECTION_ALIGNMENT;
		*size = section->header.sh_offset + section->header.sh_size;
	}
	if (*size > (file->header.e_ident[EI_CLASS] == ELFCLASS64 ? SIZE_MAX : UINT32_MAX))
		return error__errno(EFBIG, "Failed to unpack %s", file->path);
	return NULL;
}

/* ".zdebug_x" becomes "..debug_x", and the name starts one byte later. */
static void rename_sections(const struct elf_file *file, struct planned_section *plan, u8 *bytes)
{
	size_t names;

	if (elf_getshdrstrndx(file->elf, &names) || names >= file->section_count ||
	    !plan[names].old_content)
		return;
	for (size_t i = 0; i < file->section_count; i++) {
		if (plan[i].is_renamed &&
		    plan[i].header.sh_name + 1ULL < plan[names].header.sh_size)
			bytes[plan[names].header.sh_offset + ++plan[i].header.sh_name] = '.';
	}
}

static void write_section_header(const struct elf_file *file, const GElf_Shdr *header, u8 *entry)
{
	STORE(file, entry, Shdr, sh_name, header->sh_name);
	STORE(file, entry, Shdr, sh_type, header->sh_type);
	STORE(file, entry, Shdr, sh_flags, header->sh_flags);
	STORE(file, entry, Shdr, sh_addr, header->sh_addr);
	STORE(file, entry, Shdr, sh_offset, header->sh_offset);
	STORE(file, entry, Shdr, sh_size, header->sh_size);
	STORE(file, entry, Shdr, sh_link, header->sh_link);
	STORE(file, entry, Shdr, sh_info, header->sh_info);
	STORE(file, entry, Shdr, sh_addralign, header->sh_addralign);
	STORE(file, entry, Shdr, sh_entsize, header->sh_entsize);
}

static void write_file_header(const struct elf_file *file, u8 *bytes, size_t size)
{
	memcpy(bytes, file->bytes, size);
	STORE(file, bytes, Ehdr, e_phoff, 0);
	STORE(file, bytes, Ehdr, e_phnum, 0);
	STORE(file, bytes, Ehdr, e_shoff, size);
}

struct error *elf_file__rebuild(const struct elf_file *file, struct arena *arena,
				struct new_section *sections, size_t count,
				struct elf_file **result)
{
	size_t header_size = gelf_fsize(file->elf, ELF_T_EHDR, 1, EV_CURRENT);
	size_t entry_size = gelf_fsize(file->elf, ELF_T_SHDR, 1, EV_CURRENT);
	u64 size = header_size + (u64)file->section_count * entry_size;
	struct planned_section *plan;
	u8 *bytes;
	ARENA(scratch);

	plan = arena__alloc(&scratch, file->section_count, sizeof(*plan));
	TRY(plan_file(file, sections, count, plan, &size));
	bytes = calloc(size, 1);
	if (!bytes)
		return error__errno(ENOMEM, "Failed to unpack %s", file->path);
	arena__on_release(arena, free, bytes);
	write_file_header(file, bytes, header_size);
	for (size_t i = 0; i < file->section_count; i++) {
		const GElf_Shdr *header = &plan[i].header;

		if (plan[i].replacement)
			plan[i].replacement->content = bytes + header->sh_offset;
		else if (plan[i].old_content)
			memcpy(bytes + header->sh_offset, plan[i].old_content, header->sh_size);
	}
	rename_sections(file, plan, bytes);
	for (size_t i = 0; i < file->section_count; i++)
		write_section_header(file, &plan[i].header, bytes + header_size + i * entry_size);
	return elf_file__open_copy(file, arena, bytes, size, result);
}

struct error *elf_file__open_copy(const struct elf_file *file, struct arena *arena, void *bytes,
				  size_t size, struct elf_file **result)
{
	struct elf_file *copy;

	TRY(elf_file__from_memory(arena, file->path, bytes, size, &copy));
	copy->status = file->status;
	copy->was_compressed = file->was_compressed;
	copy->build_id = file->build_id;
	copy->root = file->root;
	copy->inner_path = file->inner_path;
	*result = copy;
	return NULL;
}
