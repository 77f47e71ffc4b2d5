// SPDX-License-Identifier: GPL-2.0
#include "util/value/routine/routine.h"

#include "util/dwarf/die.h"
#include "util/dwarf/view.h"
#include "util/place/line/body.h"
#include "util/source/tokens.h"

/* A reader keeps its flow, and a command may open many readers. */
#define MAX_FOLLOWED_BYTES (128 << 10)

static void build_flow(struct routine *routine, Dwarf_Die subprogram)
{
	struct arena *arena = routine->target->context->arena;
	struct code_ranges ranges = {};
	struct image_addr entry;
	u64 size = 0;

	die_code_ranges(arena, routine->target, &subprogram, &ranges);
	vec_for_each(range, &ranges)
		size += range->end - range->start;
	if (size > MAX_FOLLOWED_BYTES || !die__entry(&subprogram, &entry) ||
	    error__ignore(
		    flow__build(&routine->flow, arena, routine->target, &ranges, entry.value)))
		routine->flow = (struct flow){};
}

const struct flow *routine__flow(const struct frame *frame, u32 *node)
{
	struct routine *routine = frame->routine;

	if (!routine->has_tried_flow)
		build_flow(routine, frame->subprogram);
	routine->has_tried_flow = true;
	return flow__find(&routine->flow, frame->pc.value, node) ? &routine->flow : NULL;
}

/* Gives the instructions of @die the line @line, or if that is 0 their own. */
static void label_nodes(struct routine *routine, Dwarf_Die *die, int line)
{
	const struct flow *flow = &routine->flow;
	Dwarf_Addr base, start, end;

	for (ptrdiff_t next = 0; (next = dwarf_ranges(die, next, &base, &start, &end)) > 0;) {
		u32 node;

		flow__find(flow, start, &node);
		for (; node < flow->code.count && flow__address(flow, node) < end; node++) {
			struct source_line own = {};

			if (!line)
				line_at(die, (struct image_addr){ flow__address(flow, node) },
					&own);
			routine->lines[node] = line ?: own.number;
		}
	}
}

static void label_inlined_calls(struct routine *routine, Dwarf_Die *scope, int depth)
{
	die_for_each_child(child, scope) {
		u64 line;

		if (dwarf_tag(&child) == DW_TAG_lexical_block && depth < MAX_DIE_DEPTH)
			label_inlined_calls(routine, &child, depth + 1);
		else if (die__number(&child, DW_AT_call_line, &line))
			label_nodes(routine, &child, (int)line);
	}
}

const int *routine__lines(const struct frame *frame)
{
	struct routine *routine = frame->routine;
	Dwarf_Die scope = frame->scope;

	if (routine->lines)
		return routine->lines;
	routine->lines = arena__alloc(routine->flow.arena, routine->flow.node_count, sizeof(int));
	for (size_t i = 0; i < routine->flow.node_count; i++)
		routine->lines[i] = OUTSIDE_SCOPE;
	label_nodes(routine, &scope, 0);
	label_inlined_calls(routine, &scope, 0);
	return routine->lines;
}

/* The user has not asked for the source, and so hears nothing about it. */
static void read_source_quietly(struct routine *routine, const char *path)
{
	struct notes *notes = &routine->target->context->notes;
	size_t note_count = notes->count;

	error__ignore(source__read(routine->target, path, false, &routine->source));
	notes->count = note_count;
}

struct strings routine__text(const struct frame *frame, int *first)
{
	struct routine *routine = frame->routine;
	const struct strings *lines = &routine->source.lines;
	Dwarf_Die scope = frame->scope;
	struct source_line declared = declared_line(routine->target, &scope);
	int last;

	if (declared.file && !routine->has_tried_source)
		read_source_quietly(routine, declared.file);
	routine->has_tried_source = true;
	*first = declared.number;
	if (*first < 1 || (size_t)*first > lines->count)
		return (struct strings){};
	last = source__function_end(&routine->source, *first, frame->line);
	if (last < *first || last < frame->line || (size_t)last > lines->count)
		return (struct strings){};
	return (struct strings){ lines->items + *first - 1, last - *first + 1 };
}

struct frame frame_before(const struct frame *frame, u64 pc)
{
	struct frame there = *frame;

	there.pc.value = pc;
	there.view = LAST_VIEW;
	there.spare_view = 0;
	there.at_entry = false;
	there.aids = NULL;
	return there;
}

static bool relate(const struct expr *address, struct frame *frame, s64 *offset)
{
	struct expr_chain chain = expr__chain(address);
	const struct arch *arch = frame->arch;

	if (chain.loads)
		return false;
	if (chain.kind == EXPR_CFA || frame__relate_to_cfa(frame, &address)) {
		*offset = expr__chain(address).offset;
		return *offset < FROM_STACK_POINTER;
	}
	*offset = FROM_STACK_POINTER + (u32)chain.offset;
	return chain.kind == EXPR_REGISTER && !arch->call_pushes && chain.offset >= 0 &&
	       chain.number == arch->stack_pointer;
}

bool access__frame_offset(const struct memory_access *access, struct frame *frame, s64 *offset)
{
	return access->base < FIRST_FLOAT_REGISTER &&
	       relate(expr__add(frame->pool, expr__register(frame->pool, access->base),
				access->offset),
		      frame, offset);
}

bool piece__frame_offset(const struct piece *piece, struct frame *frame, s64 *offset)
{
	return piece->location.kind == LOCATION_MEMORY &&
	       relate(piece->location.expr, frame, offset);
}
