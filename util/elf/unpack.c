// SPDX-License-Identifier: GPL-2.0
/*
 * Not left to elfutils: 0.188 knows no zstd, and every version silently skips what it cannot
 * inflate, sets no limit, and inflates all sections, one after the other.
 */
#include "util/elf/unpack.h"

#include <errno.h>

#include "util/base/bytes.h"
#include "util/base/decompress.h"
#include "util/base/parallel.h"
#include "util/base/string.h"
#include "util/base/vec.h"
#include "util/elf/rebuild.h"

#ifndef ELFCOMPRESS_ZSTD
#define ELFCOMPRESS_ZSTD 2
#endif

#define GNU_HEADER_SIZE 12 /* "ZLIB" and the size, big-endian */

struct packed_section {
	Elf_Scn *scn;
	const char *label; /* for messages */
	enum compression compression;
	const u8 *input;
	size_t input_size;
	void *output;
	u64 size;
	struct error *error;
};

DEFINE_VEC(packed_sections, struct packed_section);

static struct error *read_header(const struct elf_file *file, const GElf_Shdr *header,
				 struct packed_section *section)
{
	bool is_64_bit = file->header.e_ident[EI_CLASS] == ELFCLASS64;
	bool is_gnu = !(header->sh_flags & SHF_COMPRESSED);
	size_t length = is_gnu ? GNU_HEADER_SIZE : gelf_fsize(file->elf, ELF_T_CHDR, 1, EV_CURRENT);
	const u8 *bytes = header->sh_size < length ? NULL : file->bytes + header->sh_offset;
	size_t word = is_64_bit ? 8 : 4;
	u64 type = ELFCOMPRESS_ZLIB;

	if (!bytes || (is_gnu && memcmp(bytes, "ZLIB", 4)))
		return error__new(EBADMSG, "%s is damaged: it has no compression header.",
				  section->label);
	if (is_gnu) {
		section->size = load_number(bytes + 4, 8, true);
	} else {
		type = load_number(bytes, 4, file->is_big_endian);
		section->size = load_number(bytes + word, word, file->is_big_endian);
	}
	if (type != ELFCOMPRESS_ZLIB && type != ELFCOMPRESS_ZSTD)
		return error__new(ENOTSUP,
				  "%s is compressed by method %llu; only zlib and zstd are known.",
				  section->label, type);
	section->compression = type == ELFCOMPRESS_ZSTD ? COMPRESSION_ZSTD : COMPRESSION_ZLIB;
	section->input = bytes + length;
	section->input_size = header->sh_size - length;
	return check_unpacked_size(section->label, file->size, section->size);
}

static bool is_packed(const struct elf_file *file, Elf_Scn *scn, GElf_Shdr *header)
{
	return gelf_getshdr(scn, header) && header->sh_type == SHT_PROGBITS &&
	       starts_with(elf_file__section_name(file, header),
			   header->sh_flags & SHF_COMPRESSED ? ".debug_" : ".zdebug_");
}

bool elf_file__has_packed_sections(const struct elf_file *file)
{
	GElf_Shdr header;

	for (Elf_Scn *scn = NULL; (scn = elf_nextscn(file->elf, scn));) {
		if (is_packed(file, scn, &header))
			return true;
	}
	return false;
}

static struct error *list_packed(const struct elf_file *file, struct arena *arena,
				 struct packed_sections *sections)
{
	u64 total = 0;

	for (Elf_Scn *scn = NULL; (scn = elf_nextscn(file->elf, scn));) {
		struct packed_section section = { scn };
		GElf_Shdr header;
		const char *name;

		if (!is_packed(file, scn, &header))
			continue;
		name = elf_file__section_name(file, &header);
		section.label = arena__printf(arena, "Section %s of %s", name, file->path);
		if (!elf_file__is_never_read(file, name))
			TRY(read_header(file, &header, &section));
		total += section.size;
		vec__push(arena, sections, section);
	}
	return check_unpacked_size(file->path, file->size, total);
}

static void unpack_section(void *shared, size_t worker __maybe_unused, size_t item)
{
	struct packed_section *section = (struct packed_section *)shared + item;

	if (section->size)
		section->error =
			decompress_into(section->label, section->compression, section->input,
					section->input_size, section->output, section->size);
}

static int compare_sizes(const void *a, const void *b)
{
	return COMPARE(((const struct packed_section *)b)->size,
		       ((const struct packed_section *)a)->size);
}

static struct error *unpack_all(struct packed_sections *sections)
{
	struct parallel_job job = { unpack_section, sections->items, sections->count };
	struct error *error = NULL;

	/* The largest takes longest, so it starts first. */
	vec__sort(sections, compare_sizes);
	vec_for_each(section, sections)
		job.bytes += section->size;
	parallel_job__run(&job);
	vec_for_each(section, sections) {
		if (error)
			error__free(section->error);
		else
			error = section->error;
	}
	return error;
}

struct error *elf_file__unpack_sections(struct elf_file *file, struct arena *arena,
					struct elf_file **result)
{
	struct packed_sections sections = {};
	struct new_section *plain;
	struct elf_file *copy;

	TRY(list_packed(file, arena, &sections));
	if (!sections.count) {
		*result = file;
		return NULL;
	}
	plain = arena__alloc(arena, sections.count, sizeof(*plain));
	for (size_t i = 0; i < sections.count; i++)
		plain[i] = (struct new_section){ sections.items[i].scn, sections.items[i].size };
	TRY(elf_file__rebuild(file, arena, plain, sections.count, &copy));
	for (size_t i = 0; i < sections.count; i++)
		sections.items[i].output = plain[i].content;
	TRY(unpack_all(&sections));
	*result = copy;
	return NULL;
}

struct error *elf_file__mini_debuginfo(const struct elf_file *file, struct arena *arena,
				       struct elf_file **result)
{
	Elf_Data *data = elf_file__section_data(file, ".gnu_debugdata");
	const char *label;
	size_t size;
	void *bytes;

	*result = NULL;
	if (!data)
		return NULL;
	label = arena__printf(arena, "The MiniDebugInfo of %s", file->path);
	TRY(decompress(label, data->d_buf, data->d_size, &bytes, &size));
	arena__on_release(arena, free, bytes);
	return elf_file__from_memory(arena, label, bytes, size, result);
}
