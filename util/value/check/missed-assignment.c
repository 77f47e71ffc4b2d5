// SPDX-License-Identifier: GPL-2.0
/*
 * A compiler that delays or drops an assignment may leave the variable's old location in force:
 *
 *	1 n = f();    the result is in %rbx
 *	2 n += 4;     the sum goes to %r12, but the debug info goes on naming %rbx
 *	3 use(n);     <- the probe would show the value from line 1
 *
 * clang and gcc's LTO do so to any variable, and gcc to the members of a struct that it has taken
 * apart. So the value is followed back through the code, from the probe to where it arose. If that
 * is on a line before an assignment whose code lies in between, the location holds an older value.
 */
#include "util/value/check/missed-assignment.h"

#include "util/base/string.h"
#include "util/dwarf/compiler.h"
#include "util/dwarf/die.h"
#include "util/dwarf/line.h"
#include "util/dwarf/member.h"
#include "util/dwarf/variable.h"
#include "util/value/check/pending-instructions.h"
#include "util/value/routine/routine.h"
#include "util/value/routine/usage.h"

/* The nearest assignments are the ones that count. */
#define MAX_ASSIGNMENTS 16

/* Where the debug info has the variable at one instruction. */
struct spot {
	enum {
		SPOT_UNSEEN,
		SPOT_NONE,
		SPOT_ENTRY_VALUE,
		SPOT_CONSTANT,
		SPOT_REGISTER, /* or memory that it points at */
		SPOT_FRAME,
		SPOT_COMPUTED,
	} kind;
	s64 number; /* the constant, the register, the offset from the CFA, or a digest of the tree
		     */

	/* What a computed one reads: registers, and one slot by its offset from the CFA. */
	u64 registers;
	bool has_slot;
	s64 slot;
};

struct history {
	struct arena *arena;
	struct frame *frame;
	Dwarf_Die *variable;
	struct bit_range bits;
	bool is_aggregate;
	struct assignments assignments; /* to those bits */

	const struct flow *flow;
	const int *lines;
	u32 probe;
	const bool *is_ancestor; /* the probe can be reached from the node */
	struct spot *spots;	 /* before each node, once seen */
};

static bool needs_entry_value(const struct frame *frame, const struct piece *piece)
{
	const struct expr *first = expr__first_break(frame->pool, piece->location.expr);

	/* A sum of it is the result of an assignment. */
	if (frame->pool->computes && first->kind == EXPR_ENTRY)
		return piece->location.expr == first ||
		       (piece->location.expr->kind == EXPR_BITS &&
			piece->location.expr->operands[0] == first);
	return first->kind == EXPR_ENTRY ||
	       (first->kind == EXPR_ABSENT && first->number == ABSENT_OVERWRITTEN);
}

static void add_inputs(struct spot *spot, struct frame *there, const struct expr *expr)
{
	spot->number =
		(s64)(((u64)spot->number * 31 + expr->kind) * 31 + expr->number + expr->width);
	if (expr->kind == EXPR_REGISTER)
		spot->registers |= register_bit(register_from_dwarf(there->arch, expr->number));
	if (expr->kind == EXPR_LOAD &&
	    piece__frame_offset(&(struct piece){ { LOCATION_MEMORY, expr->operands[0] } }, there,
				&spot->slot))
		spot->has_slot = true;
	else if (expr->kind != EXPR_AT_ENTRY && expr->kind != EXPR_ENTRY)
		for (size_t i = 0; i < expr__operand_count(expr); i++)
			add_inputs(spot, there, expr->operands[i]);
}

/* tracefs records no computed value, so there the trail ends at one. */
static struct spot computed_spot(struct frame *there, const struct piece *piece)
{
	struct spot spot = { SPOT_COMPUTED };

	if (!there->pool->computes || piece->location.expr->kind == EXPR_ABSENT)
		return (struct spot){ SPOT_NONE };
	add_inputs(&spot, there, piece->location.expr);
	return spot;
}

static struct spot find_spot(struct history *history, struct frame there)
{
	struct piece piece;
	enum absence reason = locate_piece(&there, history->variable, history->bits, &piece);
	struct expr_chain chain;
	s64 offset;

	if (reason == ABSENT_COMPUTED)
		return needs_entry_value(&there, &piece) ? (struct spot){ SPOT_ENTRY_VALUE } :
							   computed_spot(&there, &piece);
	if (reason)
		return (struct spot){ SPOT_NONE };
	if (piece.location.kind == LOCATION_VALUE && expr__chain(piece.location.expr).loads == 1) {
		piece.location.kind = LOCATION_MEMORY;
		piece.location.expr = expr__last_load(piece.location.expr)->operands[0];
	}
	if (piece__frame_offset(&piece, &there, &offset))
		return (struct spot){ SPOT_FRAME, (s64)(offset + piece.offset / 8) };
	chain = expr__chain(piece.location.expr);
	if (chain.kind == EXPR_CONSTANT)
		return (struct spot){ SPOT_CONSTANT, (s64)chain.number };
	if (expr_chain__is(chain, EXPR_REGISTER) &&
	    (!chain.offset || piece.location.kind == LOCATION_MEMORY))
		return (struct spot){ SPOT_REGISTER,
				      register_from_dwarf(there.arch, chain.number) };
	return computed_spot(&there, &piece);
}

static struct spot spot_before(struct history *history, u32 node)
{
	if (!history->spots[node].kind)
		history->spots[node] = find_spot(
			history, frame_before(history->frame, flow__address(history->flow, node)));
	return history->spots[node];
}

/* One instruction. If it accesses the stack frame, @offset says where. */
struct trail_step {
	struct effect effect;
	bool is_in_frame;
	s64 offset;
};

/* Whether @end, the source or the destination of the step's copy number @index, is @spot. */
static bool is_end(const struct trail_step *step, int index, unsigned int end, struct spot spot)
{
	unsigned int size = step->effect.access.size / (step->effect.copies[1].size ? 2 : 1);

	if (end != IN_MEMORY)
		return spot.kind == SPOT_REGISTER && spot.number == end;
	return spot.kind == SPOT_FRAME && step->is_in_frame &&
	       (u64)spot.number - step->offset - (u64)index * size < size;
}

static bool writes(const struct trail_step *step, struct spot spot)
{
	if (spot.kind == SPOT_COMPUTED)
		return step->effect.changed & spot.registers ||
		       (spot.has_slot && writes(step, (struct spot){ SPOT_FRAME, spot.slot }));
	if (spot.kind == SPOT_REGISTER)
		return step->effect.changed & register_bit(spot.number);
	return spot.kind == SPOT_FRAME && step->is_in_frame && step->effect.access.is_store &&
	       (u64)spot.number - step->offset < step->effect.access.size;
}

enum change {
	CHANGE_NONE,	/* the value stays or moves */
	CHANGE_WRITTEN, /* the instruction makes a new one */
	CHANGE_NOTED,	/* the debug info switches to a value that was there already */
};

static enum change change_by(struct history *history, u32 node, struct spot after)
{
	const struct instruction *instruction = &history->flow->code.items[node];
	struct frame there = frame_before(history->frame, flow__address(history->flow, node));
	struct trail_step step = { instruction__effect(instruction, there.arch) };
	struct spot before = spot_before(history, node);

	step.is_in_frame = step.effect.access.size && !step.effect.access.is_vague &&
			   access__frame_offset(&step.effect.access, &there, &step.offset);
	if (writes(&step, after)) {
		for (int i = 0; i < 2 && step.effect.copies[i].size; i++) {
			if (is_end(&step, i, step.effect.copies[i].from, before) &&
			    is_end(&step, i, step.effect.copies[i].to, after))
				return CHANGE_NONE;
		}
		return CHANGE_WRITTEN;
	}
	if (before.kind == after.kind && before.number == after.number)
		return CHANGE_NONE;
	/*
	 * The location has changed, but the new one was not written. It is still the same value if
	 * the old location was just overwritten and the debug info names a copy instead, or if it
	 * now names the value from the entry.
	 */
	return after.kind == SPOT_ENTRY_VALUE ||
			       (after.kind != SPOT_CONSTANT && writes(&step, before)) ?
		       CHANGE_NONE :
		       CHANGE_NOTED;
}

static bool is_earlier(const struct history *history, u32 node, int line)
{
	return history->lines[node] && history->lines[node] < line;
}

/* Whether a statement of @line or later begins at @node, though its code may not. */
static bool has_marker_from(const struct history *history, u32 node, int line)
{
	u64 address = flow__address(history->flow, node);
	struct line_table table;

	if (!line_table__open(&table, &history->frame->scope))
		return false;
	for (size_t i = line_table__count_up_to(&table, (struct image_addr){ address }); i--;) {
		struct line_row row = line_table__row(&table, i);

		if (row.address != address)
			break;
		if (row.is_statement && row.line.number >= line &&
		    row.line.number <= history->frame->line)
			return true;
	}
	return false;
}

/*
 * Whether @node is code of the assignment on @line. Code of the probe's line or a later one that
 * lies before the probe was moved up, and has assigned nothing yet.
 */
static bool is_part_of(const struct history *history, u32 node, int line)
{
	return history->lines[node] == line &&
	       (line < history->frame->line || node > history->probe);
}

struct trail_visit {
	u32 node;
	bool is_due; /* the assignment has run between here and the probe */
	struct spot spot;
};

DEFINE_VEC(trail_visits, struct trail_visit);

/*
 * Whether on some path the value arose before the assignment on @line, although that has run since.
 * With @is_assumed, it counts as run on every path.
 */
static bool has_path_that_misses(struct history *history, int line, bool is_assumed)
{
	const struct flow *flow = history->flow;
	u8 *seen = arena__alloc(history->arena, flow->node_count, sizeof(*seen));
	struct frame at_probe = *history->frame;
	struct trail_visits pending = {};

	at_probe.aids = NULL;
	vec__push(history->arena, &pending,
		  (struct trail_visit){ history->probe, is_assumed, find_spot(history, at_probe) });
	while (pending.count) {
		struct trail_visit visit = pending.items[--pending.count];

		if (visit.spot.kind == SPOT_NONE)
			continue;
		if (visit.node == flow->entry && visit.is_due)
			return true;
		vec_for_each(before, &flow->nodes[visit.node].predecessors) {
			bool is_due = visit.is_due || is_part_of(history, *before, line);
			enum change change;

			if (*before == flow->code.count)
				continue;
			change = change_by(history, *before, visit.spot);
			if (change == CHANGE_WRITTEN && is_due &&
			    is_earlier(history, *before, line))
				return true;
			if (change == CHANGE_NOTED && is_due &&
			    is_earlier(history, *before, line) &&
			    is_earlier(history, visit.node, line) &&
			    !has_marker_from(history, visit.node, line))
				return true;
			if (change != CHANGE_NONE || seen[*before] & 1 << is_due)
				continue;
			seen[*before] |= 1 << is_due;
			vec__push(history->arena, &pending,
				  (struct trail_visit){ *before, is_due,
							spot_before(history, *before) });
		}
	}
	return false;
}

/* The last change in the straight run that leads to the probe, and its @node. */
static enum change last_change(struct history *history, u32 *node)
{
	enum change change = CHANGE_NONE;

	for (*node = history->probe;
	     *node && !history->flow->nodes[*node].is_jumped_to && change == CHANGE_NONE; --*node)
		change = change_by(history, *node - 1, spot_before(history, *node));
	return change;
}

/* The opposite fault: the value arose on @line, although that is still to come. */
static bool is_assigned_early(struct history *history, int line)
{
	const int *lines = history->lines;
	u32 node;

	switch (last_change(history, &node)) {
	case CHANGE_WRITTEN:
		return lines[node] == line;
	case CHANGE_NOTED:
		return is_from_gcc(&history->frame->scope) &&
		       (lines[node] == line ||
			(node + 1 < history->probe && lines[node + 1] == line));
	default:
		return false;
	}
}

/* Whether the counter of the loop on @line has already been stepped, inside the loop's body. */
static bool is_stepped_early(struct history *history, int line)
{
	u32 node;

	if (last_change(history, &node) == CHANGE_NONE)
		return false;
	while (history->lines[node] <= line && node && !history->flow->nodes[node].is_jumped_to)
		node--;
	return history->lines[node] > line;
}

/*
 * Whether the location is a constant although the last assignment, on @line, has code. The constant
 * may then be that of an earlier assignment.
 */
static bool is_overtaken(struct history *history, int line)
{
	if (spot_before(history, history->probe).kind != SPOT_CONSTANT)
		return false;
	vec_for_each(assignment, &history->assignments) {
		if (line < assignment->line && assignment->line <= history->frame->line)
			return false;
	}
	for (u32 node = 0; node < history->flow->code.count; node++) {
		if (history->lines[node] == line && history->is_ancestor[node])
			return true;
	}
	return false;
}

static bool is_set_on(const struct history *history, int line)
{
	int declared = 0;

	vec_for_each(assignment, &history->assignments) {
		if (assignment->line == line)
			return line < history->frame->line;
	}
	dwarf_decl_line(history->variable, &declared);
	return line == declared || (dwarf_tag(history->variable) == DW_TAG_formal_parameter &&
				    line == history->lines[history->flow->entry]);
}

/*
 * For a variable that the probe's own line assigns to. The debug info may name the new value before
 * the line's first instruction. So a value that has only just arisen is suspect, unless it comes
 * from an earlier assignment.
 */
static bool is_named_ahead(struct history *history)
{
	const struct flow *flow = history->flow;

	for (u32 node = history->probe;; node--) {
		vec_for_each(before, &flow->nodes[node].predecessors) {
			if (*before < flow->code.count &&
			    change_by(history, *before, spot_before(history, node)) != CHANGE_NONE)
				return !is_set_on(history, history->lines[*before]);
		}
		if (!node || flow->nodes[node].is_jumped_to ||
		    flow->code.items[node - 1].kind == INSTRUCTION_CALL)
			return false;
	}
}

static bool *find_ancestors(const struct history *history)
{
	bool *is_ancestor = arena__alloc(history->arena, history->flow->node_count, sizeof(bool));
	struct flow_indexes pending = {};

	vec__push(history->arena, &pending, history->probe);
	while (pending.count) {
		u32 node = pending.items[--pending.count];

		vec_for_each(before, &history->flow->nodes[node].predecessors) {
			if (!is_ancestor[*before])
				vec__push(history->arena, &pending, *before);
			is_ancestor[*before] = true;
		}
	}
	return is_ancestor;
}

/* Whether @assignment counts as run although none of its code comes before the probe. */
static bool may_have_run_unseen(const struct history *history, const struct assignment *assignment)
{
	const bool *is_ancestor = history->is_ancestor;
	int line = assignment->line;
	bool is_before = line < history->frame->line, has_code = false;

	for (u32 node = history->probe; is_before && node < history->flow->code.count &&
					history->flow->code.items[node].kind <= INSTRUCTION_CALL;
	     node++) {
		if (history->lines[node] == line)
			return true;
	}
	for (u32 node = 0; node < history->flow->code.count; node++) {
		if (history->lines[node] == line && is_ancestor[node])
			return false;
		has_code |= history->lines[node] == line;
	}
	if (!history->is_aggregate)
		return !has_code && assignment->leads_to_probe;
	return is_before || (!has_code && is_ancestor[history->probe]);
}

/* An inner block may have another variable of that name. */
static bool is_visible_at(const struct history *history, int line)
{
	struct frame there = *history->frame;
	struct variable found;

	there.line = line;
	for (u32 node = 0; node < history->flow->code.count; node++) {
		if (history->lines[node] == line)
			there.pc.value = flow__address(history->flow, node);
	}
	return !find_variable(&there, dwarf_diename(history->variable), &found) || found.reason ||
	       die__equal(&found.die, history->variable);
}

static bool overlaps_member(const struct history *history, struct type *record, const char *name)
{
	struct members members = {};

	if (!name || type__class(record) != TYPE_RECORD ||
	    error__ignore(type__members(history->arena, record, &members)))
		return true;
	vec_for_each(member, &members) {
		u64 start = member->offset * 8 + member->bit_offset;
		struct type type;

		if (streq(member->name, name) && type__of(&member->die, &type))
			return start - history->bits.start < history->bits.size ||
			       history->bits.start - start <
				       (member->bit_size ?: type__size(&type) * 8);
	}
	return false;
}

/* A variable needs no check if it always lives in memory, or its address has been taken. */
static bool lives_in_memory(const struct history *history, const char *name)
{
	struct frame *frame = history->frame;
	struct expr_chain chain;
	struct piece piece;
	enum absence reason = locate_piece(frame, history->variable, history->bits, &piece);

	if ((reason && reason != ABSENT_COMPUTED) || piece.location.kind != LOCATION_MEMORY)
		return false;
	chain = expr__chain(piece.location.expr);
	if (expr_chain__is_static(chain))
		return true;
	if (!piece.is_tracked && (dwarf_tag(history->variable) != DW_TAG_formal_parameter ||
				  (chain.kind == EXPR_CFA && chain.addend < 0)))
		return true;
	return is_address_taken(frame, name);
}

static void choose_assignments(struct history *history, struct type *type, const char *name)
{
	struct assignments *chosen = &history->assignments, all = {};

	find_assignments(history->arena, history->frame, name, &all);
	vec_for_each(assignment, &all) {
		if (history->is_aggregate ? !overlaps_member(history, type, assignment->member) :
					    assignment->is_of_part)
			continue;
		if (chosen->count == MAX_ASSIGNMENTS && assignment->line < history->frame->line)
			memmove(chosen->items, chosen->items + 1,
				--chosen->count * sizeof(*assignment));
		if (chosen->count < MAX_ASSIGNMENTS)
			vec__push(history->arena, chosen, *assignment);
	}
}

static bool is_out_of_step(struct history *history, const struct assignment *assignment)
{
	struct frame *frame = history->frame;
	int line = assignment->line;

	if (!history->is_aggregate && !assignment->opens_line)
		return line < frame->line && is_from_gcc(&frame->scope) &&
		       history->is_ancestor[history->probe] && is_stepped_early(history, line);
	if (line >= frame->line && !has_statement_markers(frame) &&
	    is_assigned_early(history, line))
		return true;
	if (line == frame->line)
		return !has_statement_markers(frame) && is_named_ahead(history);
	if (line < frame->line && !has_statement_markers(frame) && is_overtaken(history, line))
		return true;
	return has_path_that_misses(history, line, may_have_run_unseen(history, assignment));
}

bool misses_assignment(struct frame *frame, Dwarf_Die *variable, struct bit_range bits)
{
	const char *name = dwarf_diename(variable);
	struct type type;
	ARENA(scratch);
	struct history history = { &scratch, frame, variable, bits };

	if (!frame->line || !frame->is_optimized || !name || !type__of(variable, &type) ||
	    !is_written_in_c_or_cxx(&frame->scope))
		return false;
	history.is_aggregate =
		type__class(&type) == TYPE_RECORD || type__class(&type) == TYPE_ARRAY;
	if ((!history.is_aggregate && has_statement_markers(frame)) ||
	    lives_in_memory(&history, name))
		return false;
	choose_assignments(&history, &type, name);
	history.flow = history.assignments.count ? routine__flow(frame, &history.probe) : NULL;
	if (!history.flow)
		return false;
	history.lines = routine__lines(frame);
	history.spots = arena__alloc(&scratch, history.flow->node_count, sizeof(*history.spots));
	history.is_ancestor = find_ancestors(&history);
	vec_for_each(assignment, &history.assignments) {
		if (is_out_of_step(&history, assignment) &&
		    is_visible_at(&history, assignment->line))
			return true;
	}
	return false;
}
