// SPDX-License-Identifier: GPL-2.0
/*
 * gcc counts stack slots from the CFA, which is the same address throughout a call. clang counts
 * them from a register and means its value once the frame is built, so the offsets are wrong in
 * the prologue, in an epilogue and between the pushes before a call. Both become offsets from the
 * CFA here, and the unwind rule at the probe turns those into the right register and offset.
 */
#include "util/dwarf/frame.h"

#include "util/base/memory.h"
#include "util/dwarf/die.h"
#include "util/dwarf/expression.h"
#include "util/dwarf/line.h"
#include "util/dwarf/view.h"

/* A rule that holds for more bytes than this outlasts any one instruction of a prologue. */
#define MAX_PROLOGUE_STEP 7
#define MAX_RULES 64

/* NULL unless the expression is a chain. */
static const struct expr *evaluate_chain(struct frame *frame, Dwarf_Op *ops, size_t count)
{
	struct location result;

	if (!evaluate_expression(frame, NULL, ops, count, 64, &result) ||
	    expr__first_break(frame->pool, result.expr))
		return NULL;
	return result.expr;
}

/* The CFA at @pc, by a rule that holds up to @end; or NULL. */
static const struct expr *find_cfa(struct frame *frame, struct image_addr pc, Dwarf_Addr *end)
{
	Dwarf_Frame *rules __free = debuginfo__frame_at(frame->debuginfo, pc);
	const struct expr *cfa;
	Dwarf_Op *ops;
	size_t count;

	if (!rules || dwarf_frame_cfa(rules, &ops, &count) ||
	    dwarf_frame_info(rules, NULL, end, NULL) < 0)
		return NULL;
	cfa = evaluate_chain(frame, ops, count);
	return cfa && expr__chain(cfa).kind == EXPR_REGISTER && !expr__width(frame->pool, cfa) ?
		       cfa :
		       NULL;
}

static bool same_rule(const struct expr *a, const struct expr *b)
{
	struct expr_chain first = expr__chain(a), second = expr__chain(b);

	return first.number == second.number && first.addend == second.addend;
}

/* The rule once the frame is built. With shrink-wrapping that is later than the prologue's end. */
static const struct expr *find_settled_cfa(struct frame *frame)
{
	const struct expr *initial, *cfa;
	struct image_addr entry, pc;
	Dwarf_Addr end;

	initial = die__entry(&frame->subprogram, &entry) ? find_cfa(frame, entry, &end) : NULL;
	if (!initial)
		return NULL;
	cfa = prologue_end(&frame->subprogram, entry, &pc) ? find_cfa(frame, pc, &end) : NULL;
	if (cfa && !same_rule(cfa, initial))
		return cfa;
	pc = entry;
	for (int i = 0; i < MAX_RULES && dwarf_haspc(&frame->subprogram, pc.value) > 0; i++) {
		cfa = find_cfa(frame, pc, &end);
		if (!cfa || (!same_rule(cfa, initial) && (end - pc.value > MAX_PROLOGUE_STEP ||
							  frame->arch->instruction_alignment > 1)))
			return cfa;
		pc.value = end;
	}
	return initial;
}

static bool relate(struct frame *frame, const struct expr **expr, const struct expr *cfa)
{
	struct expr_chain chain = expr__chain(*expr), rule;

	if (!cfa)
		return false;
	rule = expr__chain(cfa);
	if (chain.kind != EXPR_REGISTER || chain.number != rule.number || rule.loads)
		return false;
	*expr = expr__replace(frame->pool, *expr,
			      (struct expr){ EXPR_REGISTER, .number = rule.number },
			      expr__address(frame->pool, EXPR_CFA, -(u64)rule.offset));
	return true;
}

bool frame__relate_to_cfa(struct frame *frame, const struct expr **expr)
{
	Dwarf_Addr end;

	return relate(frame, expr, find_cfa(frame, frame->pc, &end));
}

const struct expr *frame__from_settled_stack(struct frame *frame, const struct expr *expr)
{
	struct expr sp = { EXPR_REGISTER, .number = frame->arch->stack_pointer };
	const struct expr *settled, *now;
	Dwarf_Addr end;

	now = find_cfa(frame, frame->pc, &end);
	settled = now && expr__chain(now).number == sp.number ? find_settled_cfa(frame) : NULL;
	if (!settled || expr__chain(settled).number != sp.number || same_rule(settled, now))
		return expr;
	return expr__replace(frame->pool, expr, sp,
			     expr__add(frame->pool, now, -(u64)expr__chain(settled).offset));
}

const struct expr *frame__base(struct frame *frame)
{
	Dwarf_Attribute attribute;
	const struct expr *base;
	Dwarf_Block block;
	Dwarf_Op *ops;
	size_t count;

	if (!dwarf_attr(&frame->subprogram, DW_AT_frame_base, &attribute) ||
	    !operations_at(attribute, frame->pc, &ops, &count))
		return NULL;
	base = evaluate_chain(frame, ops, count);
	/* A list of frame bases is exact already. */
	if (base && expr__chain(base).kind == EXPR_REGISTER && !dwarf_formblock(&attribute, &block))
		relate(frame, &base, find_settled_cfa(frame));
	return base;
}

static bool uses_cfa(const struct expr *expr)
{
	return expr && (expr->kind == EXPR_CFA || uses_cfa(expr->operands[0]) ||
			uses_cfa(expr->operands[1]) || uses_cfa(expr->operands[2]));
}

const struct expr *frame__resolve_cfa(struct frame *frame, const struct expr *expr)
{
	const struct expr *cfa;
	Dwarf_Addr end;

	if (!uses_cfa(expr))
		return expr;
	cfa = find_cfa(frame, frame->pc, &end);
	if (!cfa)
		return expr__absent(frame->pool, ABSENT_NO_UNWIND_RULE, expr);
	return expr__replace(frame->pool, expr, (struct expr){ EXPR_CFA }, cfa);
}
