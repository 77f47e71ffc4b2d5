// SPDX-License-Identifier: GPL-2.0
#include "util/trace/read-check.h"

#include "util/base/string.h"

/* No pointer is nearer to 0 than this, from either side. */
#define LEAST_ADDRESS 4096

#define USER_ADDRESS_BITS 56

static bool testifies(const struct event_field *field, const u8 *raw, size_t size)
{
	if (field->style == FIELD_STRING)
		return field__string(field, raw, size, 0);
	return field__number(field, raw, 0);
}

static bool is_address(const struct event_field *field, const u8 *raw, bool is_low)
{
	u64 number = field__number(field, raw, 0);

	return number >= LEAST_ADDRESS &&
	       number <= (~0ULL >> (64 - 8 * field->size)) - LEAST_ADDRESS &&
	       !(is_low && number >> USER_ADDRESS_BITS);
}

static bool holds(const struct read_check *check, const struct event_format *format, const u8 *raw,
		  size_t size)
{
	for (size_t i = 0; i < ARRAY_SIZE(check->witnesses); i++) {
		const struct event_field *field;

		if (check->witnesses[i] >= format->arguments.count)
			continue;
		field = &format->arguments.items[check->witnesses[i]];
		if (check->is_pointer && !i ? is_address(field, raw, check->is_low) :
					      testifies(field, raw, size))
			return true;
	}
	return false;
}

bool witnesses_deny(const struct definition_argument *argument, const struct event_format *format,
		    const u8 *raw, size_t size)
{
	for (const struct read_check *check = argument->checks; check; check = check->next) {
		if (!holds(check, format, raw, size))
			return true;
	}
	return false;
}

const char *whole_string(const struct event_field *field, const u8 *raw, size_t size,
			 unsigned int index)
{
	const char *string = field__string(field, raw, size, index);
	const struct event_field *last = field;

	if (field__may_be_cut(field, raw, index))
		return NULL;
	while (last->next_string)
		last = last->next_string;
	if (!string || !streq(last->name, LAST_STRING_ARGUMENT) ||
	    field__string(last, raw, size, 0))
		return string;
	return (const u8 *)string + strlen(string) + 1 <
			       raw + (field__number(last, raw, 0) & 0xffff) ?
		       string :
		       NULL;
}
