/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_PLACE_LINE_LISTING_H
#define PERF_PLACE_LINE_LISTING_H

#include "util/place/line/body.h"
#include "util/source/trust.h"
#include "util/syntax/line-range.h"

/* The lines of one source function or file, and which of them can be probed. */
struct listing {
	struct target *target;
	const char *file;     /* as compiled */
	const char *function; /* NULL for a whole file */
	const char *subject;  /* what goes before ":N" to name one of its lines */
	int function_line;    /* where it is declared, which FUNC:N counts from; else 0 */
	VEC(int) probeable;   /* line numbers in the file, ascending */

	/* Set by listing__read_source(). */
	struct source source;
	int first; /* the lines of the file that were asked for */
	int last;

	struct sources *sources;   /* if set, places are checked against the source */
	VEC(struct body *) bodies; /* the real functions that have code of these lines */
};

DEFINE_VEC(listings, struct listing);

/*
 * Appends one listing for each definition of @function, in @file if that is not NULL; without a
 * function, one for each file that @file is the tail of. Finding none is no error.
 *
 * A @wanted_line of a file, if not 0, saves time: only it and its neighbours are sure to be in.
 */
struct error *find_listings(struct target *target, struct name_pattern function, const char *file,
			    int wanted_line, struct listings *listings);

/* Appends those @found in @target that have code in @range, with their source; or says why none. */
struct error *narrow_listings(struct target *target, const struct listings *found,
			      const struct line_range *range, struct listings *listings);

/* Reads the text and narrows the listing to @range, or to all of it if that is NULL. */
struct error *listing__read_source(struct listing *listing, const struct line_range *range);

/* Whether the text that has been read is that of the build. */
enum source_match listing__match_source(const struct listing *listing);

/* Fills in @listing's probeable lines from its bodies. */
void listing__find_lines(struct listing *listing);

bool listing__is_probeable(const struct listing *listing, int line);

/* Whether the lines of @copy are part of @listing. */
bool listing__covers(const struct listing *listing, const struct function_copy *copy);

/* Adds to @error which lines before and after @line can be probed. */
struct error *listing__suggest_lines(const struct listing *listing, int line, struct error *error);

/* Adds to @error that no source file is called @file, and the names that come close. */
struct error *suggest_source_files(struct target *target, const char *file, struct error *error);

#endif
