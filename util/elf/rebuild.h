/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_ELF_REBUILD_H
#define PERF_ELF_REBUILD_H

#include "util/elf/file.h"

/*
 * libelf has no call that gives a section other content for all its readers: libdw may read the
 * raw data. So to change a section's size we write another file, in memory, and open that.
 */

struct new_section {
	Elf_Scn *scn;
	u64 size;
	u8 *content; /* is set to @size bytes, for the caller to fill before anything reads them */
};

/*
 * A copy of @file in which @sections, in the file's order, are plain and have their new sizes.
 * Sections keep their numbers. Like a debug file, the copy has no code or data; and the debug
 * sections that nothing reads are empty.
 */
struct error *elf_file__rebuild(const struct elf_file *file, struct arena *arena,
				struct new_section *sections, size_t count,
				struct elf_file **result);

/* Opens the bytes of such a copy. */
struct error *elf_file__open_copy(const struct elf_file *file, struct arena *arena, void *bytes,
				  size_t size, struct elf_file **result);

bool elf_file__is_never_read(const struct elf_file *file, const char *section_name);

#endif
