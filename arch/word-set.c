// SPDX-License-Identifier: GPL-2.0
/*
 * The words form eight groups, with a bit for each. A vector shuffle looks up half of each of 32
 * bytes in a table of 16, and so says which groups allow that byte. Where a group allows four bytes
 * in a row, the words themselves are compared.
 */
#include "arch/word-set.h"

#include <stdlib.h>
#include <string.h>

#define GROUP_COUNT 8

static int compare_words(const void *a, const void *b)
{
	return COMPARE(*(const u32 *)a, *(const u32 *)b);
}

bool word_set__add(struct word_set *set, const void *four_bytes)
{
	if (set->count == MAX_WORDS)
		return false;
	memcpy(&set->words[set->count++], four_bytes, sizeof(u32));
	return true;
}

/* Words that are close in value share their high bytes, so a group of them allows little else. */
void word_set__finish(struct word_set *set)
{
	qsort(set->words, set->count, sizeof(u32), compare_words);
	for (size_t i = 0; i < set->count; i++) {
		u8 group = 1 << (i ? i * (GROUP_COUNT - 1) / (set->count - 1) : 0);
		const u8 *bytes = (const u8 *)&set->words[i];

		for (size_t at = 0; at < sizeof(u32); at++) {
			set->groups[at][0][bytes[at] & 15] |= group;
			set->groups[at][1][bytes[at] >> 4] |= group;
		}
	}
}

static bool word_set__has(const struct word_set *set, const u8 *bytes)
{
	u32 word;

	memcpy(&word, bytes, sizeof(word));
	return bsearch(&word, set->words, set->count, sizeof(word), compare_words);
}

#ifdef __x86_64__
#include <immintrin.h>

#define VECTOR_CODE __attribute__((target("avx2")))
/* The processor's own prefetching stops at the end of each page. */
#define FETCH_DISTANCE 2048

bool word_set__is_supported(void)
{
	return __builtin_cpu_supports("avx2");
}

static inline VECTOR_CODE __m256i look_up(const u8 *table, __m256i halves)
{
	return _mm256_shuffle_epi8(
		_mm256_broadcastsi128_si256(_mm_loadu_si128((const void *)table)),
		halves & _mm256_set1_epi8(15));
}

static inline VECTOR_CODE __m256i groups_allowing(const struct word_set *set, const u8 *start,
						  size_t at)
{
	__m256i bytes = _mm256_loadu_si256((const void *)(start + at));

	return look_up(set->groups[at][0], bytes) &
	       look_up(set->groups[at][1], _mm256_srli_epi16(bytes, 4));
}

/* Gives the first word, or else how far it has looked. */
static VECTOR_CODE const u8 *skip_quickly(const struct word_set *set, const u8 *at, const u8 *end)
{
	/* With a group for each word, two bytes rule out nearly everything. */
	const bool is_sparse = set->count <= GROUP_COUNT;

	for (; (size_t)(end - at) >= sizeof(__m256i) + sizeof(u32); at += sizeof(__m256i)) {
		__m256i groups = groups_allowing(set, at, 0) & groups_allowing(set, at, 1);
		u32 starts;

		__builtin_prefetch(at + FETCH_DISTANCE);
		if (is_sparse && _mm256_testz_si256(groups, groups))
			continue;
		groups &= groups_allowing(set, at, 2) & groups_allowing(set, at, 3);
		starts = ~_mm256_movemask_epi8(_mm256_cmpeq_epi8(groups, _mm256_setzero_si256()));
		for (; starts; starts &= starts - 1) {
			if (word_set__has(set, at + __builtin_ctz(starts)))
				return at + __builtin_ctz(starts);
		}
	}
	return at;
}
#else
bool word_set__is_supported(void)
{
	return false;
}

static const u8 *skip_quickly(const struct word_set *set __maybe_unused, const u8 *at,
			      const u8 *end __maybe_unused)
{
	return at;
}
#endif

const u8 *word_set__find(const struct word_set *set, const u8 *bytes, size_t size)
{
	const u8 *end = bytes + size;

	for (bytes = skip_quickly(set, bytes, end); (size_t)(end - bytes) >= sizeof(u32); bytes++) {
		if (word_set__has(set, bytes))
			return bytes;
	}
	return NULL;
}
