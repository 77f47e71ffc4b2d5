/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_ELF_FILE_H
#define PERF_ELF_FILE_H

#include <gelf.h>
#include <sys/stat.h>

#include "arch/arch.h"
#include "util/base/arena.h"
#include "util/base/error.h"

/* An ELF file in memory. The mapping is private, so relocating it never reaches the disk. */
struct elf_file {
	const char *path;
	struct stat status;
	u8 *bytes; /* unpacked, if the file is compressed */
	size_t size;
	bool was_compressed;
	Elf *elf;
	GElf_Ehdr header;
	size_t section_count;
	const struct arch *arch;
	bool is_big_endian;
	const char *build_id; /* hexadecimal, or NULL */

	/* For a container's file, else NULL: that container's root, and the path inside it. */
	const char *root;
	const char *inner_path;
};

/* Opens a plain, .xz, .zst or .gz file. It stays open as long as @arena. */
struct error *elf_file__open(struct arena *arena, const char *path, struct elf_file **result);

/* The same for bytes that the caller keeps alive; they must be writable. */
struct error *elf_file__from_memory(struct arena *arena, const char *path, void *bytes, size_t size,
				    struct elf_file **result);

/* Its path as seen from its container or else, if it lies there, from the folder @root. */
const char *elf_file__path_under(const struct elf_file *file, const char *root);

/* Never NULL: "" if the name cannot be read. */
const char *elf_file__section_name(const struct elf_file *file, const GElf_Shdr *header);

/* NULL if absent. */
Elf_Scn *elf_file__section(const struct elf_file *file, const char *name, GElf_Shdr *header);

/* NULL if the section is absent or has no bytes in this file. */
Elf_Data *elf_file__section_data(const struct elf_file *file, const char *name);

bool elf_file__has_dwarf(const struct elf_file *file);

/* Whether its code has been taken out, as in a debug file that is installed apart. */
bool elf_file__is_debug_only(const struct elf_file *file);

/* A symbol table, with the section numbers that do not fit in st_shndx. */
struct elf_symtab {
	Elf_Data *entries;
	Elf_Data *extended_indexes;
	size_t count;
	const char *names; /* ends with a NUL */
	size_t names_size;
};

/* @type is SHT_SYMTAB or SHT_DYNSYM. False if the file has none that can be read. */
bool elf_symtab__open(struct elf_symtab *symtab, const struct elf_file *file, unsigned int type);

/* *@section_index is 0 for an undefined, absolute or common symbol. */
bool elf_symtab__get(const struct elf_symtab *symtab, size_t index, GElf_Sym *symbol,
		     size_t *section_index);

#endif
