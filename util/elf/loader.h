/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_ELF_LOADER_H
#define PERF_ELF_LOADER_H

#include "util/elf/layout.h"

/* What a program or a library tells the loader. */

/* A word that the loader fills in. */
struct loader_slot {
	u64 address;
	unsigned int type;
	s64 addend;
	const char *name; /* of @symbol; "" if there is none */
	GElf_Sym symbol;
};

DEFINE_VEC(loader_slots, struct loader_slot);

/* Appends the slots that are not merely moved with the image: they have a symbol, or are of TLS. */
void read_loader_slots(struct arena *arena, const struct elf_file *file,
		       const struct layout *layout,
		       bool (*is_wanted)(const struct arch *arch, unsigned int type),
		       struct loader_slots *slots);

/* In either table of symbols. One that is defined is preferred. */
bool find_thread_local_symbol(const struct elf_file *file, const char *name, GElf_Sym *symbol);

/* The static one of the file @source, which is named without its folder. */
bool find_static_thread_local(const struct elf_file *file, const char *source, const char *name,
			      GElf_Sym *symbol);

bool find_segment(const struct elf_file *file, unsigned int type, GElf_Phdr *segment);

/* False for a library, even one that can also be run. */
bool is_executable(const struct elf_file *file);

#endif
