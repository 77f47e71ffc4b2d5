/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_SOURCE_TOKENS_H
#define PERF_SOURCE_TOKENS_H

#include "util/source/text.h"

/* Source text as words, literals and punctuation, without its comments and directives. */

struct token {
	const char *text; /* not terminated */
	unsigned int length;
	int line;
	int column; /* in bytes, from 1 */
};

DEFINE_VEC(tokens, struct token);
DEFINE_VEC(line_numbers, int);

struct lexer {
	const struct source *source;
	const struct line_numbers
		*compiled; /* NULL, or an arm of an #if needs one of these lines */
	struct token token;
	int open_conditions; /* how many more #if than #endif have been passed */
	int later_arms;	     /* how many are open from the outermost #else or #elif on */
	bool in_comment;
};

/* Before the first token of line @first. */
struct lexer lexer__open(const struct source *source, int first,
			 const struct line_numbers *compiled);

/* Moves lexer->token on. False at the end of the file. */
bool lexer__next(struct lexer *lexer);

/*
 * The tokens from line @first to the end of the first block. An arm of an #if is left out unless
 * one of the @compiled lines is in it. False if there is no such block.
 */
bool read_function_tokens(struct arena *arena, const struct source *source, int first,
			  const struct line_numbers *compiled, struct tokens *tokens);

/* The tokens of the first #define after line *@number, from its '#' on. False if there is none. */
bool read_next_macro(struct arena *arena, const struct source *source, int *number,
		     struct tokens *tokens);

/* The last line of the function that starts at line @first and has code up to @last_code. */
int source__function_end(const struct source *source, int first, int last_code);

bool token__is(const struct token *token, const char *text);
bool token__equal(const struct token *a, const struct token *b);

bool tokens__contain(const struct tokens *tokens, const struct token *wanted);

/* Whether it follows "." or "->". Two tokens must lie before it. */
bool token__is_member(const struct token *word);

/* Whether a "(" behind it would call a function or a macro. */
bool token__may_be_callee(const struct token *token);

/* @globs ends with NULL. */
bool token__matches(const struct token *token, const char *const *globs);

#endif
