// SPDX-License-Identifier: GPL-2.0
#include "util/trace/distribution.h"

#include <string.h>

#include "util/bpf/tally.h"

static bool is_negative(const struct distribution *distribution, u64 number)
{
	return distribution->is_signed && (s64)number < 0;
}

static bool is_less(const struct distribution *distribution, u64 a, u64 b)
{
	return (a ^ rank_bias(distribution->is_signed)) < (b ^ rank_bias(distribution->is_signed));
}

/* @number with zeros for all but its first two digits. */
static u64 rounded(const struct distribution *distribution, u64 number)
{
	u64 magnitude = is_negative(distribution, number) ? -number : number, scale = 1;

	for (; magnitude >= 100; magnitude /= 10)
		scale *= 10;
	return is_negative(distribution, number) ? -magnitude * scale : magnitude * scale;
}

static void merge(const struct distribution *distribution, struct bucket *into, struct bucket other)
{
	if (!into->count || is_less(distribution, other.least, into->least))
		into->least = other.least;
	if (!into->count || is_less(distribution, into->most, other.most))
		into->most = other.most;
	into->count += other.count;
	into->total += other.total;
}

void distribution__add(struct distribution *distribution, struct arena *arena, struct bucket bucket)
{
	u64 key = rounded(distribution, bucket.least);
	size_t low = 0, high = distribution->buckets.count;
	struct bucket *buckets = distribution->buckets.items;

	merge(distribution, &distribution->all, bucket);
	while (low < high) {
		size_t middle = (low + high) / 2;
		u64 other = rounded(distribution, buckets[middle].least);

		if (other == key) {
			merge(distribution, &buckets[middle], bucket);
			return;
		}
		if (is_less(distribution, other, key))
			low = middle + 1;
		else
			high = middle;
	}
	vec__push(arena, &distribution->buckets, bucket);
	buckets = distribution->buckets.items;
	memmove(buckets + low + 1, buckets + low,
		(distribution->buckets.count - 1 - low) * sizeof(*buckets));
	buckets[low] = bucket;
}

void distribution__clear(struct distribution *distribution)
{
	distribution->all = (struct bucket){};
	distribution->buckets.count = 0;
}

u64 distribution__mean(const struct distribution *distribution)
{
	const struct bucket *all = &distribution->all;
	long double total = 0, mean;

	/* A total may have wrapped around, but not what lies above the least of its bucket. */
	vec_for_each(bucket, &distribution->buckets) {
		long double least = distribution->is_signed ? (long double)(s64)bucket->least :
							      (long double)bucket->least;

		total += least * bucket->count + (bucket->total - bucket->least * bucket->count);
	}
	mean = total / all->count;
	return mean < 0 ? (u64)(s64)mean : (u64)mean;
}

/* The least number that this share of them does not exceed, if a bucket's lie evenly in it. */
u64 distribution__percentile(const struct distribution *distribution, unsigned int percent)
{
	u64 rank = (distribution->all.count * percent + 99) / 100;
	const struct bucket *bucket = distribution->buckets.items;

	for (; rank > bucket->count; bucket++)
		rank -= bucket->count;
	if (rank == bucket->count)
		return bucket->most;
	return bucket->least + (u64)((double)(bucket->most - bucket->least) * (double)(rank - 1) /
				     (double)(bucket->count - 1));
}

static struct bar bar_of(const struct distribution *distribution, u64 number)
{
	u64 magnitude = is_negative(distribution, number) ? -number : number, scale = 1, first,
	    next;

	if (!magnitude)
		return (struct bar){};
	for (; magnitude >= 10; magnitude /= 10)
		scale *= 10;
	first = scale * (magnitude < 2 ? 1 : magnitude < 5 ? 2 : 5);
	if (__builtin_mul_overflow(scale, magnitude < 2 ? 2 : magnitude < 5 ? 5 : 10, &next))
		next = 0;
	if (distribution->is_signed && next > rank_bias(true))
		next = rank_bias(true) + is_negative(distribution, number);
	return is_negative(distribution, number) ? (struct bar){ 1 - next, -first } :
						   (struct bar){ first, next - 1 };
}

struct bars distribution__bars(const struct distribution *distribution, struct arena *arena)
{
	struct bars bars = {};
	struct bar *bar = NULL;

	vec_for_each(bucket, &distribution->buckets) {
		while (!bar || is_less(distribution, bar->last, bucket->least))
			bar = vec__push(arena, &bars,
					bar_of(distribution, bar ? bar->last + 1 : bucket->least));
		bar->count += bucket->count;
	}
	return bars;
}
