/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_REPLAY_KNOWLEDGE_H
#define PERF_REPLAY_KNOWLEDGE_H

#include "arch/operation.h"

/* What a replay knows of one word: some of its bits, and where it has come from. */

enum source_of_word {
	FROM_ANYWHERE, /* the ways that lead here disagree */
	FROM_CALLER,   /* @index is the register */
	FROM_CODE,     /* a constant, or what constants make */
	FROM_CALLEE,   /* @index is the step of the recording */
	FROM_UNSEEN_CALLEE,
	FROM_MEMORY,
	FROM_ARITHMETIC,
};

struct provenance {
	enum source_of_word source;
	u32 line; /* the instruction, by its index in the body */
	u32 index;
};

struct word {
	u64 bits, known; /* a bit that is not known is 0 */
	struct provenance from;

	/* Copies have one identity in their low @shared bytes, so a test of one tells of all. */
	u32 identity;
	u8 shared;
	u8 nonzero; /* if not 0, there is a 1 among that many low bytes */
};

static inline u64 low_bytes(unsigned int size)
{
	return size >= 8 ? ~0ULL : (1ULL << size * 8) - 1;
}

static inline struct word word__exact(u64 bits)
{
	return (struct word){ bits, ~0ULL };
}

static inline bool word__is_known(const struct word *word, unsigned int size)
{
	return !(~word->known & low_bytes(size));
}

/* The lower identities are those of the registers at the entry. */
static inline u32 identity_made_at(u32 line)
{
	return REPLAYED_REGISTERS + 1 + line;
}

/* Whether nothing has been worked out from it since it has come from its source. */
static inline bool word__is_as_made(const struct word *word)
{
	return word->identity == identity_made_at(word->from.line);
}

static inline bool provenance__equal(struct provenance a, struct provenance b)
{
	return a.source == b.source && a.line == b.line && a.index == b.index;
}

bool word__is_nonzero(const struct word *word, unsigned int size);

/* Whether its low @size bytes can be those of @bits. */
bool word__admits(const struct word *word, u64 bits, unsigned int size);

struct word word__extend(struct word word, unsigned int size, bool is_signed);

/* Only the bits of the result, of which the low @size bytes count. */
struct word word__combine(enum operation_kind kind, const struct word *left,
			  const struct word *right, unsigned int size);

/* 1, 0, or -1 if that is not known. */
int word__compare(enum machine_test test, const struct word *left, const struct word *right,
		  unsigned int size);

/* Adds what follows from @test having held between @word and the constant @other. */
void word__learn(struct word *word, enum machine_test test, u64 other, unsigned int size);

/* Adds the bits that are known of a wider @copy, as when an error pointer has become an int. */
void word__learn_from_copy(struct word *word, const struct word *copy);

/* Keeps what holds of both. True if @word has changed. */
bool word__join(struct word *word, const struct word *other);

#endif
