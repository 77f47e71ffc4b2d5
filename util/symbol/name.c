// SPDX-License-Identifier: GPL-2.0
#include "util/symbol/name.h"

#include "util/base/string.h"

static const struct {
	const char *word;
	enum symbol_piece piece;
	bool is_numbered; /* without a number it is a name, as in Go's "main.part" */
} suffixes[] = {
	{ "isra", PIECE_BODY, true },	     { "constprop", PIECE_BODY, true },
	{ "lto_priv", PIECE_BODY, true },    { "llvm", PIECE_BODY, true },
	{ "localalias", PIECE_BODY, false }, { "__uniq", PIECE_BODY, true },
	{ "specialized", PIECE_BODY, true }, { "part", PIECE_PART, true },
	{ "cold", PIECE_COLD, false },	     { "__part", PIECE_COLD, true },
};

/* Whether @text, which starts at a '.', is nothing but suffixes, each with or without a number. */
static bool parse_suffixes(const char *text, enum symbol_piece *piece)
{
	bool is_first = true;

	for (*piece = PIECE_BODY; *text == '.'; is_first = false) {
		size_t length = strcspn(++text, ".@");
		bool is_known = !is_first && length && strspn(text, "0123456789") == length;

		for (size_t i = 0; i < ARRAY_SIZE(suffixes) && !is_known; i++) {
			is_known = name_pattern__matches_n(literal_name(suffixes[i].word), text,
							   length) &&
				   (!suffixes[i].is_numbered || text[length] == '.');
			if (is_known && suffixes[i].piece > *piece)
				*piece = suffixes[i].piece;
		}
		if (!is_known)
			return false;
		text += length;
	}
	return true;
}

/* Other dots belong to the name, as in Go's "main.work". */
static size_t split_name(const char *name, enum symbol_piece *piece)
{
	size_t length = strcspn(name, ".@");

	while (name[length] == '.' && !(length && parse_suffixes(name + length, piece)))
		length += 1 + strcspn(name + length + 1, ".@");
	if (name[length] != '.')
		*piece = PIECE_BODY;
	return length;
}

enum symbol_piece symbol_name__piece(const char *name)
{
	enum symbol_piece piece;

	if (starts_with(name, "__pfx_") || starts_with(name, "__cfi_") ||
	    strstr(name, ".plt_call.") || strstr(name, ".plt_branch.") ||
	    strstr(name, ".long_branch.") || ends_with(name, "$plt") || ends_with(name, "$pltgot"))
		return PIECE_PADDING;
	split_name(name, &piece);
	return piece;
}

size_t symbol_name__base_length(const char *name)
{
	enum symbol_piece piece;

	return split_name(name, &piece);
}

bool symbol_name__matches(const char *name, struct name_pattern pattern)
{
	if (name_pattern__matches_n(pattern, name, symbol_name__base_length(name)))
		return true;
	return strpbrk(pattern.text, ".@") && name_pattern__matches(pattern, name);
}
