/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_SYNTAX_TERM_PARSER_H
#define PERF_SYNTAX_TERM_PARSER_H

#include "util/syntax/term.h"

/* The words of an expression, for term.c. A function that fails has set @expected. */

struct term_parser {
	struct arena *arena;
	const char *next;
	const char *expected; /* completes "It needs ... here" */
	bool is_filter;
	struct name_oracle oracle;
	unsigned int depth, count;
	unsigned int brackets; /* that are open; outside all, a blank may end an argument */
	bool has_guess;
};

/* What comes after any blanks. */
const char *term_parser__peek(const struct term_parser *parser);

/* These skip blanks, and take nothing unless they match. */
bool term_parser__take(struct term_parser *parser, const char *sign);
const char *term_parser__take_name(struct term_parser *parser);
const char *term_parser__take_member(struct term_parser *parser);
bool term_parser__take_type(struct term_parser *parser, struct type_name *type);

/* Moves to what is not @what, and gives NULL. */
struct term *term_parser__expect(struct term_parser *parser, const char *what);

/* These fill in @term from the very next bytes. */
bool term_parser__read_number(struct term_parser *parser, struct term *term);
bool term_parser__read_string(struct term_parser *parser, struct term *term);

bool starts_number(const char *text);

#endif
