/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_ELF_VERSION_H
#define PERF_ELF_VERSION_H

#include "util/base/vec.h"
#include "util/elf/file.h"

/* Symbol versions, such as GLIBC_2.14. Unlike .symtab, .dynsym keeps them apart from the names. */

bool elf_file__defines_version(const struct elf_file *file, const char *version);

/* Appends the versions under which .dynsym exports @name at @address, or anywhere if that is 0. */
void elf_file__symbol_versions(const struct elf_file *file, struct arena *arena, const char *name,
			       u64 address, struct strings *versions);

#endif
