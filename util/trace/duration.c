// SPDX-License-Identifier: GPL-2.0
#include "util/trace/duration.h"

#include <errno.h>
#include <stdlib.h>

#include "util/base/string.h"

void format_duration(u64 nanoseconds, struct strbuf *text)
{
	static const char *const units[] = { "us", "ms", "s" };
	u64 tenth = 100, tenths;
	size_t unit = 0;

	if (nanoseconds < 1000) {
		strbuf__addf(text, "%lluns", nanoseconds);
		return;
	}
	while ((tenths = (nanoseconds + tenth / 2) / tenth) >= 10000 &&
	       unit + 1 < ARRAY_SIZE(units)) {
		tenth *= 1000;
		unit++;
	}
	strbuf__addf(text, "%llu.%llu%s", tenths / 10, tenths % 10, units[unit]);
}

struct error *parse_duration(const char *text, u64 *nanoseconds)
{
	static const struct {
		const char *name;
		double size;
	} units[] = { { "", 1e9 }, { "ms", 1e6 }, { "s", 1e9 }, { "m", 60e9 }, { "h", 3600e9 } };
	char *end;
	double number = strtod(text, &end);

	for (size_t i = 0; i < ARRAY_SIZE(units); i++) {
		double size = number * units[i].size;

		if (streq(end, units[i].name) && size >= 1 && size < 1e18) {
			*nanoseconds = (u64)size;
			return NULL;
		}
	}
	return error__new(EINVAL, "  Error: '%s' is not a duration, such as 5, 0.5, 200ms or 2m.",
			  text);
}
