// SPDX-License-Identifier: GPL-2.0
#include "util/argument/schedule.h"

#include "util/base/string.h"
#include "util/dwarf/block.h"
#include "util/dwarf/die.h"

/* Schedulers move an instruction by less than this many bytes of code. */
#define LOOKAHEAD 512

enum order {
	ORDER_EARLIER,
	ORDER_FOREIGN, /* of the caller: earlier, unless the inlined copy has ended */
	ORDER_SAME,
	ORDER_LATER,
};

bool has_statement_markers(struct frame *frame)
{
	const char *producer = unit_producer(&frame->subprogram);

	return starts_with(producer, "GNU ") && !starts_with(producer, "GNU GIMPLE");
}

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

/* Where the source has the instruction at @pc, compared with the probe. */
static enum order order_of(struct frame *frame, const struct line_table *table,
			   struct image_addr pc)
{
	size_t count = line_table__count_up_to(table, pc);
	struct line_row row = count ? line_table__row(table, count - 1) : (struct line_row){};
	int line, declared = 0;

	if (!row.line.number ||
	    (has_statement_markers(frame) && has_begun_since(frame, table, count, row.line.number)))
		return ORDER_LATER;
	if (dwarf_haspc(&frame->scope, pc.value) <= 0)
		return ORDER_FOREIGN;
	row.address = pc.value;
	line = line_in_scope(&frame->scope, row);
	if (frame->line)
		return line < frame->line  ? ORDER_EARLIER :
		       line == frame->line ? ORDER_SAME :
					     ORDER_LATER;
	dwarf_decl_line(&frame->scope, &declared);
	return line <= declared && has_statement_markers(frame) ? ORDER_EARLIER : ORDER_LATER;
}

void read_schedule(const struct probe_place *place, struct frame *frame, struct schedule *schedule)
{
	struct arena *arena = place->target->context->arena;
	struct instructions code = {};
	struct line_table table;
	size_t certain = 0;
	ARENA(scratch);

	*schedule = (struct schedule){};
	if (!frame->is_optimized || (!frame->line && place->kind != PLACE_INLINED) ||
	    !line_table__open(&table, &frame->scope) ||
	    error__ignore(
		    decode_instructions(&scratch, place->target, place->site, LOOKAHEAD, &code)))
		return;
	vec_for_each(instruction, &code) {
		enum order order = order_of(frame, &table, site__address(instruction->site));
		bool is_last = instruction->kind > INSTRUCTION_NOP;

		if (order <= ORDER_FOREIGN && !is_last)
			vec__push(arena, &schedule->overdue, *instruction);
		if (order != ORDER_FOREIGN && certain < schedule->overdue.count) {
			certain = schedule->overdue.count;
			schedule->settled = (struct site){};
		}
		if (order == ORDER_SAME && certain && !schedule->settled.section)
			schedule->settled = instruction->site;
		if (is_last)
			break;
	}
	if (!has_statement_markers(frame))
		schedule->overdue.count = certain;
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
