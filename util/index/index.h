/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_INDEX_INDEX_H
#define PERF_INDEX_INDEX_H

#include "util/base/context.h"
#include "util/base/strbuf.h"
#include "util/elf/file.h"

/*
 * Bytes that are slow to compute from ELF files, kept on disk between runs.
 *
 * A file is mapped, so a query pays for what it touches. It is checked as a whole whenever it has
 * been changed or the machine has restarted, and a damaged one is computed again. A reader still
 * checks what it reads, as anyone can compute a checksum.
 */
struct index;

/* Raise it with any change to what is saved, answers included. */
#define INDEX_FORMAT 5

struct index_source {
	const char *kind;		 /* part of the file's name */
	const struct elf_file *files[2]; /* all that it depends on; the second may be NULL */
	void (*build)(void *object, struct strbuf *content);
	void *object;

	/* In place of files: letters, digits and '-' that differ whenever the content does. */
	const char *identity;

	/* @build may run on another thread, until the first read or the arena's release. */
	bool can_build_aside;
};

/* Loads it, or builds it and saves it unless empty. With a NULL @context the disk is not used. */
struct index *index__open(struct arena *arena, const struct context *context,
			  const struct index_source *source);

/* The same, but NULL if it would have to be built. */
struct index *index__open_saved(struct arena *arena, const struct context *context,
				const struct index_source *source);

/* Whether this run has built it. */
bool index__is_new(const struct index *index);

/* All of it, for a library to read. What is written there does not reach the disk. */
void *index__content(struct index *index, size_t *size);

/* Saves a content that has no builder. */
void index__keep(const struct context *context, const struct index_source *source, void *bytes,
		 size_t size);

/* NULL past the end. The bytes last as long as the arena, and offset 0 is aligned for any type. */
const void *index__read(struct index *index, u64 offset, u64 size);

/* Item @number of an array of @type that starts at @offset. */
#define index__item(index, type, offset, number) \
	((const type *)index__read(index, (offset) + (u64)(number) * sizeof(type), sizeof(type)))

#endif
