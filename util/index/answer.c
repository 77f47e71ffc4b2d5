// SPDX-License-Identifier: GPL-2.0
/* The key follows the answer, since the file's name has only a hash of it. */
#include "util/index/answer.h"

#include <string.h>

static struct index_source source_of(struct arena *arena, const struct index_question *question)
{
	return (struct index_source){ arena__printf(arena, "%s-%08x", question->kind,
						    hash_bytes(question->key, question->key_size)),
				      { question->files[0], question->files[1] } };
}

const void *answer__recall(struct arena *arena, const struct context *context,
			   const struct index_question *question, size_t *size)
{
	const struct index_source source = source_of(arena, question);
	struct index *index = index__open_saved(arena, context, &source);
	const u8 *content = index ? index__content(index, size) : NULL;
	u64 trailer = question->key_size + sizeof(u64), key_size;

	if (!content || *size < trailer)
		return NULL;
	*size -= trailer;
	memcpy(&key_size, content + *size + question->key_size, sizeof(key_size));
	if (key_size != question->key_size || memcmp(content + *size, question->key, key_size) != 0)
		return NULL;
	return content;
}

void answer__keep(const struct context *context, const struct index_question *question,
		  const void *answer, size_t size)
{
	ARENA(scratch);
	const struct index_source source = source_of(&scratch, question);
	u64 key_size = question->key_size;
	STRBUF(content);

	strbuf__add_bytes(&content, answer, size);
	strbuf__add_bytes(&content, question->key, key_size);
	strbuf__add_bytes(&content, &key_size, sizeof(key_size));
	index__keep(context, &source, content.text, content.length);
}

bool answer__recall_numbers(struct arena *arena, const struct context *context,
			    const struct index_question *question, struct numbers *numbers)
{
	size_t size;
	const u32 *saved = answer__recall(arena, context, question, &size);

	for (size_t i = 0; saved && i < size / sizeof(*saved); i++)
		vec__push(arena, numbers, saved[i]);
	return saved;
}

void answer__keep_numbers(const struct context *context, const struct index_question *question,
			  const struct numbers *numbers)
{
	answer__keep(context, question, numbers->items, numbers->count * sizeof(*numbers->items));
}
