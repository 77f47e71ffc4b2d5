// SPDX-License-Identifier: GPL-2.0
#include "util/ui/line-print.h"

#include "util/ui/print.h"

void print_listing(const struct listing *listing)
{
	int base = listing->function_line;

	print_line(stdout, "<%s%s%s:%d>", listing->function ?: "", listing->function ? "@" : "",
		   listing->source.path, listing->first - base);
	for (int line = listing->first; line <= listing->last; line++) {
		const char *text = listing->source.lines.items[line - 1];

		if (listing__is_probeable(listing, line))
			print_tabbed(COLOR_NONE, "%7d  %-s", line - base, text);
		else
			print_tabbed(COLOR_BLUE, "         %-s", text);
	}
}
