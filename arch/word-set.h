/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_ARCH_WORD_SET_H
#define PERF_ARCH_WORD_SET_H

#include "util/base/compiler.h"

/*
 * Searches bytes for any of some words of four bytes, at any alignment, about as fast as memory
 * can be read. Unlike the rest of this folder, it is about the processor that we run on.
 */

#define MAX_WORDS 128

/* All zeros is the empty one. */
struct word_set {
	u32 words[MAX_WORDS];
	size_t count;

	/* For each byte of a word, and each value of a half of it: the groups that have it. */
	u8 groups[4][2][16];
};

/* False if this processor lacks the instructions. No search may be made then. */
bool word_set__is_supported(void);

/* False if the set is full. */
bool word_set__add(struct word_set *set, const void *four_bytes);

/* Ends adding. */
void word_set__finish(struct word_set *set);

/* The first of the words in the @size bytes at @bytes, or NULL. */
const u8 *word_set__find(const struct word_set *set, const u8 *bytes, size_t size);

#endif
