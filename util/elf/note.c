// SPDX-License-Identifier: GPL-2.0
/* Not gelf_getnote(): the running kernel's notes come from sysfs, with no ELF file around them. */
#include "util/elf/note.h"

#include <elf.h>
#include <stdio.h>

#include "util/base/bytes.h"
#include "util/base/string.h"

#define HEADER_SIZE 12
#define MAX_BUILD_ID_SIZE 64

static u64 align_up(u64 value, u64 alignment)
{
	return (value + alignment - 1) & ~(alignment - 1);
}

bool note_reader__next(struct note_reader *reader, struct elf_note *note)
{
	const u8 *start = reader->next;
	u64 owner_size, size, data_offset, total;

	if (reader->left < HEADER_SIZE)
		return false;
	owner_size = load_number(start, 4, reader->is_big_endian);
	size = load_number(start + 4, 4, reader->is_big_endian);
	data_offset = align_up(HEADER_SIZE + owner_size, reader->alignment);
	if (data_offset + size > reader->left)
		return false;
	*note = (struct elf_note){
		.type = load_number(start + 8, 4, reader->is_big_endian),
		.owner = memchr(start + HEADER_SIZE, 0, owner_size) ?
				 (const char *)start + HEADER_SIZE :
				 "",
		.data = start + data_offset,
		.size = size,
	};
	total = align_up(data_offset + size, reader->alignment);
	if (total > reader->left)
		total = reader->left;
	reader->next += total;
	reader->left -= total;
	return true;
}

const char *format_build_id(struct arena *arena, const u8 *bytes, size_t size)
{
	char *hex;

	if (size < 2 || size > MAX_BUILD_ID_SIZE)
		return NULL;
	hex = arena__alloc(arena, size * 2 + 1, 1);
	for (size_t i = 0; i < size; i++)
		snprintf(hex + i * 2, 3, "%02x", bytes[i]);
	return hex;
}

const char *note_reader__build_id(struct note_reader *reader, struct arena *arena)
{
	struct elf_note note;

	while (note_reader__next(reader, &note)) {
		if (note.type == NT_GNU_BUILD_ID && streq(note.owner, "GNU"))
			return format_build_id(arena, note.data, note.size);
	}
	return NULL;
}
