/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_PLACE_LINE_ENTRY_H
#define PERF_PLACE_LINE_ENTRY_H

#include "util/place/line/body.h"
#include "util/place/place.h"

/* What control flow says about the start of a function or an inlined copy. */

/*
 * Moves @place to @row, or to the function's entry if @row lies before that, as on ppc64le. False
 * if @row is not in code.
 */
bool move_to_row(struct probe_place *place, const struct body_row *row);

/*
 * Appends @starts. An inlined copy whose DWARF names no entry, as with clang, is instead placed
 * wherever a call enters it.
 */
void add_true_entries(const struct probe_places *starts, struct probe_places *places);

/* Warns if a loop inside the function or inlined copy that @place starts leads back to it. */
void warn_if_looped_to(const struct probe_place *place);

/* Whether @place is the entry of a real function, and one call passes it several times. */
bool opens_with_loop(const struct probe_place *place);

#endif
