/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_ELF_UNPACK_H
#define PERF_ELF_UNPACK_H

#include "util/elf/file.h"

/*
 * @file itself if no debug section is compressed, else a copy (see rebuild.h) in which all are
 * plain: zlib, zstd and the old .zdebug_*, which get their usual names.
 */
struct error *elf_file__unpack_sections(struct elf_file *file, struct arena *arena,
					struct elf_file **result);

/* The symbols that MiniDebugInfo keeps in .gnu_debugdata. *@result is NULL if there are none. */
struct error *elf_file__mini_debuginfo(const struct elf_file *file, struct arena *arena,
				       struct elf_file **result);

bool elf_file__has_packed_sections(const struct elf_file *file);

#endif
