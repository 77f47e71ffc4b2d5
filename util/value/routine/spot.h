/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_VALUE_ROUTINE_SPOT_H
#define PERF_VALUE_ROUTINE_SPOT_H

#include "util/code/uses.h"
#include "util/dwarf/location.h"

/* Joins the debug info to the model of the code. */

/* Where the debug info has some bits of a variable, in terms of the holders that it reads. */
struct spot {
	enum {
		SPOT_NONE,
		SPOT_CONSTANT,
		SPOT_ENTRY,    /* what the register @number brought */
		SPOT_REGISTER, /* the register @number */
		SPOT_SLOT,
		SPOT_COMPUTED, /* also memory outside the frame */
	} kind;
	u64 number;    /* else a digest of the tree */
	u64 registers; /* all that it reads */
	bool has_slot;
	s64 slot; /* from the CFA */
};

struct spot spot_of_piece(struct frame *frame, const struct piece *piece);

/* Takes the debug info at its word. */
struct spot spot_in(struct frame frame, Dwarf_Die *variable, struct bit_range bits);

bool spot__equal(struct spot a, struct spot b);

static inline bool spot__is_holder(struct spot spot)
{
	return spot.kind == SPOT_REGISTER || spot.kind == SPOT_SLOT;
}

/* NO_HOLDER unless it is a register, or a slot that the code reads. */
static inline int spot__holder(struct spot spot, struct routine *routine)
{
	if (spot.kind == SPOT_SLOT)
		return routine__slot(routine, spot.slot);
	return spot.kind == SPOT_REGISTER ? (int)spot.number : NO_HOLDER;
}

/* Whether the instruction at @node may change what it reads. */
bool spot__is_written(struct spot spot, const struct routine *routine, u32 node);

/* A number that two spots share if they have the same value, given what the holders have. */
u64 spot__value(struct spot spot, struct routine *routine, const struct contents *contents);

/* Whether another variable has @value, also one of the function that the frame is inlined into. */
bool is_anothers(struct frame *frame, Dwarf_Die *variable, struct routine *routine,
		 const struct contents *contents, struct content value);

/* The model of the real function, with the node of the frame's address; or NULL. */
struct routine *frame__routine(struct frame *frame, u32 *node);

/* The frame just before the instruction at @pc runs, without its aids. */
struct frame frame_before(const struct frame *frame, u64 pc);

/* How far from the CFA @access lies in that frame. False if that is not known. */
bool access__frame_offset(const struct memory_access *access, struct frame *frame, s64 *offset);

/* The same for a piece that is in memory. */
bool piece__frame_offset(const struct piece *piece, struct frame *frame, s64 *offset);

/* Whether @access touches the @size bytes at the base of @chain plus its first offset. */
bool access__overlaps(const struct memory_access *access, const struct arch *arch,
		      struct expr_chain chain, u64 size);

/* A variable that has one stack slot throughout. */
struct stack_home {
	Dwarf_Die variable, scope;
	s64 offset;
	u64 size;
};

DEFINE_VEC(stack_homes, struct stack_home);

/* Appends those of the frame's real function. */
void find_stack_homes(struct arena *arena, const struct frame *frame, struct stack_homes *homes);

/* Whether one of them that is in scope at @pc has the byte at @offset. */
bool stack_homes__cover(const struct stack_homes *homes, u64 pc, s64 offset);

/* The register that @chain starts from, as effects number it; or NO_REGISTER. */
static inline unsigned int register_of_chain(const struct arch *arch, struct expr_chain chain)
{
	return chain.kind == EXPR_REGISTER ? register_from_dwarf(arch, chain.number) : NO_REGISTER;
}

#endif
