// SPDX-License-Identifier: GPL-2.0
/* A note holds three addresses (site, base, semaphore), then provider, name and arguments. */
#include "util/place/sdt/note.h"

#include "util/base/string.h"
#include "util/base/bytes.h"

#define NT_STAPSDT 3

static bool take_string(const u8 **next, const u8 *end, const char **text)
{
	const u8 *terminator = memchr(*next, '\0', end - *next);

	*text = (const char *)*next;
	*next = terminator ? terminator + 1 : end;
	return terminator;
}

void sdt_notes__parse(struct arena *arena, struct note_reader *reader, unsigned int pointer_size,
		      struct sdt_notes *notes)
{
	struct elf_note note;

	while (note_reader__next(reader, &note)) {
		const u8 *next = note.data, *end = next + note.size;
		struct sdt_note marker;
		struct image_addr *addresses[] = { &marker.address, &marker.base,
						   &marker.semaphore };

		if (note.type != NT_STAPSDT || !streq(note.owner, "stapsdt") ||
		    note.size < ARRAY_SIZE(addresses) * pointer_size)
			continue;
		for (size_t i = 0; i < ARRAY_SIZE(addresses); i++, next += pointer_size)
			addresses[i]->value =
				load_number(next, pointer_size, reader->is_big_endian);
		if (!take_string(&next, end, &marker.provider) ||
		    !take_string(&next, end, &marker.name) || !*marker.provider || !*marker.name)
			continue;
		if (!take_string(&next, end, &marker.arguments))
			marker.arguments = "";
		vec__push(arena, notes, marker);
	}
}

void sdt_notes__read(struct arena *arena, const struct elf_file *file, struct sdt_notes *notes)
{
	struct note_reader reader = { .alignment = 4, .is_big_endian = file->is_big_endian };
	size_t first = notes->count;
	GElf_Shdr header;

	if (!elf_file__section(file, ".note.stapsdt", &header) || header.sh_type != SHT_NOTE ||
	    header.sh_offset > file->size || header.sh_size > file->size - header.sh_offset)
		return;
	reader.next = file->bytes + header.sh_offset;
	reader.left = header.sh_size;
	sdt_notes__parse(arena, &reader, file->arch->pointer_size, notes);
	if (!elf_file__section(file, ".stapsdt.base", &header))
		return;
	for (size_t i = first; i < notes->count; i++) {
		struct sdt_note *note = &notes->items[i];
		u64 shift = note->base.value ? header.sh_addr - note->base.value : 0;

		note->address.value += shift;
		note->semaphore.value += note->semaphore.value ? shift : 0;
	}
}
