/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_REPLAY_BODY_H
#define PERF_REPLAY_BODY_H

#include "arch/operation.h"
#include "util/code/flow.h"
#include "util/code/region.h"
#include "util/replay/patches.h"

/* The code of one function as it runs: with its cold parts, and with what the kernel patches. */

#define NO_LINE UINT32_MAX

enum line_role {
	LINE_PLAIN,
	LINE_CALL,
	LINE_JUMP, /* with no @destination, a tail call or a switch */
	LINE_RETURN,
	LINE_STOP, /* a trap, or a call that never comes back */
};

struct body_line {
	struct instruction instruction;
	struct operation operation;
	enum line_role role;

	/* Indexes of lines, or NO_LINE. */
	u32 next, destination;
	u32 detour;	/* where it may go instead: by a static key, a CPU feature or a fault */
	bool may_fault; /* the detour is a fault's */
	const struct flow_indexes *cases; /* of a switch whose own table is known; else NULL */
	u32 only_way_in;		  /* NO_LINE if there are several, or none that is known */

	/* Of a call or a jump out of the function. */
	enum call_idiom idiom;
	const char *callee;	 /* NULL if it has no name */
	struct site callee_site; /* has no section unless it is in the same target */
	u64 changed;		 /* the registers that it may overwrite */

	bool is_probed; /* a pass is recorded; for whoever places the probes to set */
};

struct code_body {
	struct target *target;
	VEC(struct body_line) lines; /* in order of address */
	u32 entry;
	struct flow_indexes cases; /* where an indirect jump may land */
};

/* @patches are those of @target. */
struct error *code_body__read(struct code_body *body, struct target *target,
			      const struct patches *patches, struct site entry);

/* The line that holds the byte at @address, or NO_LINE. */
u32 code_body__line_at(const struct code_body *body, u64 address);

static inline u64 code_body__address(const struct code_body *body, u32 line)
{
	return site__address(body->lines.items[line].instruction.site).value;
}

static inline bool body_line__leaves(const struct body_line *line)
{
	return line->role == LINE_JUMP && line->destination == NO_LINE;
}

static inline bool is_stack_operand(const struct code_body *body,
				    const struct machine_operand *memory)
{
	const struct arch *arch = body->target->arch;

	return memory->base == arch->stack_pointer || memory->base == arch->frame_pointer;
}

/* Whether @line calls, or stores outside the stack. */
bool body_line__has_effect(const struct code_body *body, u32 line);

/* The last line before @test that sets the flags. */
u32 code_body__comparison_for(const struct code_body *body, u32 test);

/* Whether each way to @line has just run @earlier, with no join since. */
bool code_body__leads_straight(const struct code_body *body, u32 earlier, u32 line);

/* Whether it can go more than one way. */
static inline bool body_line__forks(const struct body_line *line)
{
	return line->operation.test || line->detour != NO_LINE ||
	       (line->role == LINE_JUMP && line->instruction.is_indirect);
}

/* A tail call counts. */
static inline bool body_line__calls(const struct body_line *line)
{
	return line->role == LINE_CALL || body_line__leaves(line);
}

/* The first line from @at on that @is_wanted, unless a fork comes before; else NO_LINE. */
u32 code_body__run_to(const struct code_body *body, u32 at,
		      bool (*is_wanted)(const struct body_line *));

/* Whether some way leads @from one line @to another and not over @barred, which may be NO_LINE. */
bool code_body__reaches(const struct code_body *body, u32 from, u32 to, u32 barred);

#endif
