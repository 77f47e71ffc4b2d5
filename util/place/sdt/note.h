/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_PLACE_SDT_NOTE_H
#define PERF_PLACE_SDT_NOTE_H

#include "util/elf/layout.h"
#include "util/elf/note.h"

/* One site of a marker that <sys/sdt.h> left in a program. A marker may have several. */
struct sdt_note {
	const char *provider;
	const char *name;
	const char *arguments; /* in the assembler's syntax: see operand.h */
	struct image_addr address;
	struct image_addr semaphore; /* 0 if it has none */
	struct image_addr base;	     /* of .stapsdt.base, when the note was made */
};

DEFINE_VEC(sdt_notes, struct sdt_note);

/* Appends the well-formed markers that @reader gives. Their strings point into its bytes. */
void sdt_notes__parse(struct arena *arena, struct note_reader *reader, unsigned int pointer_size,
		      struct sdt_notes *notes);

/* Appends those of @file, with the addresses that it has now: prelink moves all but the notes. */
void sdt_notes__read(struct arena *arena, const struct elf_file *file, struct sdt_notes *notes);

#endif
