/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_TRACE_READ_CHECK_H
#define PERF_TRACE_READ_CHECK_H

#include "util/stream/format.h"
#include "util/syntax/definition.h"

/* What the witnesses (witness.h) in a record say of its values. */

/* It comes after all other strings. If it is missing, the one before took its room. */
#define LAST_STRING_ARGUMENT HIDDEN_ARGUMENT "end"

#define NO_WITNESS ((size_t)-1)

/*
 * One condition for a value to count as read. It holds if either witness is a string that was read,
 * or a number that is not zero.
 */
struct read_check {
	size_t witnesses[2];
	bool is_pointer;	       /* the first has to be an address */
	bool is_low;		       /* and one of user space */
	const struct read_check *next; /* has to hold too */
};

/* Whether the witnesses of @argument say that this record does not hold its value. */
bool witnesses_deny(const struct definition_argument *argument, const struct event_format *format,
		    const u8 *raw, size_t size);

/* As field__string(), and NULL too for a string that was cut short for lack of room. */
const char *whole_string(const struct event_field *field, const u8 *raw, size_t size,
			 unsigned int index);

#endif
