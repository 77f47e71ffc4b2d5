/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_SYNTAX_CONDITION_H
#define PERF_SYNTAX_CONDITION_H

#include "util/base/error.h"
#include "util/base/vec.h"

/* The filter of an event, as the kernel writes it: count > 4096 && !(comm ~ "kworker*") */

enum condition_kind {
	CONDITION_COMPARISON,
	CONDITION_NOT,
	CONDITION_ALL,
	CONDITION_ANY,
};

struct condition {
	enum condition_kind kind;
	VEC(const struct condition *) operands;

	/* Of a comparison. */
	const char *text;
	const char *field;
	const char *suffix;   /* ".function", or "" */
	const char *relation; /* "==", "!=", "<", "<=", ">", ">=", "&" or "~" */
	const char *value;    /* without its quotes */
	bool is_quoted;
};

struct error *condition__parse(struct arena *arena, const char *text,
			       const struct condition **result);

#endif
