/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_STREAM_FRAMES_H
#define PERF_STREAM_FRAMES_H

#include "util/stream/symbolize.h"

/*
 * Walks a call chain from the innermost frame. Where there is debug info, a frame has its line, and
 * each inlined function at its address comes first as a frame of its own.
 */
struct frame_walk {
	struct symbolizer *symbolizer;
	const struct task *task;
	const u8 *next;
	size_t left;
	bool in_kernel;
	bool hides_inlined, needs_no_lines;

	/* Of the address in hand */
	bool is_return;
	struct stack_frame outer;
	const struct source_frame *pending;
};

bool frame_walk__next(struct frame_walk *walk, struct stack_frame *frame);

/* What such a frame is called. */
const char *inlined_frame_name(struct arena *arena, Dwarf_Die copy);

#endif
