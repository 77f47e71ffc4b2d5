/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_BASE_CAVEAT_H
#define PERF_BASE_CAVEAT_H

#include "util/base/string.h"
#include "util/base/vec.h"

/* How the hits of a point differ from "one for each call". It goes wherever their count goes. */
struct caveat {
	const char *function; /* NULL if it holds for all that the point matches */
	const char *text;
};

/* Those of one spec. */
struct caveats {
	VEC(struct caveat) list;
	bool is_strict; /* a count that is false, and not just narrower or wider, is refused */
	const char *miscount;  /* the first reason for that */
	bool is_silent;	       /* they are no warnings, except with -v */
	size_t inlined_copies; /* that were left out for having no return */
};

/* @caveats may be NULL, where no probes are being planned. */
static inline void caveats__add(struct caveats *caveats, struct arena *arena, const char *function,
				const char *text)
{
	if (caveats)
		vec__push(arena, &caveats->list, (struct caveat){ function, text });
}

/* Appends the texts that concern @function and are not in @texts yet. */
static inline void caveats__select(const struct caveats *caveats, struct arena *arena,
				   const char *function, struct strings *texts)
{
	for (size_t i = 0; caveats && i < caveats->list.count; i++) {
		const struct caveat *caveat = &caveats->list.items[i];

		if ((!caveat->function || streq_or_null(caveat->function, function)) &&
		    !strings__contains(texts, caveat->text))
			vec__push(arena, texts, caveat->text);
	}
}

#endif
