/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_LINE_PASS_H
#define PERF_LINE_PASS_H

#include "util/line/body.h"

/* Why the hits may differ from the passes through the line. */
enum miscount {
	MISCOUNT_REPEATS = 1,  /* a pass can meet a probe again, or a second one */
	MISCOUNT_SHARED = 2,   /* other paths join at the probed instruction */
	MISCOUNT_UNROLLED = 4, /* one instruction may stand for several passes */
	MISCOUNT_FOLDED = 8,   /* some copies of the function have no trace of the line */
};

struct line_sites {
	VEC(const struct body_row *) rows;
	unsigned int miscounts;
	bool is_in_loop; /* of the machine code */
};

/* Chooses the rows of @line in @copy that give one hit for each pass. @flow is @body's. */
void choose_line_sites(struct body *body, const struct flow *flow, struct function_copy *copy,
		       struct source_line line, struct line_sites *sites);

#endif
