/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_PLACE_LINE_LOOP_TEST_H
#define PERF_PLACE_LINE_LOOP_TEST_H

#include "util/place/line/body.h"

/* Whether @marker, at @node, has come out of a loop with a copy of its test, and is no pass. */
bool is_copied_with_loop_test(struct body *body, const struct flow_node *node,
			      struct body_row *marker);

#endif
