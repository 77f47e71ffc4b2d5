// SPDX-License-Identifier: GPL-2.0
/* Rules out that an assignment before the probe has lost its store, which leaves no instruction. */
#include "util/value/check/lost-store.h"

#include <limits.h>
#include <sys/param.h>

#include "util/dwarf/die.h"
#include "util/dwarf/line.h"
#include "util/value/routine/usage.h"

/* Its own line, which for inlined code is not that of the call. */
static int own_line(const struct watch *watch, u32 node)
{
	struct source_line own = {};

	line_at(&watch->frame->scope, site__address(watch->routine->flow.code.items[node].site),
		&own);
	return own.number;
}

static bool is_branch_or_call(const struct watch *watch, u32 node)
{
	const struct instructions *code = &watch->routine->flow.code;

	return node < code->count && code->items[node].kind >= INSTRUCTION_CALL;
}

static bool has_result(const struct watch *watch, u32 node)
{
	return routine__is_call(watch->routine, node) &&
	       routine__reads(watch->routine, node + 1, (int)watch->frame->arch->result_register);
}

/*
 * A line that has a store may still have lost another, as a memset() does that is cut short. One
 * whose call has a result may assign that, unless it also branches.
 */
static bool is_test_or_call(const struct watch *watch, const struct stretch *behind, int line)
{
	vec_for_each(node, &behind->nodes) {
		if (is_branch_or_call(watch, *node) && own_line(watch, *node) == line &&
		    !has_result(watch, *node))
			return true;
	}
	return false;
}

/* Whether one of the first @views rows at @node marks a statement of another kind. */
static bool marks_assignment(const struct watch *watch, const struct stretch *behind, u32 node,
			     u64 views)
{
	const struct flow *flow = &watch->routine->flow;
	struct line_table table;
	size_t first, end;
	u64 pc;

	if (node == flow->code.count || !line_table__open(&table, &watch->frame->scope))
		return false;
	pc = flow__address(flow, node);
	first = line_table__count_up_to(&table, (struct image_addr){ pc - 1 });
	end = line_table__count_up_to(&table, (struct image_addr){ pc });
	/* The first marker of a function is that of its opening brace. */
	for (size_t view = node == flow->entry; view < MIN(end - first, views); view++) {
		struct line_row row = line_table__bare_row(&table, first + view);

		if (row.is_statement && !is_test_or_call(watch, behind, row.line.number))
			return true;
	}
	return false;
}

/* Without markers a statement may leave no row, so every line has to be accounted for. */
static bool skips_line(const struct watch *watch, const struct stretch *behind)
{
	const int *lines = routine__lines(watch->routine, &watch->frame->scope);
	int first = watch->frame->line - 1;

	vec_for_each(node, &behind->nodes)
		first = MIN(first, lines[*node]);
	for (int line = first; line < watch->frame->line; line++) {
		if (line <= 0 || !is_test_or_call(watch, behind, line))
			return true;
	}
	return false;
}

bool may_follow_assignment(const struct watch *watch, const struct stretch *behind)
{
	if (behind->meets_loop)
		return true;
	if (!watch->frame->has_markers)
		return skips_line(watch, behind);
	vec_for_each(node, &behind->nodes) {
		if (routine__is_call(watch->routine, *node) && watch__may_be_seen_by(watch, *node) ?
			    !is_test_or_call(watch, behind, own_line(watch, *node)) :
			    marks_assignment(watch, behind, *node, UINT64_MAX))
			return true;
	}
	return marks_assignment(watch, behind, watch->probe, watch->frame->view);
}

/* Whether the store at @node has left a loop that has both the probe and other code of its line. */
static bool has_left_loop(const struct watch *watch, const int *lines, u32 node)
{
	ARENA(scratch);

	flow_for_each_loop(loop, &watch->routine->flow, &scratch) {
		if (!loop.has[watch->probe] || loop.has[node])
			continue;
		vec_for_each(member, &loop.members) {
			if (lines[*member] == lines[node])
				return true;
		}
	}
	return false;
}

/* Whether each of those lines of @function has a store; or, if @may_call, any call. */
static bool have_stores(const struct watch *watch, Dwarf_Die *function,
			const struct line_numbers *wanted, bool may_call, struct line_span span)
{
	u32 count = watch->routine->flow.code.count;

	vec_for_each(line, wanted) {
		const int *lines = routine__lines(watch->routine, function);
		bool has = *line < span.first || *line > span.last;

		for (u32 node = 0; !has && node < count; node++)
			has = lines[node] == *line &&
			      ((watch__may_be_stored_by(watch, node) &&
				!has_left_loop(watch, lines, node)) ||
			       (may_call && (is_branch_or_call(watch, node) ||
					     own_line(watch, node) != *line)));
		if (!has)
			return false;
	}
	return true;
}

static bool takes_part(const struct watch *watch, const struct stretch *behind, Dwarf_Die *copy)
{
	const struct flow *flow = &watch->routine->flow;
	struct image_addr entry;
	u32 node;

	vec_for_each(member, &behind->nodes) {
		if (*member < flow->code.count &&
		    dwarf_haspc(copy, flow__address(flow, *member)) > 0)
			return true;
	}
	return die__equal(copy, &watch->frame->scope) ||
	       dwarf_haspc(copy, watch->frame->pc.value) > 0 ||
	       (die__entry(copy, &entry) && flow__find(flow, entry.value, &node) &&
		(behind->has[node] || node == watch->probe));
}

static bool has_all_stores(const struct watch *watch, const struct stretch *behind,
			   Dwarf_Die *scope, struct line_span own, int depth)
{
	struct line_span span =
		die__equal(scope, &watch->frame->scope) ? own : (struct line_span){ 0, INT_MAX };
	struct memory_usage usage = {};
	ARENA(scratch);

	if (die__is_function(scope) &&
	    (!read_memory_usage(&scratch, watch->frame, scope, &usage) ||
	     !have_stores(watch, scope, &usage.assignments, false, span) ||
	     !have_stores(watch, scope, &usage.handovers, true, span)))
		return false;
	die_for_each_child(child, scope) {
		int tag = dwarf_tag(&child);

		if (depth < MAX_DIE_DEPTH &&
		    (tag == DW_TAG_lexical_block ||
		     (tag == DW_TAG_inlined_subroutine && takes_part(watch, behind, &child))) &&
		    !has_all_stores(watch, behind, &child, own, depth + 1))
			return false;
	}
	return true;
}

/* That of the earliest call at which the stretch ends, or 0 if it ends anywhere else. */
static int first_line(const struct watch *watch, const struct stretch *behind)
{
	const int *lines = routine__lines(watch->routine, &watch->frame->scope);
	const struct flow *flow = &watch->routine->flow;
	int first = INT_MAX;

	vec_for_each(node, &behind->nodes) {
		if (*node == flow->entry || lines[*node] == OUTSIDE_SCOPE)
			return 0;
		if (lines[*node])
			first = MIN(first, lines[*node]);
	}
	return first == INT_MAX ? 0 : first;
}

bool has_earlier_stores(const struct watch *watch, const struct stretch *behind)
{
	struct line_span own = { first_line(watch, behind),
				 behind->meets_loop ? INT_MAX : watch->frame->line - 1 };

	return has_all_stores(watch, behind, &watch->frame->subprogram, own, 0);
}

bool has_later_stores(const struct watch *watch, const struct stretch *behind)
{
	return has_all_stores(watch, behind, &watch->frame->subprogram,
			      (struct line_span){ watch->frame->line, INT_MAX }, 0);
}
