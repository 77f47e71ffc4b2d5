/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_DWARF_DEBUGINFO_H
#define PERF_DWARF_DEBUGINFO_H

#include <dwarf.h>
#include <elfutils/libdw.h>

#include "util/elf/layout.h"

DEFINE_VEC(dies, Dwarf_Die);

/* The DWARF of one image. Every address in it is an image_addr of @layout. */
struct debuginfo {
	struct arena *arena;
	const struct layout *layout;
	struct elf_file *file;	      /* holds the DWARF */
	const struct elf_file *image; /* holds the code, and so .eh_frame; may be the same */
	Dwarf *dwarf;
	Dwarf_CFI *eh_frame;	     /* opened on first use */
	struct dwarf_search *search; /* private to search.c */
};

struct error *debuginfo__open(struct arena *arena, const struct layout *layout,
			      const struct elf_file *image, struct elf_file *file,
			      struct debuginfo **result);

/* The unwind rules at @pc, for the caller to free(); NULL if there are none. */
Dwarf_Frame *debuginfo__frame_at(struct debuginfo *debuginfo, struct image_addr pc);

#endif
