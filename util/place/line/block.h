/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_PLACE_LINE_BLOCK_H
#define PERF_PLACE_LINE_BLOCK_H

#include "util/place/line/walk.h"

/* Both need gcc's markers, and no source. */

/* The miscount, if the line does not keep step with the statements before it in its block. */
unsigned int line_walk__compare_with_siblings(const struct line_walk *walk);

/* Whether the line is hit whichever way the test around it goes. */
bool line_walk__ignores_its_condition(const struct line_walk *walk);

#endif
