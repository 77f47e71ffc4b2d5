/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_SYNTAX_FUNCTION_NAME_H
#define PERF_SYNTAX_FUNCTION_NAME_H

#include "util/base/arena.h"
#include "util/base/name-pattern.h"
#include "util/base/strbuf.h"

/*
 * The names of C++, Rust and Go hold characters that the probe syntax has its own use for:
 *
 *	ns::Box::operator+(char const*, int) const	<Box as Shape>::area	main.(*T).Get
 *
 * They need no escape after "operator", between brackets, or in "::" and "@@".
 */

/* How many bytes at the start of @text are a name, up to white space or one of ";:+@%=". */
size_t function_name_length(const char *text);

/* The name in those bytes. Wildcards count only outside brackets. */
struct name_pattern function_name__pattern(struct arena *arena, const char *text, size_t length);

/* Adds @name so that it reads back as that name, with backslashes only where it must. */
void function_name__format(const char *name, struct strbuf *text);

/* The length of "(...)", "<...>", "[...]" or "{...}" at @text; 0 if none, or never closed. */
size_t bracket_length(const char *text);

/* The length of "operator+", "operator new[]" or "operator bool" at @at, inside @text; or 0. */
size_t operator_length(const char *text, const char *at);

/* A word for the sign at @text, such as "plus"; NULL if there is none. Sets its @length. */
const char *operator_word(const char *text, size_t *length);

/* The length of what may follow a parameter list, such as " const &". */
size_t qualifiers_length(const char *text);

#endif
