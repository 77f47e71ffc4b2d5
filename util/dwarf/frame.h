/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_DWARF_FRAME_H
#define PERF_DWARF_FRAME_H

#include "util/dwarf/debuginfo.h"
#include "util/expr/chain.h"

struct bit_range;
struct frame;
struct piece;
struct schedule;
struct target;

/* Ask the code and the source where the debug info fails. util/value/ provides them. */
struct frame_aids {
	bool (*trace_spill)(struct frame *frame, u64 bit_count, struct piece *piece);
	const struct expr *(*trace_entry_value)(const struct frame *frame, u64 dwarf_number);
	bool (*locate_at_home)(struct frame *frame, Dwarf_Die *variable, struct bit_range bits,
			       struct piece *piece);
	bool (*locate_copy)(struct frame *frame, Dwarf_Die *variable, struct bit_range bits,
			    struct piece *piece);
	enum absence (*check_piece)(struct frame *frame, Dwarf_Die *variable, struct bit_range bits,
				    const struct piece *piece);
	const struct expr *(*ask_callers)(struct frame *frame, Dwarf_Die *parameter);
};

/* The moment at which variables are read. */
struct frame {
	struct debuginfo *debuginfo;
	struct expr_pool *pool;
	const struct arch *arch;
	bool is_big_endian;

	struct image_addr pc;
	u64 view;	/* which of the statements that share @pc: see view.h */
	u64 spare_view; /* a later one that serves where @view has no location; or 0 */
	int line;	/* the one that the user named, or 0 */

	Dwarf_Die scope;       /* the function or inlined copy whose variables are meant */
	Dwarf_Die subprogram;  /* the real function around it */
	bool opens_scope;      /* no statement of @scope has run */
	bool at_entry;	       /* no instruction of @subprogram has run */
	bool keeps_convention; /* the compiler has not changed what @subprogram is passed */
	bool is_fixed;	       /* the probe cannot move past the prologue */
	bool is_optimized;
	bool has_markers;      /* see markers.h */
	bool is_recalled;      /* it is a call's entry, and the values are wanted at the return */
	bool keeps_parameters; /* the call leaves those that are in memory as they are */

	const struct expr *(*find_base)(struct frame *frame); /* frame__base() */
	const struct frame_aids *aids;			      /* may be NULL */
	struct target *target;				      /* for those */
	const struct schedule *schedule;
	struct {
		s64 offset; /* from the CFA */
		u64 size;
	} spill;	      /* the last slot that a list of locations has named */
	const char *asked;    /* the expression as it was typed, or NULL */
	bool takes_unchecked; /* values that they can neither confirm nor refute */
	bool has_unchecked;
};

static inline void frame__ask(struct frame *frame, const char *expression)
{
	frame->asked = expression;
	frame->spill.size = 0;
}

static inline enum absence frame__take_unchecked(struct frame *frame)
{
	frame->has_unchecked |= frame->takes_unchecked;
	return frame->takes_unchecked ? PRESENT : ABSENT_UNCHECKED;
}

/* What DW_OP_fbreg counts from; NULL if that is not known here. */
const struct expr *frame__base(struct frame *frame);

/* For this address, an @expr that means the stack pointer as it is once the frame is built. */
const struct expr *frame__from_settled_stack(struct frame *frame, const struct expr *expr);

/* @expr, with the register that holds the CFA at this address in the place of EXPR_CFA. */
const struct expr *frame__resolve_cfa(struct frame *frame, const struct expr *expr);

/* The reverse. False, leaving *@expr alone, unless it starts from that register. */
bool frame__relate_to_cfa(struct frame *frame, const struct expr **expr);

#endif
