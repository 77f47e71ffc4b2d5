// SPDX-License-Identifier: GPL-2.0
#include "util/value/routine/usage.h"

#include "util/base/string.h"
#include "util/value/routine/routine.h"

/* The next whole word @name in @line, from @from on. */
static const char *find_word(const char *line, const char *from, const char *name)
{
	for (; *name && (from = strstr(from, name)); from++) {
		if ((from == line || !is_identifier_char(from[-1])) &&
		    !is_identifier_char(from[strlen(name)]))
			return from;
	}
	return NULL;
}

/* Where the text before @at ends, without its blanks. */
static const char *skip_back(const char *line, const char *at)
{
	while (at > line && (at[-1] == ' ' || at[-1] == '\t'))
		at--;
	return at;
}

static bool follows(const char *line, const char *at, const char *text)
{
	size_t length = strlen(text);

	return (size_t)(at - line) >= length && !memcmp(at - length, text, length);
}

/* Whether @at comes after a type or a value, rather than after an operator or a keyword. */
static bool follows_operand(const char *line, const char *at)
{
	at = skip_back(line, at);
	return at > line && is_identifier_char(at[-1]) && !follows(line, at, "else") &&
	       !follows(line, at, "return");
}

static bool is_assigning_operator(const char *text)
{
	if (starts_with(text, "++") || starts_with(text, "--") || starts_with(text, "<<=") ||
	    starts_with(text, ">>="))
		return true;
	text += *text && strchr("+-*/%&|^", *text);
	return *text == '=' && text[1] != '=';
}

static bool read_assignment(struct arena *arena, const char *line, const char *word,
			    const char *rest, struct assignment *assignment)
{
	const char *before = skip_back(line, word);
	bool is_stepped = follows(line, before, "++") || follows(line, before, "--");
	size_t length = 0;

	if (follows_operand(line, word) || follows(line, before, "*") ||
	    follows(line, before, ".") || follows(line, before, "->"))
		return false;
	while (*rest == '.' && is_identifier_char(rest[1 + length]))
		length++;
	assignment->member = length ? arena__strndup(arena, rest + 1, length) : NULL;
	assignment->is_of_part = *rest == '.' || *rest == '[';
	assignment->opens_line = skip_back(line, before - (is_stepped ? 2 : 0)) == line;
	while (*rest && (is_identifier_char(*rest) || strchr(".[] \t", *rest)))
		rest++;
	return is_assigning_operator(rest) || (is_stepped && !starts_with(rest, "->"));
}

static size_t indentation(const char *line)
{
	size_t columns = 0;

	for (; *line == ' ' || *line == '\t'; line++)
		columns = *line == ' ' ? columns + 1 : columns / 8 * 8 + 8;
	return *line && *line != '#' ? columns : SIZE_MAX;
}

static bool stays_indented(const char *const *lines, int count)
{
	for (int i = 1; i <= count; i++) {
		if (indentation(lines[i]) < indentation(*lines))
			return false;
	}
	return count > 0;
}

void find_assignments(struct arena *arena, const struct frame *frame, const char *name,
		      struct assignments *assignments)
{
	struct assignment assignment;
	struct strings text = routine__text(frame, &assignment.line);

	vec_for_each(line, &text) {
		for (const char *word = *line; (word = find_word(*line, word, name)); word++) {
			if (!read_assignment(arena, *line, word, word + strlen(name), &assignment))
				continue;
			assignment.leads_to_probe =
				stays_indented(line, frame->line - assignment.line);
			vec__push(arena, assignments, assignment);
		}
		assignment.line++;
	}
}

bool is_address_taken(const struct frame *frame, const char *name)
{
	int first;
	struct strings text = routine__text(frame, &first);

	vec_for_each(line, &text) {
		for (const char *word = *line; (word = find_word(*line, word, name)); word++) {
			const char *rest = word + strlen(name);

			if (follows(*line, word, "&") && !follows(*line, word, "&&") &&
			    !follows_operand(*line, word - 1) && *rest != '[' &&
			    !starts_with(rest, "->"))
				return true;
		}
	}
	return false;
}

bool has_statement_ended(const struct frame *frame, int line)
{
	int number;
	struct strings text = routine__text(frame, &number);

	vec_for_each(words, &text) {
		if (number >= line && number < frame->line &&
		    follows(*words, skip_back(*words, strchr(*words, '\0')), ";"))
			return true;
		number++;
	}
	return false;
}
