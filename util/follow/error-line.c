// SPDX-License-Identifier: GPL-2.0
#include "util/follow/error-line.h"

#include <limits.h>
#include <stdlib.h>

#include "util/display/number.h"
#include "util/dwarf/compiler.h"

/* The last name or number that the statement at line @start returns, or NULL. */
static const struct token *returned_word(const struct function_text *text, int start)
{
	const struct token *word = NULL;
	bool is_returned = false;

	vec_for_each(token, &text->tokens) {
		if (statements__start_of(&text->statements, token->line) != start)
			continue;
		if (is_returned && token__is(token, ";"))
			break;
		if (is_returned && is_identifier_char(*token->text))
			word = token;
		is_returned |= token__is(token, "return");
	}
	return word;
}

/* 0 and 1 have many names. */
static bool spells(const struct token *word, int error)
{
	const char *name = error > INT_MIN ? errno_name(abs(error)) : NULL;
	char *end;

	return (name && token__is(word, name)) ||
	       (labs(error) > 1 && strtol(word->text, &end, 0) == labs(error) &&
		end == word->text + word->length);
}

/* The word by which the function of @frame returns @error, or NULL. clang gives @made no line. */
static const struct token *find_word(const struct function_text *text,
				     const struct located_line *frame,
				     const struct located_line *made, int error)
{
	const struct statements *statements = &text->statements;

	if (made->row_line && made->spots.count == frame->spots.count && is_in_copy(made, frame) &&
	    statements__start_of(statements, made->row_line))
		return returned_word(text, statements__start_of(statements, made->row_line));
	vec_for_each(token, &text->tokens) {
		if (spells(token, error) &&
		    returned_word(text, statements__start_of(statements, token->line)) == token)
			return token;
	}
	return NULL;
}

/* Whether the function of @frame and those that it is inlined in have @word only once. */
static bool is_unique(struct followed_function *function, struct located_line frame,
		      const struct token *word)
{
	for (int count = 0;; frame = located_line__caller(&frame)) {
		const struct function_text *text = located_line__parse(&frame, function->image);

		vec_for_each(token, &text->tokens)
			count += token__equal(token, word);
		if (!text->tokens.count || frame.spots.count == 1)
			return text->tokens.count && count == 1;
	}
}

/* Whether the first condition from line @start on has a way that must end at line @end. */
static bool guards(const struct statements *statements, int start, int end)
{
	if (start == end)
		return true;
	vec_for_each(edge, &statements->edges) {
		if (edge->from != start)
			continue;
		if (!statements__forks(statements, start))
			return edge->to <= start || guards(statements, edge->to, end);
		if (!statements__forks(statements, end) &&
		    !statements__reaches(statements, edge->to, statements->exit, end))
			return true;
	}
	return false;
}

struct source_spot find_foreign_error(struct followed_function *function, const struct cause *cause,
				      u32 shown)
{
	const struct machine_setting *setting = cause->state->setting;
	struct located_line *own = locate_line(function, shown), frame = *own;
	const struct located_line *made = locate_line(function, cause->made_at);

	/* The compiler makes a zero for many ends. */
	if (!(setting->result & low_bytes(setting->result_size)) || !is_optimized(&own->subprogram))
		return (struct source_spot){};
	for (;; frame = located_line__caller(&frame)) {
		const struct function_text *text = located_line__parse(&frame, function->image);
		const struct statements *statements = &text->statements;
		int start = statements__start_of(statements, innermost(&frame)->line);
		const struct token *word =
			start ? find_word(text, &frame, made, (int)setting->result) : NULL;

		if (word && is_unique(function, *own, word) &&
		    !guards(statements, start, statements__start_of(statements, word->line)))
			return locate_in_function(function->image, &frame.place.scope, word->line);
		if (frame.spots.count == 1)
			return (struct source_spot){};
	}
}
