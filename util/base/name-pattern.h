/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_BASE_NAME_PATTERN_H
#define PERF_BASE_NAME_PATTERN_H

#include <string.h>

#include "util/base/glob.h"

/* The name of a function as the user gave it. */
struct name_pattern {
	const char *text; /* has no escapes left, unless it is a glob */
	bool is_glob;
};

static inline struct name_pattern literal_name(const char *name)
{
	return (struct name_pattern){ name, false };
}

static inline bool name_pattern__matches_n(struct name_pattern pattern, const char *name,
					   size_t length)
{
	if (pattern.is_glob)
		return glob_matches_n(pattern.text, name, length);
	return !strncmp(pattern.text, name, length) && !pattern.text[length];
}

static inline bool name_pattern__matches(struct name_pattern pattern, const char *name)
{
	return pattern.is_glob ? glob_matches(pattern.text, name) : !strcmp(pattern.text, name);
}

#endif
