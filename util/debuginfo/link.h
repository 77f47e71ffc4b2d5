/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_DEBUGINFO_LINK_H
#define PERF_DEBUGINFO_LINK_H

#include "util/elf/file.h"

/* The sections in which one file names another. Each reader is false if there is none. */

/* .gnu_debuglink */
struct debug_link {
	const char *name; /* has no folders */
	u32 checksum;	  /* CRC-32 of the whole debug file */
};

bool read_debug_link(const struct elf_file *file, struct debug_link *link);

/* .gnu_debugaltlink, or DWARF 5's .debug_sup, which the supplement has too. */
struct supplement_link {
	const char *name;
	const char *id; /* hexadecimal */
	bool is_build_id;
};

bool read_supplement_link(struct arena *arena, const struct elf_file *file,
			  struct supplement_link *link);

#endif
