// SPDX-License-Identifier: GPL-2.0
/*
 * Presents a .dwo, or one unit of a .dwp package, in a form that libdw can read.
 *
 * elfutils 0.188 reads no .dwp and no zstd, and only the first of gcc's several .debug_info.dwo
 * sections. So such a file is copied to memory with its sections unpacked and joined. A package
 * holds the sections of many units end to end, and each unit's part is its "share":
 *
 *	.debug_info.dwo     | a.c | b.c | c.c |     To open b.c, the copy gets a section table
 *	.debug_abbrev.dwo   | a.c | b.c | c.c |     that shows only b.c's shares, like a .dwo.
 *
 * libelf copies that table when it opens the file, so the next unit can overwrite it.
 *
 * elfutils 0.191 can read a package itself, but would open and walk it again for each unit. So it
 * gets the whole package only if that has type units, which are in no unit's shares.
 */
#include "util/dwarf/split-file.h"

#include <dwarf.h>
#include <elfutils/libdw.h>
#include <elfutils/version.h>
#include <errno.h>
#include <sys/mman.h>

#include "util/base/bytes.h"
#include "util/base/file.h"
#include "util/base/string.h"
#include "util/elf/compose.h"
#include "util/elf/unpack.h"

#define INDEX_HEADER_SIZE 16
#define MAX_INDEX_COLUMNS 16

/* The sections, with their column numbers in a package's index; 0 for none. */
static const struct {
	const char *name;
	u32 gnu_column;
	u32 column;
} kinds[] = {
	{ ".debug_str.dwo" },
	{ ".debug_info.dwo", 1, 1 },
	{ ".debug_types.dwo", 2 },
	{ ".debug_abbrev.dwo", 3, 3 },
	{ ".debug_line.dwo", 4, 4 },
	{ ".debug_loc.dwo", 5 },
	{ ".debug_loclists.dwo", 0, 5 },
	{ ".debug_str_offsets.dwo", 6, 6 },
	{ ".debug_rnglists.dwo", 0, 8 },
};

/* .debug_cu_index: a hash table of IDs, a row for each, and tables of offsets and sizes. */
struct unit_index {
	bool is_gnu;
	u64 column_count, unit_count, slot_count;
	const u8 *ids, *rows, *columns, *offsets, *sizes;
};

struct split_file {
	struct elf_file *elf;
	const char *shown_path;
	int copy; /* a memfd, or -1 if libdw can read the file as it is */
	struct section_extent sections[ARRAY_SIZE(kinds)];
	struct unit_index index; /* has no slots in a .dwo */
};

static u64 load(const struct split_file *file, const u8 *table, u64 index, size_t size)
{
	return load_number(table + index * size, size, file->elf->is_big_endian);
}

static struct error *read_index(struct split_file *file, const Elf_Data *data)
{
	struct unit_index *index = &file->index;
	const u8 *bytes = data->d_buf;
	u64 cells;

	if (data->d_size < INDEX_HEADER_SIZE)
		return error__new(EBADMSG, "The index of %s is truncated.", file->elf->path);
	index->is_gnu = load(file, bytes, 0, 4) == 2;
	if (!index->is_gnu && load(file, bytes, 0, 2) != 5)
		return error__new(ENOTSUP, "The index of %s has an unknown version.",
				  file->elf->path);
	index->column_count = load(file, bytes, 1, 4);
	index->unit_count = load(file, bytes, 2, 4);
	index->slot_count = load(file, bytes, 3, 4);
	cells = index->column_count * index->unit_count;
	if (index->column_count > MAX_INDEX_COLUMNS ||
	    INDEX_HEADER_SIZE + index->slot_count * 12 + index->column_count * 4 + cells * 8 >
		    data->d_size)
		return error__new(EBADMSG, "The index of %s is damaged.", file->elf->path);
	index->ids = bytes + INDEX_HEADER_SIZE;
	index->rows = index->ids + index->slot_count * 8;
	index->columns = index->rows + index->slot_count * 4;
	index->offsets = index->columns + index->column_count * 4;
	index->sizes = index->offsets + cells * 4;
	return NULL;
}

/* Counts from 1; 0 if the unit is not there. */
static u64 find_row(const struct split_file *file, u64 id)
{
	const struct unit_index *index = &file->index;
	u64 mask = index->slot_count - 1, slot = id & mask, step = ((id >> 32) & mask) | 1;

	for (u64 tries = 0; tries < index->slot_count; tries++, slot = (slot + step) & mask) {
		u64 row = load(file, index->rows, slot, 4);

		if (!row || load(file, index->ids, slot, 8) == id)
			return row <= index->unit_count ? row : 0;
	}
	return 0;
}

static void narrow_to_share(const struct split_file *file, u64 row, size_t kind,
			    struct section_extent *section)
{
	const struct unit_index *index = &file->index;
	u32 wanted = index->is_gnu ? kinds[kind].gnu_column : kinds[kind].column;
	u64 whole = section->size;

	section->size = 0;
	for (u64 column = 0; wanted && column < index->column_count; column++) {
		u64 cell = (row - 1) * index->column_count + column;
		u64 offset = load(file, index->offsets, cell, 4);
		u64 size = load(file, index->sizes, cell, 4);

		if (load(file, index->columns, column, 4) == wanted && offset + size <= whole) {
			section->offset += offset;
			section->size = size;
			return;
		}
	}
}

static bool write_at(int fd, const u8 *bytes, u64 size, u64 offset)
{
	return file__write_at(fd, bytes, size, offset) == size;
}

static bool write_head(const struct split_file *file, const struct section_extent *sections)
{
	u8 head[COMPOSED_HEAD_SIZE];

	compose_elf_head(head, file->elf->is_big_endian, sections, ARRAY_SIZE(kinds));
	return write_at(file->copy, head, sizeof(head), 0);
}

static bool copy_sections(struct split_file *file)
{
	u64 end = COMPOSED_HEAD_SIZE;
	GElf_Shdr header;

	for (size_t i = 0; i < ARRAY_SIZE(kinds); i++) {
		u64 start = end;

		for (Elf_Scn *scn = NULL; (scn = elf_nextscn(file->elf->elf, scn));) {
			Elf_Data *data;

			if (!gelf_getshdr(scn, &header) ||
			    !streq(elf_file__section_name(file->elf, &header), kinds[i].name))
				continue;
			data = elf_getdata(scn, NULL);
			if (!data || !data->d_buf)
				continue;
			if (!write_at(file->copy, data->d_buf, data->d_size, end))
				return false;
			end += data->d_size;
		}
		file->sections[i] = (struct section_extent){ kinds[i].name, start, end - start };
	}
	return write_head(file, file->sections);
}

static int count_unit_sections(const struct elf_file *elf)
{
	GElf_Shdr header;
	int count = 0;

	for (Elf_Scn *scn = NULL;
	     (scn = elf_nextscn(elf->elf, scn)) && gelf_getshdr(scn, &header);) {
		const char *name = elf_file__section_name(elf, &header);

		count += streq(name, ".debug_info.dwo") || streq(name, ".debug_types.dwo");
	}
	return count;
}

static void split_file__release(void *object)
{
	close_descriptor(&((struct split_file *)object)->copy);
}

static bool has_packaged_types(const struct split_file *file)
{
	Elf_Data *index = elf_file__section_data(file->elf, ".debug_tu_index");

	return index && index->d_size >= INDEX_HEADER_SIZE && load(file, index->d_buf, 2, 4);
}

struct error *split_file__open(struct arena *arena, const char *path, struct split_file **result)
{
	struct split_file *file = arena__new(arena, struct split_file);
	struct elf_file *on_disk;
	Elf_Data *index;
	bool is_left_to_libdw;

	TRY(elf_file__open(arena, path, &on_disk));
	TRY(elf_file__unpack_sections(on_disk, arena, &file->elf));
	file->copy = -1;
	file->shown_path = on_disk->path;
	index = elf_file__section_data(file->elf, ".debug_cu_index");
	if (index)
		TRY(read_index(file, index));
	is_left_to_libdw = file->elf == on_disk && !on_disk->was_compressed &&
			   (index ? _ELFUTILS_PREREQ(0, 191) && has_packaged_types(file) :
				    count_unit_sections(on_disk) == 1);
	if (!is_left_to_libdw) {
		file->copy = memfd_create("split DWARF", MFD_CLOEXEC);
		arena__on_release(arena, split_file__release, file);
		if (file->copy < 0 || !copy_sections(file))
			return error__errno(errno, "Failed to copy %s to memory", path);
		file->shown_path = arena__printf(arena, "/proc/self/fd/%d", file->copy);
	}
	*result = file;
	return NULL;
}

bool split_file__loses_types(const struct split_file *file)
{
	return file->copy >= 0 && has_packaged_types(file);
}

static bool holds_unit(const struct split_file *file, u64 id)
{
	Dwarf *dwarf = file->copy < 0 ? dwarf_begin_elf(file->elf->elf, DWARF_C_READ, NULL) :
					dwarf_begin(file->copy, DWARF_C_READ);
	bool found = false;
	uint64_t unit_id;
	u8 type;

	for (Dwarf_CU *cu = NULL;
	     !found && !dwarf_get_units(dwarf, cu, &cu, NULL, &type, NULL, NULL);)
		found = type == DW_UT_split_compile &&
			!dwarf_cu_info(cu, NULL, NULL, NULL, NULL, &unit_id, NULL, NULL) &&
			unit_id == id;
	dwarf_end(dwarf);
	return found;
}

const char *split_file__show_unit(struct split_file *file, u64 id)
{
	struct section_extent shares[ARRAY_SIZE(kinds)];
	u64 row;

	if (!file->index.ids)
		return holds_unit(file, id) ? file->shown_path : NULL;
	row = find_row(file, id);
	if (!row)
		return NULL;
	if (file->copy < 0)
		return file->shown_path;
	memcpy(shares, file->sections, sizeof(shares));
	/* The strings, which come first, are common to all units. */
	for (size_t kind = 1; kind < ARRAY_SIZE(kinds); kind++)
		narrow_to_share(file, row, kind, &shares[kind]);
	return write_head(file, shares) ? file->shown_path : NULL;
}
