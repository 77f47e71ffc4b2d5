// SPDX-License-Identifier: GPL-2.0
#include "util/base/pasted.h"

#include "util/base/strbuf.h"
#include "util/base/string.h"

struct pasted {
	u32 code;
	size_t length;
	const char *kind; /* NULL for any other character */
};

static const char space[] = "a no-break or typographic space";
static const char invisible[] = "an invisible character";
static const char quote[] = "a typographic quote";
static const char dash[] = "a typographic dash";
static const char sign[] = "a typographic sign";

static const struct {
	u32 first, last;
	const char *kind;
} ranges[] = {
	{ 0x00a0, 0x00a0, space },     { 0x00ad, 0x00ad, invisible },
	{ 0x00b4, 0x00b4, quote },     { 0x1680, 0x1680, space },
	{ 0x2000, 0x200a, space },     { 0x200b, 0x200f, invisible },
	{ 0x2010, 0x2015, dash },      { 0x2018, 0x201f, quote },
	{ 0x2026, 0x2026, sign },      { 0x2028, 0x2029, space },
	{ 0x202a, 0x202e, invisible }, { 0x202f, 0x202f, space },
	{ 0x2032, 0x2033, quote },     { 0x205f, 0x205f, space },
	{ 0x2060, 0x2069, invisible }, { 0x2192, 0x2192, sign },
	{ 0x2212, 0x2212, dash },      { 0x2217, 0x2217, sign },
	{ 0x3000, 0x3000, space },     { 0xfb00, 0xfb06, "a ligature" },
	{ 0xfeff, 0xfeff, invisible }, { 0xff01, 0xff5e, "a full-width character" },
};

static struct pasted read_character(const char *text)
{
	struct pasted found = { .length = printable_length(text) ?: 1 };

	if (found.length == 1)
		return found;
	found.code = *text & (0x7f >> found.length);
	for (size_t i = 1; i < found.length; i++)
		found.code = found.code << 6 | (text[i] & 0x3f);
	for (size_t i = 0; i < ARRAY_SIZE(ranges); i++) {
		if (ranges[i].first <= found.code && found.code <= ranges[i].last)
			found.kind = ranges[i].kind;
	}
	return found;
}

size_t pasted_blank_length(const char *text)
{
	struct pasted found = read_character(text);

	return found.kind == space || found.kind == invisible ? found.length : 0;
}

char *with_plain_blanks(struct arena *arena, const char *text)
{
	STRBUF(plain);

	while (*text) {
		const char *closing = strchr("\"'", *text) ? strchr(text + 1, *text) : NULL;
		struct pasted found = read_character(text);

		if (closing)
			found.length = closing + 1 - text;
		else if (*text == '\\' && text[1] && text[1] != '"')
			found.length += read_character(text + 1).length;
		if (found.kind == space)
			strbuf__add_char(&plain, ' ');
		else if (found.kind != invisible)
			strbuf__add_bytes(&plain, text, found.length);
		text += found.length;
	}
	return arena__strdup(arena, strbuf__str(&plain));
}

const char *describe_pasted(struct arena *arena, const char *text)
{
	for (const char *c = text; *c; c += read_character(c).length) {
		struct pasted found = read_character(c);

		if (found.kind)
			return arena__printf(
				arena, "'%s' has %s, U+%04X. If it was pasted, type it again.",
				text, found.kind, found.code);
	}
	return NULL;
}
