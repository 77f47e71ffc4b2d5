/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_VALUE_ROUTINE_ROUTINE_H
#define PERF_VALUE_ROUTINE_ROUTINE_H

#include "util/code/effect.h"
#include "util/code/flow.h"
#include "util/dwarf/location.h"
#include "util/source/text.h"

/* The code and the source around a frame, for where its debug info fails. Each is read on use. */
struct routine {
	struct target *target;

	/* Private to routine.c. */
	struct flow flow;
	struct source source;
	int *lines;
	bool has_tried_flow, has_tried_source;
};

/* Of the real function, with the node of the frame's address. NULL if it cannot be followed. */
const struct flow *routine__flow(const struct frame *frame, u32 *node);

/* The line of the frame's scope for each node of that flow: 0 for none, or OUTSIDE_SCOPE. */
const int *routine__lines(const struct frame *frame);
#define OUTSIDE_SCOPE (-1)

/* The source of the frame's scope, from its line @first on. Empty if it cannot be found. */
struct strings routine__text(const struct frame *frame, int *first);

/* The frame just before the instruction at @pc runs. It takes the debug info at its word. */
struct frame frame_before(const struct frame *frame, u64 pc);

/*
 * On arm64 and ppc64le the stack pointer rests between prologue and epilogue. Where the CFA is
 * given by a frame pointer, slots that count from the stack pointer get offsets from here up.
 */
#define FROM_STACK_POINTER (1LL << 40)

/* How far from the CFA @access lies in that frame. False if that is not known. */
bool access__frame_offset(const struct memory_access *access, struct frame *frame, s64 *offset);

/* The same for a piece that is in memory. */
bool piece__frame_offset(const struct piece *piece, struct frame *frame, s64 *offset);

/* The register that @chain starts from, as effects number it; or NO_REGISTER. */
static inline unsigned int register_of_chain(const struct arch *arch, struct expr_chain chain)
{
	return chain.kind == EXPR_REGISTER ? register_from_dwarf(arch, chain.number) : NO_REGISTER;
}

#endif
