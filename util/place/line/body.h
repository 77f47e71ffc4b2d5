/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_PLACE_LINE_BODY_H
#define PERF_PLACE_LINE_BODY_H

#include "util/code/function-flow.h"
#include "util/dwarf/line.h"
#include "util/place/line/bare.h"

/*
 * A "body" is one function as it lies in the file, with the copies of other functions that are
 * inlined in it, and its rows of the line table.
 *
 *	address  view  line    is_statement
 *	0x1130   0     a.c:10  yes           a marker: a statement begins here
 *	0x1130   1     a.c:11  yes           another, so line 10 has no code here
 *	0x1134   0     a.c:12  no            only says whose the instruction is
 *
 * Paths in here come from source_path(), and so can be compared as strings.
 */

DEFINE_VEC(body_rows, struct body_row *);

/* The real function, or a copy of one that is inlined in it. */
struct function_copy {
	Dwarf_Die die;		      /* cleared for a bare function */
	struct function_copy *caller; /* NULL for the real function */
	struct function_copy *whole;  /* itself, unless it is the split-off tail of its caller */
	struct source_line declared;
	struct source_line start; /* @declared; without that, the first row of a real function */
	struct source_line called;
	struct code_ranges ranges;
	u64 entry;
	unsigned int entry_view;
	int call_column;
	size_t number; /* among the body's copies */
};

/* A row of the line table, or the start of an inlined copy as a piece of the line that calls it. */
struct body_row {
	u64 address;
	unsigned int view; /* counts the rows at one address */
	struct source_line line;
	int column;
	bool is_statement; /* where the line may be probed */
	bool is_call;
	struct function_copy *owner; /* use body__owner() */
	bool ends_prologue;
};

/* One real function, with all that its DWARF says about lines. */
struct body {
	struct arena *arena;
	struct target *target;
	Dwarf_Die unit;
	VEC(struct function_copy *) copies; /* the real function first, callers before callees */
	VEC(struct body_row) rows;	    /* by address and view */
	VEC(struct source_line) labels;	    /* of goto */
	VEC(u64) label_addresses;
	struct source_line
		opening; /* the line with the function's opening brace, if it has a row */

	/* Optimizing gcc marks where each statement begins. Other rows only label instructions. */
	bool has_markers;
	bool is_optimized;
	u64 prologue_end; /* in unoptimized code: what lies before it belongs to no line */

	struct ownership *ownership; /* private to owner.c */
};

/* NULL if @subprogram has no code in @target, or no lines. */
struct body *body__open(struct arena *arena, struct target *target, Dwarf_Die *subprogram);
struct body *body__open_bare(struct arena *arena, struct target *target,
			     const struct bare_function *bare);

struct error *body__flow(const struct body *body, struct arena *arena, struct flow *flow);

/* Optimized, with nothing to say where its statements begin. */
static inline bool body__is_vague(const struct body *body)
{
	return body->is_optimized && !body->has_markers;
}

/* The copy whose source @row's line is in. */
struct function_copy *body__owner(struct body *body, struct body_row *row);

/* The rows that @copy owns, in order. */
const struct body_rows *body__rows_of(struct body *body, const struct function_copy *copy);

/* The copy that @die describes, or NULL. */
struct function_copy *body__copy_of(const struct body *body, const Dwarf_Die *die);

/* The row that gives the line of the instruction at @address, or NULL. */
struct body_row *body__row_at(const struct body *body, u64 address);

/* Whether @row stands for instructions or an inlined call, and is no mere marker. */
bool body__has_code(const struct body *body, const struct body_row *row);

/* Whether both are copies of one function of the source. */
bool function_copy__has_same_source(const struct function_copy *copy,
				    const struct function_copy *other);

bool body__has_copy_of(const struct body *body, const struct function_copy *function);

bool function_copy__is_lambda(struct function_copy *copy);

/* Whether @copy is @outer, or is inlined in it at any depth. */
bool function_copy__is_within(const struct function_copy *copy, const struct function_copy *outer);

/* line_of_definition() with a whole path. The file is NULL if it or the number is missing. */
struct source_line declared_line(struct target *target, Dwarf_Die *function);

bool source_line__equal(struct source_line a, struct source_line b);

#endif
