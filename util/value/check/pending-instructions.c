// SPDX-License-Identifier: GPL-2.0
#include "util/value/check/pending-instructions.h"

#include "util/base/string.h"
#include "util/dwarf/block.h"
#include "util/dwarf/compiler.h"
#include "util/dwarf/die.h"

/* Schedulers move an instruction by less than this many bytes of code. */
#define LOOKAHEAD 512

enum order {
	ORDER_EARLIER,
	ORDER_FOREIGN, /* of the caller: earlier, unless the inlined copy has ended */
	ORDER_SAME,
	ORDER_LATER,
};

/* A statement that begins after the probe, such as a loop's "i++", is not left over from before. */
static bool has_begun_since(struct frame *frame, const struct line_table *table, size_t end,
			    int line)
{
	for (size_t i = line_table__count_up_to(table, frame->pc); i < end; i++) {
		struct line_row marker = line_table__row(table, i);

		if (marker.is_statement && marker.line.number == line)
			return true;
	}
	return false;
}

struct comparison {
	struct frame *frame;
	struct line_table table;
	int loop_line; /* of the branch that ends the run: a loop's step has it, and comes later */
};

static struct line_row row_at(const struct comparison *comparison, struct image_addr pc)
{
	size_t count = line_table__count_up_to(&comparison->table, pc);
	struct line_row row =
		count ? line_table__row(&comparison->table, count - 1) : (struct line_row){};

	row.address = pc.value;
	return row;
}

static int line_of(const struct comparison *comparison, struct image_addr pc)
{
	return line_in_scope(&comparison->frame->scope, row_at(comparison, pc));
}

/* Where the source has the instruction at @pc, compared with the probe. */
static enum order order_of(const struct comparison *comparison, struct image_addr pc)
{
	size_t count = line_table__count_up_to(&comparison->table, pc);
	struct line_row row = row_at(comparison, pc);
	struct frame *frame = comparison->frame;
	int line, declared = 0;

	if (!row.line.number || (frame->has_markers && has_begun_since(frame, &comparison->table,
								       count, row.line.number)))
		return ORDER_LATER;
	if (dwarf_haspc(&frame->scope, pc.value) <= 0)
		return ORDER_FOREIGN;
	line = line_of(comparison, pc);
	if (frame->line && line == frame->line)
		return ORDER_SAME;
	if (frame->line)
		return line < frame->line && line != comparison->loop_line ? ORDER_EARLIER :
									     ORDER_LATER;
	dwarf_decl_line(&frame->scope, &declared);
	return line <= declared && frame->has_markers ? ORDER_EARLIER : ORDER_LATER;
}

/* Cuts @code after the first instruction that may not run on, and returns its line. */
static int cut_at_branch(struct frame *frame, struct instructions *code)
{
	struct source_line line = {};

	vec_for_each(instruction, code) {
		if (instruction->kind <= INSTRUCTION_CALL)
			continue;
		code->count = instruction - code->items + 1;
		line_at(&frame->scope, site__address(instruction->site), &line);
	}
	return line.number;
}

const struct schedule *read_schedule(const struct probe_place *place, struct frame *frame)
{
	struct schedule *schedule = arena__new(place->target->context->arena, struct schedule);
	struct comparison comparison = { frame };
	struct instructions code = {};
	bool has_called = false;
	size_t certain = 0;
	ARENA(scratch);

	if (!frame->is_optimized || (!frame->line && place->kind != PLACE_INLINED) ||
	    !line_table__open(&comparison.table, &frame->scope) ||
	    error__ignore(
		    decode_instructions(&scratch, place->target, place->site, LOOKAHEAD, &code)))
		return schedule;
	comparison.loop_line = cut_at_branch(frame, &code);
	vec_for_each(instruction, &code) {
		struct image_addr pc = site__address(instruction->site);
		enum order order = order_of(&comparison, pc);

		vec__push(place->target->context->arena, &schedule->run, *instruction);
		if (order <= ORDER_FOREIGN && instruction->kind == INSTRUCTION_OTHER)
			vec__push(place->target->context->arena, &schedule->overdue, *instruction);
		/* After a call, only code of the copy itself shows that it has not ended. */
		if (has_called ? dwarf_haspc(&frame->scope, pc.value) > 0 :
				 order != ORDER_FOREIGN || frame->has_markers)
			certain = schedule->overdue.count;
		if (!has_called && schedule->before_call < certain) {
			schedule->before_call = certain;
			schedule->settled = (struct site){};
		}
		if (!has_called && order == ORDER_SAME && certain && !schedule->settled.section)
			schedule->settled = instruction->site;
		schedule->outlasts_call |= schedule->overdue_calls && order == ORDER_SAME;
		schedule->overdue_calls +=
			instruction->kind == INSTRUCTION_CALL && order == ORDER_EARLIER;
		has_called |= instruction->kind == INSTRUCTION_CALL;
	}
	schedule->overdue.count = certain;
	return schedule;
}

bool is_jumped_to(const struct probe_place *place, struct site from, struct site first,
		  struct site last)
{
	const struct symbol *symbol = place->symbol;
	struct instructions code = {};
	ARENA(scratch);

	if (!symbol ||
	    (site__equal(first, last) &&
	     !may_jump_to(place->target, symbol->site, symbol->size, last)) ||
	    error__ignore(decode_instructions(&scratch, place->target, symbol->site, symbol->size,
					      &code)))
		return false;
	vec_for_each(jump, &code) {
		if (jump->kind == INSTRUCTION_JUMP && jump->has_destination &&
		    site__compare(jump->site, from) >= 0 &&
		    jump->destination.value >= site__address(first).value &&
		    jump->destination.value <= site__address(last).value)
			return true;
	}
	return false;
}
