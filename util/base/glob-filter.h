/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_BASE_GLOB_FILTER_H
#define PERF_BASE_GLOB_FILTER_H

#include <string.h>

#include "util/base/compiler.h"

/* Turns most texts away faster than glob_matches() does, by a run of plain characters. */
struct glob_filter {
	const char *plain;
	size_t length;
	bool is_prefix;
};

static inline struct glob_filter glob_filter(const char *glob)
{
	const char *plain = glob + strspn(glob, "*?");

	return (struct glob_filter){ plain, strcspn(plain, "*?[\\"), plain == glob };
}

/* False only if neither @text nor any start of it can match. */
static inline bool glob_filter__admits(const struct glob_filter *filter, const char *text)
{
	if (!filter->length)
		return true;
	if (filter->is_prefix)
		return *text == *filter->plain && !strncmp(text, filter->plain, filter->length);
	for (; (text = strchr(text, *filter->plain)); text++) {
		if (!strncmp(text, filter->plain, filter->length))
			return true;
	}
	return false;
}

#endif
