/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_ELF_SLOT_H
#define PERF_ELF_SLOT_H

#include "util/elf/layout.h"

/* A pointer in a program's data, such as an entry of the GOT, as the loader would leave it. */
struct pointer_slot {
	const char *symbol;	 /* that the loader looks up; NULL if none */
	struct image_addr value; /* 0 if it is in another file */
};

bool read_pointer_slot(const struct elf_file *file, const struct layout *layout,
		       struct image_addr address, struct pointer_slot *slot);

#endif
