// SPDX-License-Identifier: GPL-2.0
#include "util/base/shell.h"

#include "util/base/string.h"

/* Returns the end of the word. */
static const char *read_word(const char *line, struct strbuf *word)
{
	char quote = 0;

	if (starts_with(line, "~/") && getenv("HOME")) {
		strbuf__add(word, getenv("HOME"));
		line++;
	}
	for (; *line && (quote || !strchr(" \t\n", *line)); line++) {
		if (*line == '\\' && line[1] &&
		    (quote == '"' ? !!strchr("\"\\$`", line[1]) : !quote))
			strbuf__add_char(word, *++line);
		else if (*line == quote)
			quote = 0;
		else if (!quote && strchr("'\"", *line))
			quote = *line;
		else
			strbuf__add_char(word, *line);
	}
	return line;
}

void shell__split(struct arena *arena, const char *line, struct strings *words)
{
	do {
		STRBUF(word);

		line = read_word(line + strspn(line, " \t\n"), &word);
		vec__push(arena, words, arena__strdup(arena, strbuf__str(&word)));
	} while (*line);
}

static bool needs_quotes(const char *word)
{
	for (const char *c = word; *c; c++) {
		if (!is_identifier_char(*c) && !strchr("%+,-./:=@", *c))
			return true;
	}
	return !*word;
}

void shell__quote(struct strbuf *text, const char *word)
{
	if (!needs_quotes(word)) {
		strbuf__add(text, word);
		return;
	}
	strbuf__add_char(text, '\'');
	for (size_t length; *word; word += length ?: 1) {
		length = printable_length(word);
		if (*word == '\'')
			strbuf__add(text, "'\\''");
		else if (length)
			strbuf__add_bytes(text, word, length);
		else
			strbuf__addf(text, "'$'\\x%02x''", (u8)*word);
	}
	strbuf__add_char(text, '\'');
}
