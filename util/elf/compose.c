// SPDX-License-Identifier: GPL-2.0
#include "util/elf/compose.h"

#include <assert.h>
#include <elf.h>
#include <string.h>

#include "util/base/bytes.h"

#define TABLE_OFFSET sizeof(Elf64_Ehdr)
#define NAMES_OFFSET (TABLE_OFFSET + (MAX_COMPOSED_SECTIONS + 2) * sizeof(Elf64_Shdr))
#define NAME_ROOM 32

static_assert(NAMES_OFFSET + (MAX_COMPOSED_SECTIONS + 2UL) * NAME_ROOM <= COMPOSED_HEAD_SIZE,
	      "the head holds the section table and the names");

#define STORE(start, type, member, value)                                                          \
	store_number((start) + offsetof(type, member), sizeof(((type *)0)->member), is_big_endian, \
		     value)

static void write_section(u8 *head, bool is_big_endian, size_t index, unsigned int type,
			  const struct section_extent *section)
{
	u8 *entry = head + TABLE_OFFSET + index * sizeof(Elf64_Shdr);

	memcpy(head + NAMES_OFFSET + index * NAME_ROOM, section->name,
	       strnlen(section->name, NAME_ROOM - 1));
	STORE(entry, Elf64_Shdr, sh_name, index * NAME_ROOM);
	STORE(entry, Elf64_Shdr, sh_type, type);
	STORE(entry, Elf64_Shdr, sh_offset, section->offset);
	STORE(entry, Elf64_Shdr, sh_size, section->size);
	STORE(entry, Elf64_Shdr, sh_addralign, 1);
}

void compose_elf_head(u8 head[COMPOSED_HEAD_SIZE], bool is_big_endian,
		      const struct section_extent *sections, size_t count)
{
	const struct section_extent names = { ".shstrtab", NAMES_OFFSET,
					      COMPOSED_HEAD_SIZE - NAMES_OFFSET };

	assert(count <= MAX_COMPOSED_SECTIONS);
	memset(head, 0, COMPOSED_HEAD_SIZE);
	memcpy(head, ELFMAG, sizeof(ELFMAG));
	head[EI_CLASS] = ELFCLASS64;
	head[EI_DATA] = is_big_endian ? ELFDATA2MSB : ELFDATA2LSB;
	head[EI_VERSION] = EV_CURRENT;
	STORE(head, Elf64_Ehdr, e_type, ET_REL);
	STORE(head, Elf64_Ehdr, e_version, EV_CURRENT);
	STORE(head, Elf64_Ehdr, e_shoff, TABLE_OFFSET);
	STORE(head, Elf64_Ehdr, e_ehsize, sizeof(Elf64_Ehdr));
	STORE(head, Elf64_Ehdr, e_shentsize, sizeof(Elf64_Shdr));
	STORE(head, Elf64_Ehdr, e_shnum, count + 2);
	STORE(head, Elf64_Ehdr, e_shstrndx, 1);
	write_section(head, is_big_endian, 1, SHT_STRTAB, &names);
	for (size_t i = 0; i < count; i++)
		write_section(head, is_big_endian, i + 2, SHT_PROGBITS, &sections[i]);
}
