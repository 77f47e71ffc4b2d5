/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_PLACE_LINE_PATHS_H
#define PERF_PLACE_LINE_PATHS_H

#include "util/place/line/body.h"

/* Where the paths through a body fork and end. */

/* The ends of the straight run of code that holds @node. */
u32 first_of_block(const struct flow *flow, u32 node);
u32 last_of_block(const struct flow *flow, u32 node);

/* Whether the instruction at @from is of @copy, and gets to @to by jumping. */
bool is_jump_of(const struct flow *flow, const struct function_copy *copy, u32 from, u32 to);

/* Whether @node leaves the function. A kernel returns by a jump to a thunk. */
bool is_exit(const struct flow *flow, u32 node);

/* Whether @node is a call that never returns. */
bool is_dead_end(const struct flow *flow, u32 node);

/* A call or a store. The compiler moves arithmetic, loads and spills to where they suit it. */
bool stays_on_its_path(const struct body *body, const struct instruction *instruction);

#endif
