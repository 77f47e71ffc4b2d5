// SPDX-License-Identifier: GPL-2.0
/*
 * Usage: replay FUZZER COUNT FILE...
 * Runs each file and COUNT mutations of it, the same ones every time. It needs no libFuzzer.
 */
#include <unistd.h>

#include "tests/fuzz/fuzz.h"
#include "util/base/file.h"
#include "util/base/string.h"

/* For an input that waits. run_fuzzer() has a tighter limit on one that computes. */
#define MAX_WAIT_SECONDS 60

/* Returns the new size. */
static size_t mutate(u8 *bytes, size_t size, unsigned short *state)
{
	static const u8 edges[] = { 0, 1, 0x7f, 0x80, 0xff, '\n', ' ', '\\' };

	for (long left = 1 + nrand48(state) % 4; left && size; left--) {
		size_t at = nrand48(state) % size;
		long kind = nrand48(state) % 16;

		if (!kind)
			size = at;
		else if (kind < 6)
			bytes[at] = edges[nrand48(state) % ARRAY_SIZE(edges)];
		else if (kind < 11)
			bytes[at] ^= 1 << nrand48(state) % 8;
		else
			bytes[at] = bytes[nrand48(state) % size];
	}
	return size;
}

int main(int argc, char **argv)
{
	fuzzer *fuzz;
	u64 count;

	REQUIRE(argc > 3 && parse_u64(argv[2], 10, &count));
	fuzz = fuzzer_named(argv[1]);
	for (int i = 3; i < argc; i++) {
		unsigned short state[3] = { 1, 2, 3 };
		size_t size;
		char *seed;
		u8 *copy;
		ARENA(arena);

		fprintf(stderr, "%s\n", argv[i]);
		REQUIRE(!file__read(&arena, argv[i], &seed, &size));
		copy = arena__alloc(&arena, size, 1);
		for (u64 run = 0; run <= count; run++) {
			memcpy(copy, seed, size);
			alarm(MAX_WAIT_SECONDS);
			run_fuzzer(fuzz, copy, run ? mutate(copy, size, state) : size);
		}
	}
	return 0;
}
