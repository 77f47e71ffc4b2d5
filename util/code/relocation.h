/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_CODE_RELOCATION_H
#define PERF_CODE_RELOCATION_H

#include "util/target/target.h"

/* The fields in one section of a module that are left for the loader to fill in. */

struct module_relocation {
	u64 offset; /* of the field, in its section */
	unsigned int type;

	/* Set by relocation_reader__resolve(). */
	const char *name;	    /* of its symbol */
	const struct section *home; /* NULL if the symbol is in another image */
	u64 home_offset;	    /* with the addend */
};

struct relocation_reader {
	Elf_Data *entries; /* NULL if there are none */
	struct elf_symtab symtab;
	struct section_map map;
	int next;
	GElf_Rela entry;
};

struct relocation_reader relocation_reader__open(struct arena *arena, const struct target *target,
						 const char *section);
bool relocation_reader__next(struct relocation_reader *reader,
			     struct module_relocation *relocation);

/* Looks up the symbol of the last one, which most are not worth. False if there is none. */
bool relocation_reader__resolve(const struct relocation_reader *reader,
				struct module_relocation *relocation);

/* Where one that has a home leads. */
static inline u64 module_relocation__address(const struct module_relocation *relocation)
{
	return relocation->home->start.value + relocation->home_offset;
}

#endif
