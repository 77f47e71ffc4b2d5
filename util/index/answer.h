/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_INDEX_ANSWER_H
#define PERF_INDEX_ANSWER_H

#include "util/index/index.h"
#include "util/index/numbers.h"

/* Where an index of everything would be too slow or too large, one question's answer is saved. */
struct index_question {
	const char *kind;		 /* part of the file's name */
	const struct elf_file *files[2]; /* as for an index */
	const void *key;		 /* all else that the answer depends on */
	size_t key_size;
};

/* NULL if none is saved. It lasts as long as @arena, and is aligned for any type. */
const void *answer__recall(struct arena *arena, const struct context *context,
			   const struct index_question *question, size_t *size);

void answer__keep(const struct context *context, const struct index_question *question,
		  const void *answer, size_t size);

/* For an answer that is a list of numbers. False if none is saved; else it appends them. */
bool answer__recall_numbers(struct arena *arena, const struct context *context,
			    const struct index_question *question, struct numbers *numbers);
void answer__keep_numbers(const struct context *context, const struct index_question *question,
			  const struct numbers *numbers);

#endif
