/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_VALUE_CHECK_PENDING_INSTRUCTIONS_H
#define PERF_VALUE_CHECK_PENDING_INSTRUCTIONS_H

#include "util/code/instruction.h"
#include "util/dwarf/frame.h"
#include "util/place/place.h"

/*
 * A scheduler interleaves the instructions of statements. So at a line's first instruction, earlier
 * lines may not have finished. Their remaining instructions are "overdue":
 *
 *	mov %rbx,%rdi   line 2   <- the probe
 *	add $1,%esi     line 1   overdue
 *	call use        line 2   settled: here line 1 is complete
 */
struct schedule {
	struct instructions run;     /* from the probe to the next branch */
	struct instructions overdue; /* run after the probe, with no branch between */
	size_t before_call;	     /* how many of them also come before any call */
	int overdue_calls;	     /* of earlier lines, still to come */
	bool outlasts_call;	     /* the line has more code after the first of those */
	struct site settled; /* the line's next instruction after these; no section if none */
};

/* Finds nothing unless @place is a line or an inlined copy in optimized code. */
const struct schedule *read_schedule(const struct probe_place *place, struct frame *frame);

/* Whether a jump in the function of @place, at or after @from, leads into @first to @last. */
bool is_jumped_to(const struct probe_place *place, struct site from, struct site first,
		  struct site last);

#endif
