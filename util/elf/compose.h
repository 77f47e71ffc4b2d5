/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_ELF_COMPOSE_H
#define PERF_ELF_COMPOSE_H

#include "util/base/compiler.h"

/* libdw reads only ELF files. This wraps debug sections from elsewhere in an ELF header. */

#define COMPOSED_HEAD_SIZE 2048
#define MAX_COMPOSED_SECTIONS 16

struct section_extent {
	const char *name; /* at most 31 bytes */
	u64 offset;	  /* in the file, so not below COMPOSED_HEAD_SIZE */
	u64 size;
};

/* Writes the start of the file: all but the content of the sections. */
void compose_elf_head(u8 head[COMPOSED_HEAD_SIZE], bool is_big_endian,
		      const struct section_extent *sections, size_t count);

#endif
