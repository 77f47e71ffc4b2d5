// SPDX-License-Identifier: GPL-2.0
#include "util/base/pasted.h"

#include "util/base/strbuf.h"
#include "util/base/string.h"

enum pasted_kind {
	ORDINARY,
	SPACE,
	INVISIBLE,
	QUOTE,
	DASH,
	SIGN,
	LIGATURE,
	FULL_WIDTH
};

struct pasted {
	u32 code;
	size_t length;
	enum pasted_kind kind;
};

static const char *const words_for[] = {
	[SPACE] = "a no-break or typographic space",
	[INVISIBLE] = "an invisible character",
	[QUOTE] = "a typographic quote",
	[DASH] = "a typographic dash",
	[SIGN] = "a typographic sign",
	[LIGATURE] = "a ligature",
	[FULL_WIDTH] = "a full-width character",
};

static const struct {
	u32 first, last;
	enum pasted_kind kind;
} ranges[] = {
	{ 0x00a0, 0x00a0, SPACE },     { 0x00ad, 0x00ad, INVISIBLE },
	{ 0x00b4, 0x00b4, QUOTE },     { 0x1680, 0x1680, SPACE },
	{ 0x2000, 0x200a, SPACE },     { 0x200b, 0x200f, INVISIBLE },
	{ 0x2010, 0x2015, DASH },      { 0x2018, 0x201f, QUOTE },
	{ 0x2026, 0x2026, SIGN },      { 0x2028, 0x2029, SPACE },
	{ 0x202a, 0x202e, INVISIBLE }, { 0x202f, 0x202f, SPACE },
	{ 0x2032, 0x2033, QUOTE },     { 0x205f, 0x205f, SPACE },
	{ 0x2060, 0x2069, INVISIBLE }, { 0x2192, 0x2192, SIGN },
	{ 0x2212, 0x2212, DASH },      { 0x2217, 0x2217, SIGN },
	{ 0x3000, 0x3000, SPACE },     { 0xfb00, 0xfb06, LIGATURE },
	{ 0xfeff, 0xfeff, INVISIBLE }, { 0xff01, 0xff5e, FULL_WIDTH },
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

	return found.kind == SPACE || found.kind == INVISIBLE ? found.length : 0;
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
		if (found.kind == SPACE)
			strbuf__add_char(&plain, ' ');
		else if (found.kind != INVISIBLE)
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
				text, words_for[found.kind], found.code);
	}
	return NULL;
}
