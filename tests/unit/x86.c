// SPDX-License-Identifier: GPL-2.0
#include <kselftest_harness.h>

#include "arch/decoder.h"

/* What the assembler makes of instructions that disassemblers have got wrong. */
static const struct {
	const char *text, *bytes;
	unsigned int length;
	bool moves_vector;
} cases[] = {
	{ "ud1 %esp,%ecx", "\x0f\xb9\xcc", 3 },
	{ "kmovd %k0,%eax", "\xc5\xfb\x93\xc0", 4 },
	{ "vaddps {rn-sae},%zmm1,%zmm2,%zmm3", "\x62\xf1\x6c\x18\x58\xd9", 6 },
	{ "serialize", "\x0f\x01\xe8", 3 },
	{ "comisd (%rdi),%xmm0", "\x66\x0f\x2f\x07", 4 },
	{ "movups %xmm0,(%rdi)", "\x0f\x11\x07", 3, true },
};

TEST(lengths_and_vector_moves_are_the_assemblers)
{
	void *library = NULL;
	ARENA(arena);

	ASSERT_FALSE(error__ignore(x86_64_decoder.open(&arena, false, &library)));
	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		struct decoded found = {};
		u8 bytes[16] = {};

		memcpy(bytes, cases[i].bytes, cases[i].length);
		x86_64_decoder.decode(library, (struct machine_code){ bytes, sizeof(bytes) },
				      &found);
		EXPECT_EQ(cases[i].length, found.length) TH_LOG("%s", cases[i].text);
		EXPECT_EQ(cases[i].moves_vector, found.moves_vector) TH_LOG("%s", cases[i].text);
	}
}

TEST_HARNESS_MAIN
