/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_SYNTAX_TERM_H
#define PERF_SYNTAX_TERM_H

#include "util/base/error.h"

/* A C expression as the user wrote it, before any name in it is looked up. */

#define MAX_TERM_DEPTH 256
#define MAX_TERMS 2048
#define MAX_TERM_TEXT 8192
#define MAX_STARS 16

/* A, B and C are the operands. */
enum term_kind {
	TERM_NAME,	/* @name, such as count or ns::count */
	TERM_MACHINE,	/* @name, which starts with '$' or '%' */
	TERM_INTEGER,	/* @number */
	TERM_REAL,	/* @real */
	TERM_STRING,	/* @name, without its quotes */
	TERM_IP,	/* @number, from 127.0.0.1 in a filter */
	TERM_CPUS,	/* CPUS{@name} in a filter */
	TERM_DOT,	/* A.@name */
	TERM_ARROW,	/* A->@name */
	TERM_INDEX,	/* A[B] */
	TERM_COUNTED,	/* A@B */
	TERM_UNARY,	/* @sign A */
	TERM_BINARY,	/* A @sign B */
	TERM_CHOICE,	/* A ? B : C */
	TERM_CAST,	/* (@type)A */
	TERM_SIZEOF,	/* sizeof A, or without A sizeof(@type) */
	TERM_OFFSETOF,	/* offsetof(@type, B); B is a path that starts from a TERM_NAME */
	TERM_CONTAINER, /* container_of(A, @type, B) */
	TERM_THIS_CPU,	/* this_cpu_ptr(A) */
};

enum type_keyword {
	KEYWORD_NONE, /* a typedef, or a class of C++ */
	KEYWORD_STRUCT,
	KEYWORD_UNION,
	KEYWORD_ENUM,
	KEYWORD_BUILT_IN, /* the name is in its usual form: "unsigned long" */
};

struct type_name {
	enum type_keyword keyword;
	const char *name;
	unsigned int stars;
};

struct term {
	enum term_kind kind;
	const char *text; /* as typed */
	const char *name;
	const char *sign; /* of an operator: "<<" */
	const struct term *operands[3];
	struct type_name type;

	u64 number;
	double real;
	bool is_decimal, is_unsigned; /* how an integer is written */
	unsigned int longs;
	bool is_negative; /* in a filter, the sign belongs to the number */

	/* Somewhere in it, "(a) - b" has been taken for a cast: see term__parse_again(). */
	bool has_guess;
};

/* All of @text. Strings keep their backslashes, and '!' covers the comparison that follows it. */
struct error *term__parse_filter(struct arena *arena, const char *text, const struct term **result);

/*
 * As much of *@text as is one argument, and moves past that, or to the fault. "a - b" is one, and
 * "a -b" is two.
 */
struct error *term__parse_argument(struct arena *arena, const char **text,
				   const struct term **result);

struct name_oracle {
	bool (*is_type)(void *state, const char *name);
	void *state;
};

/* C cannot be parsed without knowing which names are types. Replaces *@term if it has a guess. */
struct error *term__parse_again(struct arena *arena, bool is_filter, struct name_oracle oracle,
				const struct term **term);

bool term__is_sign(const struct term *term, enum term_kind kind, const char *sign);

/* Whether it is A[B] or *A. @term may be NULL. */
bool term__is_element(const struct term *term);

/* Whether it holds a TERM_NAME or TERM_MACHINE that is @name or, with a final '*', starts so. */
bool term__uses(const struct term *term, const char *name);

/* Whether it is a variable or $retval, followed only through members and constant indexes. */
bool term__is_path(const struct term *term);

/* What a chain of members, elements and '*' starts from. */
const struct term *term__root(const struct term *term);

#endif
