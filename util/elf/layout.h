/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_ELF_LAYOUT_H
#define PERF_ELF_LAYOUT_H

#include "util/base/vec.h"
#include "util/elf/file.h"

/*
 * Positions in one image, and every conversion between them. One instruction has four:
 *
 *	site           .text + 0x40
 *	image_addr     0x401040, as in the symbols and the DWARF
 *	file_offset    0x1040, as a uprobe wants it
 *	runtime_addr   where a running kernel has it
 *
 * A site is made only by the checked constructors below, and never changed. Each kind has a type of
 * its own, so that they cannot be mixed up by accident.
 */

/* As symbols and DWARF have it. A module has none, so the layout makes up a base per section. */
struct image_addr {
	u64 value;
};

/* A position in the file that runs: what a uprobe is given. */
struct file_offset {
	u64 value;
};

/* Where the running kernel has put an instruction. */
struct runtime_addr {
	u64 value;
};

struct section {
	const char *name;
	struct image_addr start;
	u64 size;
	bool is_code;
	bool is_writable;
	u32 index; /* in the file that the layout is from; 0 if it is made up */
};

struct site {
	const struct section *section;
	u64 offset;
};

struct segment {
	struct image_addr start;
	struct file_offset file_start;
	u64 file_size;
	bool is_code;
};

struct layout {
	VEC(struct section) sections;		/* allocated ones, in the file's order */
	VEC(const struct section *) by_address; /* those that are not empty */
	VEC(struct segment) segments;
	bool is_relocatable;
};

/* Which section of a layout each section of one file is: the image itself or its debug file. */
struct section_map {
	const struct section **by_index;
	size_t count;
};

void layout__from_elf(struct layout *layout, struct arena *arena, const struct elf_file *file);

/* For an image that has no file: one section of code. */
void layout__from_range(struct layout *layout, struct arena *arena, struct image_addr start,
			u64 size);

struct section_map layout__map_sections(const struct layout *layout, struct arena *arena,
					const struct elf_file *file);

static inline const struct section *section_map__get(const struct section_map *map, size_t index)
{
	return index < map->count ? map->by_index[index] : NULL;
}

/* The constructors. Each is false if the position lies in no section, or in no code. */
__must_check bool site__in_section(const struct section *section, u64 offset, struct site *site);
__must_check bool site__advance(struct site from, u64 bytes, struct site *site);
/* @known is a site of the same section that is loaded at @known_address. */
__must_check bool site__from_runtime(struct site known, struct runtime_addr known_address,
				     struct runtime_addr address, struct site *site);
__must_check bool layout__site_at(const struct layout *layout, struct image_addr address,
				  struct site *site);
__must_check bool layout__code_at(const struct layout *layout, struct image_addr address,
				  struct site *site);
__must_check bool layout__code_at_file_offset(const struct layout *layout,
					      struct file_offset offset, struct site *site);

/* False if no segment maps the site from the file; code must lie in an executable one. */
__must_check bool layout__file_offset(const struct layout *layout, struct site site,
				      struct file_offset *offset);

/* The bytes from @site to the end of its section, or NULL. @file is the layout's own, or NULL. */
const u8 *site__bytes(struct site site, const struct layout *layout, const struct elf_file *file,
		      size_t *size);

static inline struct image_addr site__address(struct site site)
{
	return (struct image_addr){ site.section->start.value + site.offset };
}

static inline bool site__equal(struct site a, struct site b)
{
	return a.section == b.section && a.offset == b.offset;
}

static inline int site__compare(struct site a, struct site b)
{
	return COMPARE(site__address(a).value, site__address(b).value);
}

#endif
