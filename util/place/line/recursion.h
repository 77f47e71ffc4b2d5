/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_PLACE_LINE_RECURSION_H
#define PERF_PLACE_LINE_RECURSION_H

#include "util/place/place.h"

/* Warns of each function that @starts open whose calls of itself have become a loop. */
void warn_of_looped_recursion(const struct probe_places *starts);

/* Whether the source of the function at @start is found, and has it call itself. */
bool is_written_recursively(const struct probe_place *start);

#endif
