/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_DWARF_DEBUGINFO_H
#define PERF_DWARF_DEBUGINFO_H

#include <dwarf.h>
#include <elfutils/libdw.h>

#include "util/base/context.h"
#include "util/elf/layout.h"

DEFINE_VEC(dies, Dwarf_Die);

/* The DWARF of one image. Every address in it is an image_addr of @layout. */
struct debuginfo {
	struct context *context;
	struct arena *arena;
	const struct layout *layout;
	struct elf_file *file;	      /* holds the DWARF */
	const struct elf_file *image; /* holds the code, and so .eh_frame; may be the same */
	struct elf_file *supplement;  /* holds what dwz has moved out of @file, or NULL */
	struct relocator *relocator; /* of a module, whose units are relocated as they are opened */

	/* Get DIEs from search.h, never from this. NULL, as are the files, where BTF stands in. */
	Dwarf *dwarf;

	Dwarf_CFI *eh_frame;	     /* opened on first use */
	struct dwarf_search *search; /* private to search.c */
	struct split_dwarf *split;   /* private to split.c */
	struct strmap externals;     /* private to elsewhere.c */
};

/* Read debug sections from the result's files, where they are plain, not from those given. */
struct error *debuginfo__open(struct context *context, const struct layout *layout,
			      const struct elf_file *image, struct elf_file *file,
			      struct elf_file *supplement, struct debuginfo **result);

/* A new libdw handle, which lasts as long as @arena. */
struct error *open_dwarf(struct arena *arena, const struct elf_file *file, Dwarf **dwarf);

/*
 * The unit in a .dwo or .dwp that @skeleton stands for. False, with a warning, if it is missing.
 * Never ask libdw for it: that would open whatever path the file names.
 */
bool debuginfo__split_unit(struct debuginfo *debuginfo, Dwarf_Die *skeleton, Dwarf_Die *result);

/* NULL unless @die is in one of the split units that have been found. */
const Dwarf_Die *debuginfo__skeleton_of(const struct debuginfo *debuginfo, const Dwarf_Die *die);

/* The unwind rules at @pc, for the caller to free(); NULL if there are none. */
Dwarf_Frame *debuginfo__frame_at(struct debuginfo *debuginfo, struct image_addr pc);

#endif
