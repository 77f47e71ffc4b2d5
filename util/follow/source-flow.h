/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_FOLLOW_SOURCE_FLOW_H
#define PERF_FOLLOW_SOURCE_FLOW_H

#include <string.h>

#include "util/source/statements.h"

/* Questions about a function's source. A statement goes by the line at which it starts. */

/* Whether the statement at line @number can go more than one way. */
bool is_condition(const struct statements *statements, int number);

/* Whether some way leads @from one statement @to another and not over @barred. */
bool leads_around(const struct statements *statements, int from, int to, int barred);

static inline bool is_same_token(const struct token *a, const struct token *b)
{
	return a->length == b->length && !memcmp(a->text, b->text, a->length);
}

#endif
