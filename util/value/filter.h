/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_VALUE_FILTER_H
#define PERF_VALUE_FILTER_H

#include "util/expr/expr.h"
#include "util/place/place.h"
#include "util/syntax/definition.h"
#include "util/syntax/term.h"

/* From --filter, which term__parse_filter() has read, to trees that are not 0 where it holds. */

/* A probe that is final. Its arguments can be tested by their names, as they are printed. */
struct filtered_probe {
	const struct probe_place *place;
	const struct definition *definition;
	bool at_return; /* the place is the entry of the call */
};

/* Either is NULL if there is nothing to test. Neither is lowered. */
struct filter_trees {
	const struct expr *at_hit; /* the same for each end of a call */
	const struct expr *at_end; /* has EXPR_AT_ENTRY around what it needs from the entry */
};

/*
 * @hit is a probe by itself, on a return too, or a call's entry. @end is NULL or one end of that
 * call, and serves "ret" and "duration". ENOENT means that the filter names something that the
 * probe does not have, and so does not apply to it. ENODATA means that a value cannot be
 * read there: the trees are then made, and no test of that value holds. EOPNOTSUPP means that only
 * tracefs can test it.
 */
struct error *express_filter(const struct term *filter, const struct filtered_probe *hit,
			     const struct filtered_probe *end, struct filter_trees *trees);

#endif
