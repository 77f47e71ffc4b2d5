/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_SOURCE_WRITTEN_CALLS_H
#define PERF_SOURCE_WRITTEN_CALLS_H

#include "util/base/vec.h"

/* A statement, or the head of one, that calls some function. */
struct calling_statement {
	int first, last; /* lines */
	size_t calls;
	bool is_argument; /* of another call, or of a macro that may drop it */
};

DEFINE_VEC(calling_statements, struct calling_statement);

/*
 * Where the C or C++ function that starts at @line of @lines calls @name. Calls under #if do not
 * count, nor do "p->name()", "x.name()" and "Base::name()", which are other functions as a rule.
 */
struct calling_statements find_written_calls(struct arena *arena, const struct strings *lines,
					     int line, const char *name);

size_t count_written_calls(const struct strings *lines, int line, const char *name);

#endif
