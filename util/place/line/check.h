/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_PLACE_LINE_CHECK_H
#define PERF_PLACE_LINE_CHECK_H

#include "util/place/line/listing.h"
#include "util/place/place.h"

/* Gathers the reasons why the hits of a line's places may differ from its passes. */
struct line_check {
	const struct listing *listing;
	struct source_line line;
	const struct probe_places *places;
	bool no_inlines;
	const char *function; /* if the places were asked for by its name, not by a line */
	unsigned int miscounts;
};

/*
 * Checks the places in @body against the source of @function, for each copy of that function. False
 * if the source is missing or not understood, or if @body is not optimized and needs no such check.
 */
bool line_check__body(struct line_check *check, struct body *body, const struct flow *flow,
		      const struct function_copy *function);

/*
 * The same for the bodies that have a copy of @function but no place; for an entry, for all.
 * Without the source, such a body is a doubt in itself. With it, so is a caller that has no copy.
 */
void line_check__other_bodies(struct line_check *check, struct function_copy *function);

/* For places at the entries of @function: what the code shows, with no source. */
void line_check__entries(struct line_check *check, struct function_copy *function);

/* Doubts the count if some inlined copy of @function has next to no code. */
void line_check__tiny_copies(struct line_check *check, const struct function_copy *function);

/* Warns at once if the function has been merged with an identical one. */
void line_check__shared_code(const struct line_check *check);

/* Warns of the most important reason, if there is one. */
void line_check__warn(const struct line_check *check);

/* For a reason that is not among the miscounts. */
void line_check__warn_that(const struct line_check *check, const char *reason);

#endif
