/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_BPF_TALLY_H
#define PERF_BPF_TALLY_H

#include "util/base/compiler.h"

/*
 * Counting in the kernel. A handler reads its record as usual, and then counts the hit under a
 * digest of that: 64 bits, from a random seed. So a key may have any length. Only the first hit of
 * a tally sends the record, from which perf learns what the digest means.
 *
 * The two measures are left out of the digest, but for their states and the first two decimal
 * digits of the one to spread. In the record that is sent, their words hold the digest and that of
 * the call's entry, or 0.
 *
 * Each table of --interval is an era, and has extremes of its own. Odd and even eras have different
 * digests, so perf reads those of one while the kernel counts in the next.
 */

#define MAX_TALLIES 131072

struct tally_counts {
	u64 count;
	u64 sum;
	s64 upper_sum; /* of the numbers' upper halves, which shows whether @sum has overflowed */

	/* Of the number to spread. The extremes are ranks, and 0 is the start for both. */
	u64 total;
	u64 inverted_least;
	u64 most;
	u64 era; /* in which the extremes were last started anew */

	u64 is_announced; /* its record has been sent */
};

/* XOR this turns a number into one that sorts as unsigned, and back. */
static inline u64 rank_bias(bool is_signed)
{
	return is_signed ? 1ULL << 63 : 0;
}

#endif
