// SPDX-License-Identifier: GPL-2.0
/* Runs the matchers, splitters and hashes of libstb-dev's toolbox. */
#define STB_DEFINE
#include <stb/stb.h>

static char text[] = "one, two \"and a half\", (three, four), five five five five, six\nand so on";

static void match(void)
{
	static char *const names[] = { "probe.c", "probe-event.h", "Makefile", "a.b.c" };

	for (int i = 0; i < 4; i++) {
		printf("%d %d\n", stb_wildmatch("*.c;*-e*", names[i]),
		       stb_wildmatchi("make?ile", names[i]));
		printf("%u %u\n", stb_hash(names[i]), stb_hash_fast(names[i], 4 + i));
	}
}

static void split(void)
{
	int count, pairs[40];
	char path[64];

	stb_tokens_stripwhite(text, ",", &count);
	stb_tokens_quoted(text, " ", &count);
	stb_tokens_nested(text, ",", &count, "(", ")");
	printf("%d %d\n", count, stb_wordwrap(pairs, 20, 12, text));
	puts(stb_dupreplace(text, "five", "5"));
	for (int flags = 1; flags < 8; flags++)
		puts(stb_splitpath(path, "some/folder/file.txt", flags));
}

static void digest(void)
{
	unsigned char sum[20], packed[256], unpacked[sizeof(text)];
	unsigned int size;
	char shown[27];

	stb_sha1(sum, (unsigned char *)text, sizeof(text));
	stb_sha1_readable(shown, sum);
	stb_compress_hashsize(64);
	size = stb_compress(packed, (unsigned char *)text, sizeof(text));
	printf("%s %u %u\n", shown, stb_decompress(unpacked, packed, size),
	       stb_crc32(packed, size));
	for (unsigned int i = 90; i < 102; i++)
		printf("%d\n", stb_is_prime(i));
}

int main(void)
{
	match();
	split();
	digest();
	return 0;
}
