/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_SYNTAX_SPEC_H
#define PERF_SYNTAX_SPEC_H

#include "util/base/error.h"
#include "util/base/name-pattern.h"
#include "util/base/strbuf.h"
#include "util/base/vec.h"
#include "util/syntax/term.h"

/* What the user types: [[GROUP:]EVENT=]POINT [[NAME=]ARGUMENT[:TYPE][@user] ...] */

/* %[GROUP:]NAME[@PROGRAM]: an SDT marker, or an event in the probe cache. Both names are globs. */
struct predefined_event {
	const char *group; /* NULL if not given */
	const char *name;  /* NULL if the point is not one */
	const char *program;
};

/* GROUP:NAME, which are globs. */
struct tracepoint_name {
	const char *group;
	const char *name; /* NULL if the point is not one */
};

struct probe_point {
	struct name_pattern function; /* its text is NULL for an address or a file */
	const char *file;
	const char *lazy_pattern;
	int line; /* from the function's first line, or in the file */
	u64 offset;
	u64 address;
	bool is_address;
	bool is_return;
	bool is_every_line; /* in the place of the pattern; it needs no source */
	struct predefined_event predefined;
	struct tracepoint_name tracepoint;
};

struct probe_argument {
	const char *name;	 /* NULL if not given */
	const char *expression;	 /* as typed */
	const struct term *term; /* NULL if the expression is in the kernel's own syntax */
	const char *variable;	 /* the first in it, or NULL */
	const char *label;	 /* the name that suits it; NULL leaves that to the kernel */
	const char *type;	 /* NULL if not given */
	bool in_user_memory;
	bool may_be_void; /* the $retval that --calls adds: it may be void, or all Go's results */
};

struct probe_spec {
	const char *text;
	const char *origin; /* "line 3 of FILE", or NULL */
	const char *group;  /* NULL if not given */
	const char *event;  /* NULL if not given */
	struct probe_point point;
	VEC(struct probe_argument) arguments;
	size_t late_count; /* the last so many are read when the call returns */
};

struct error *probe_spec__parse(struct arena *arena, const char *text, struct probe_spec *spec);

/* The same with what only --trace has: tracepoints, and arguments that are read at the return. */
struct error *probe_spec__parse_traced(struct arena *arena, const char *text,
				       struct probe_spec *spec);

/* Whether it is just a function, without a line, an offset or %return. */
bool probe_point__is_entry(const struct probe_point *point);

/* Whether it stands for whatever matches, and not for one function or one tracepoint. */
bool probe_point__is_wildcard(const struct probe_point *point);

/* An expression about a call, with each "ret" as an argument has it: $retval. */
const char *spell_result(struct arena *arena, const char *text);

struct error *probe_argument__parse(struct arena *arena, const char *text,
				    struct probe_argument *argument);

/* The same for the first of several. Moves *@text past it, or to the start of what is wrong. */
struct error *probe_argument__take(struct arena *arena, const char **text,
				   struct probe_argument *argument);

/* As perf's messages spell them, such as "func:3@file.c". */
void probe_point__format(const struct probe_point *point, struct strbuf *text);
void probe_argument__format(const struct probe_argument *argument, struct strbuf *text);

/* The length of the quoted text at @text, with its quotes; 0 if there is none or it never ends. */
size_t quoted_length(const char *text);

/* Adds two lines to @error: @text, and a caret under the @length bytes at @fault within it. */
struct error *point_at_fault(struct error *error, const char *text, const char *fault,
			     size_t length);

/* An error in the form that perf gives to bad syntax. */
#define semantic_error(...) error__prepend(error__new(EINVAL, __VA_ARGS__), "Semantic error :")

#endif
