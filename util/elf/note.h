/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_ELF_NOTE_H
#define PERF_ELF_NOTE_H

#include "util/base/arena.h"

struct elf_note {
	u32 type;
	const char *owner;
	const u8 *data;
	size_t size;
};

/* Walks a run of ELF notes, from a file or from sysfs. */
struct note_reader {
	const u8 *next;
	size_t left;
	size_t alignment; /* 4 or 8 */
	bool is_big_endian;
};

bool note_reader__next(struct note_reader *reader, struct elf_note *note);

/* In hexadecimal; NULL if no build ID has that size. */
const char *format_build_id(struct arena *arena, const u8 *bytes, size_t size);

/* The GNU build ID in hexadecimal, or NULL. */
const char *note_reader__build_id(struct note_reader *reader, struct arena *arena);

#endif
