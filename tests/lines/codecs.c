// SPDX-License-Identifier: GPL-2.0
/* Runs libjsmn-dev, libqoi-dev, libxxhash-dev, and the printf of libstb-dev. */
#include <stdio.h>
#include <string.h>

#define QOI_IMPLEMENTATION
#define QOI_NO_STDIO
#define STB_SPRINTF_IMPLEMENTATION
#define XXH_IMPLEMENTATION
#define XXH_NO_INLINE_HINTS 1
#define XXH_NO_XXH3
#define XXH_STATIC_LINKING_ONLY
#include <jsmn.h>
#include <qoi.h>
#include <stb/stb_sprintf.h>
#include <xxhash.h>

static const char *const documents[] = {
	"{\"a\": [1, 2.5, true, null], \"b\\n\\u00e9\": {\"c\": \"d\"}, \"e\": []}",
	"[[1, 2], [3, {\"x\": -4}]\n",
	"{\"bad\\q\": 1}",
	"[1, 2}",
	"\"open",
	"[1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17]",
};

static void print_numbers(int n)
{
	char text[400];

	stbsp_sprintf(text, "%d %5u %-6x| %#o %+lld %c %%", -n, n, n * 99, n, n * 123456789012LL,
		      65);
	puts(text);
	stbsp_sprintf(text, "%s %.3s %10s %'d %08.3f", "one", "three", NULL, n * 100003, n / 7.0);
	puts(text);
	stbsp_snprintf(text, 20 + n, "%e %g %g %a %$d %b", n * 1e30, n * 1e-7, n * 2.5, 0.3,
		       n << 12, n);
	puts(text);
	printf("%d\n",
	       stbsp_snprintf(NULL, 0, "%*d and %.*f, %hd %zu", n, n, n, 1e9 / 3, n, sizeof(n)));
}

int main(int argc, char **argv)
{
	static unsigned char pixels[400];
	XXH32_state_t *narrow = XXH32_createState();
	XXH64_state_t *wide = XXH64_createState();
	jsmntok_t tokens[16];
	jsmn_parser parser;

	for (int i = 0; i < 400; i++)
		pixels[i] = i % 90 < 30 ? 9 : i < 200 ? i / 4 + i % 4 : i * i % 23 * argc;
	for (int i = 0; i < 12; i++) {
		jsmn_init(&parser);
		printf("%d\n", jsmn_parse(&parser, documents[i / 2], strlen(documents[i / 2]),
					  i % 2 ? tokens : NULL, 16));
	}
	for (int channels = 3; channels <= 4; channels++) {
		qoi_desc picture = { 10, 10, channels };
		int size;
		void *packed = qoi_encode(pixels, &picture, &size);

		printf("%d\n", ((char *)qoi_decode(packed, size, &picture, 0))[size % 50]);
	}
	XXH32_reset(narrow, argc);
	XXH64_reset(wide, argc);
	for (int size = 0; size < 90; size += 7) {
		printf("%x %lx\n", XXH32(pixels + size, size, 1), XXH64(pixels + size, size, 2));
		XXH32_update(narrow, pixels, size);
		XXH64_update(wide, pixels, size);
		printf("%x %lx\n", XXH32_digest(narrow), XXH64_digest(wide));
	}
	for (int n = 0; n < 12; n += argc + 2)
		print_numbers(n);
	return 0;
}
