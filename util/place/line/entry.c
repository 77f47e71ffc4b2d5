// SPDX-License-Identifier: GPL-2.0
/*
 * Finds every way into an inlined copy. The DWARF gives one entry at most, but the compiler may
 * duplicate a copy's start, or lay its code out of order. gcc marks each duplicate in the line
 * table; for clang, the control flow is followed.
 */
#include "util/place/line/entry.h"

#include "util/dwarf/die.h"
#include "util/dwarf/search.h"
#include "util/place/go.h"
#include "util/place/line/expansion.h"
#include "util/place/line/paths.h"
#include "util/place/line/recursion.h"
#include "util/place/line/walk.h"

/* Copies in one caller lie side by side in the list of starts. */
#define MAX_NEIGHBOURS 16

#define LOOPS_BACK \
	"A jump inside %s leads back to the probed instruction, so one call may hit several times."

/* The real function around the copy at hand. Its other copies come next, so it is read once. */
struct host {
	struct arena arena;
	Dwarf_Die subprogram;
	bool is_read;
	struct body *body; /* NULL if it cannot be read */
	struct flow *flow; /* the same */
	bool has_tried_flow;

	/* The addresses of its statements at one line and column. */
	bool has_marks;
	u64 line;
	u64 column;
	VEC(u64) marks;
};

static bool is_entry_of_a_neighbour(const struct probe_place *place,
				    const struct probe_places *starts, u64 address)
{
	size_t index = place - starts->items;
	Dwarf_Die copy = place->scope, function = die__origin(&copy);

	for (size_t i = index > MAX_NEIGHBOURS ? index - MAX_NEIGHBOURS : 0;
	     i < starts->count && i <= index + MAX_NEIGHBOURS; i++) {
		Dwarf_Die other = starts->items[i].scope;

		if (starts->items[i].kind != PLACE_INLINED || starts->items[i].pc.value != address)
			continue;
		other = die__origin(&other);
		if (die__equal(&other, &function))
			return true;
	}
	return false;
}

static bool host__find_marks(struct host *host, u64 line, u64 column)
{
	Dwarf_Addr base, start, end;
	struct line_table table;

	if (host->has_marks && host->line == line && host->column == column)
		return true;
	if (!line_table__open_for(&table, &host->subprogram, line))
		return false;
	host->has_marks = true;
	host->line = line;
	host->column = column;
	host->marks.count = 0;
	for (ptrdiff_t next = 0;
	     (next = dwarf_ranges(&host->subprogram, next, &base, &start, &end)) > 0;) {
		size_t i =
			start ? line_table__count_up_to(&table, (struct image_addr){ start - 1 }) :
				0;

		for (; i < table.count; i++) {
			struct line_row row = line_table__bare_row(&table, i);

			if (row.address >= end)
				break;
			if (row.is_statement && (u64)row.line.number == line &&
			    (u64)row.column == column)
				vec__push(&host->arena, &host->marks, row.address);
		}
	}
	return true;
}

/* The line at which gcc marks the entries of @copy, or 0. */
static u64 marked_line(Dwarf_Die *copy)
{
	u64 line;

	if (!dwarf_hasattr(copy, DW_AT_entry_pc) || !die__number(copy, DW_AT_decl_line, &line))
		return 0;
	return line;
}

/* A quick test for the rows that add_marked_entries() needs. It saves reading most callers. */
static bool may_be_duplicated(const struct probe_place *place, const struct probe_places *starts,
			      struct host *host)
{
	Dwarf_Die scope = place->scope, *copy = &scope;
	struct image_addr entry;
	u64 line = marked_line(copy), column, last = 0;

	if (!line || !die__entry(copy, &entry) || !die__number(copy, DW_AT_decl_column, &column) ||
	    !host__find_marks(host, line, column))
		return true;
	vec_for_each(mark, &host->marks) {
		if (*mark == entry.value)
			continue;
		if (*mark == last || !is_entry_of_a_neighbour(place, starts, *mark))
			return true;
		last = *mark;
	}
	return false;
}

/* NULL if the copy cannot be read, or if @place is its only entry. */
static struct function_copy *open_copy(struct host *host, const struct probe_place *place,
				       const struct probe_places *starts)
{
	struct debuginfo *debuginfo;
	Dwarf_Die subprogram;

	if (error__ignore(target__debuginfo(place->target, &debuginfo)) ||
	    !debuginfo__subprogram_around(debuginfo, &place->scope, place->pc, &subprogram))
		return NULL;
	if (!die__equal(&subprogram, &host->subprogram)) {
		arena__release(&host->arena);
		*host = (struct host){ .subprogram = subprogram };
	}
	if (!may_be_duplicated(place, starts, host))
		return NULL;
	if (!host->is_read)
		host->body = body__open(&host->arena, place->target, &subprogram);
	host->is_read = true;
	return host->body ? body__copy_of(host->body, &place->scope) : NULL;
}

static const struct flow *host__flow(struct host *host)
{
	if (!host->has_tried_flow) {
		host->has_tried_flow = true;
		host->flow = arena__new(&host->arena, struct flow);
		if (error__ignore(body__flow(host->body, &host->arena, host->flow)))
			host->flow = NULL;
	}
	return host->flow;
}

bool move_to_row(struct probe_place *place, const struct body_row *row)
{
	struct target *target = place->target;
	struct site entry;

	if (!layout__code_at(&target->layout, (struct image_addr){ row->address }, &place->site))
		return false;
	place->symbol = symbols__at(target->symbols, place->site);
	place->view = row->view;
	if (place->symbol && !error__ignore(function_entry(target, place->symbol, &entry)) &&
	    site__compare(place->site, entry) < 0) {
		place->site = entry;
		place->view = 0;
	}
	place->pc = site__address(place->site);
	return true;
}

static void add_entry(const struct probe_place *copy, const struct body_row *row,
		      struct probe_places *places)
{
	struct probe_place place = *copy;

	if (move_to_row(&place, row))
		vec__push(place.target->context->arena, places, place);
}

static void warn_of_mixed_copy(const struct probe_place *place)
{
	context__qualify(
		place->target->context, place->function,
		"The hits of %s may differ from its calls: an inlined copy is mixed up with its caller.",
		place->function);
}

/* The copy's first branch behind the entry @from, if that leads ahead to one of @entries. */
static const struct instruction *find_reentry(const struct flow *flow,
					      const struct function_copy *copy, u64 from,
					      const struct probe_places *entries)
{
	u32 node, head;

	if (!flow__find(flow, from, &node))
		return NULL;
	node = last_of_block(flow, node);
	vec_for_each(entry, entries) {
		if (flow__find(flow, entry->pc.value, &head) &&
		    is_jump_of(flow, copy, node, head) && !flow__is_back_edge(flow, node, head))
			return &flow->code.items[node];
	}
	return NULL;
}

/* Where gcc has merged the duplicates again, one call may pass two markers. */
static void add_distinct_entries(struct host *host, const struct function_copy *copy,
				 const struct probe_places *entries, struct probe_places *places)
{
	vec_for_each(entry, entries) {
		const struct instruction *jump =
			entries->count > 1 && host__flow(host) ?
				find_reentry(host->flow, copy, entry->pc.value, entries) :
				NULL;

		if (jump && !jump->is_conditional && site__equal(jump->site, entry->site))
			continue;
		if (jump)
			warn_of_mixed_copy(entry);
		vec__push(entry->target->context->arena, places, *entry);
	}
}

/* gcc gives a copy one DW_AT_entry_pc, but marks each duplicate with the line that declares it. */
static void add_marked_entries(const struct probe_place *place, struct host *host,
			       struct function_copy *copy, struct probe_places *places)
{
	struct body *body = host->body;
	bool is_from_macro = is_all_at_one_spot(body, copy);
	struct probe_places entries = {};
	u64 column = 0, last = 0;

	if (!die__number(&copy->die, DW_AT_decl_column, &column))
		return;
	vec__push(place->target->context->arena, &entries, *place);
	vec_for_each(item, body__rows_of(body, copy)) {
		const struct body_row *row = *item;

		if (!row->is_statement || row->is_call || (u64)row->column != column ||
		    row->address == copy->entry || row->address == last ||
		    !source_line__equal(row->line, copy->declared))
			continue;
		if (is_from_macro &&
		    !(host__flow(host) && follows_caller(body, host->flow, copy, row)))
			continue;
		add_entry(place, row, &entries);
		last = row->address;
	}
	add_distinct_entries(host, copy, &entries, places);
}

/* Newer clang puts code that several calls share into a copy of its own, on line 0. */
static bool is_merged_copy(const struct probe_place *place)
{
	Dwarf_Die copy = place->scope;
	u64 line;

	return place->kind == PLACE_INLINED && die__number(&copy, DW_AT_call_line, &line) && !line;
}

static void add_walked_entries(const struct probe_place *place, struct host *host,
			       struct function_copy *copy, struct probe_places *places)
{
	ARENA(scratch);
	struct line_walk walk = { &scratch,	host->body,   host__flow(host),
				  copy->caller, copy->called, copy };
	size_t before = places->count;
	struct body_row row = {};

	if (!walk.flow)
		return;
	if (line_walk__find_plain_entry(&walk, &row.address)) {
		add_entry(place, &row, places);
		return;
	}
	line_walk__collect(&walk);
	line_walk__choose(&walk);
	vec_for_each(occurrence, &walk.ours) {
		if (event_of(&walk, occurrence)->is_probed)
			add_entry(place, event_of(&walk, occurrence)->row, places);
	}
	if (walk.miscounts || places->count > before + 1)
		warn_of_mixed_copy(place);
}

/* There may be thousands of copies, each with a line table. */
static void read_lines_ahead(const struct probe_places *starts)
{
	struct expected_lines expected = {};
	ARENA(scratch);

	vec_for_each(start, starts) {
		if (start->kind == PLACE_INLINED)
			vec__push(
				&scratch, &expected,
				(struct expected_line){ start->scope, marked_line(&start->scope) });
	}
	if (expected.count > 1 && starts->items->target->debuginfo)
		debuginfo__expect_lines(starts->items->target->debuginfo, &expected);
}

void add_true_entries(const struct probe_places *starts, struct probe_places *places)
{
	struct host host = {};

	read_lines_ahead(starts);
	vec_for_each(place, starts) {
		struct function_copy *copy =
			place->kind == PLACE_INLINED ? open_copy(&host, place, starts) : NULL;
		Dwarf_Die scope = place->scope;
		size_t before = places->count;

		if (copy && host.body->has_markers)
			add_marked_entries(place, &host, copy, places);
		else if (copy && !dwarf_hasattr(&scope, DW_AT_entry_pc))
			add_walked_entries(place, &host, copy, places);
		if (is_merged_copy(place))
			warn_of_mixed_copy(place);
		if (places->count == before)
			vec__push(place->target->context->arena, places, *place);
	}
	arena__release(&host.arena);
}

/* Whether a jump in @inside leads to the place, and the place leads on to that jump. */
static bool is_looped_to(const struct probe_place *place, const struct code_ranges *whole,
			 const struct code_ranges *inside)
{
	struct flow flow;
	ARENA(scratch);

	if (error__ignore(flow__build(&flow, &scratch, place->target, whole,
				      site__address(place->site).value, NULL)))
		return false;
	vec_for_each(edge, &flow.back_edges) {
		if (edge->head == flow.entry && edge->from < flow.code.count &&
		    flow.code.items[edge->from].kind == INSTRUCTION_JUMP &&
		    code_ranges__contain(inside, flow__address(&flow, edge->from)))
			return true;
	}
	return false;
}

static bool may_jump_from(const struct probe_place *place, const struct code_ranges *ranges)
{
	struct site start;

	vec_for_each(range, ranges) {
		if (layout__code_at(&place->target->layout, (struct image_addr){ range->start },
				    &start) &&
		    may_jump_to(place->target, start, range->end - range->start, place->site))
			return true;
	}
	return false;
}

static bool is_head_of_loop(const struct probe_place *place)
{
	const struct symbol *symbol = place->symbol;
	struct code_ranges whole = {}, inside = {};
	Dwarf_Die scope = place->scope;
	u64 start;
	ARENA(scratch);

	if (place->line || (place->preset && !place->is_cached) || place->kind == PLACE_RETURN ||
	    !symbol)
		return false;
	start = site__address(symbol->site).value;
	vec__push(&scratch, &whole, (struct code_range){ start, start + symbol->size });
	/*
	 * In Go, a call that panics seems to fall through into the code that restarts the stack
	 * check. That jumps to before the probe, and is no loop.
	 */
	if (is_go_code(place->target, place->site))
		start = site__address(place->site).value;
	if (place->kind == PLACE_INLINED && scope.addr)
		die_code_ranges(&scratch, place->target, &scope, &inside);
	else
		vec__push(&scratch, &inside, (struct code_range){ start, whole.items->end });
	return may_jump_from(place, &inside) &&
	       may_jump_to(place->target, symbol->site, symbol->size, place->site) &&
	       is_looped_to(place, &whole, &inside);
}

/* Elsewhere each turn may be a call: by a loop around an inlined copy, or by recursion. */
bool opens_with_loop(const struct probe_place *place)
{
	return place->kind == PLACE_ENTRY && is_head_of_loop(place) &&
	       !is_written_recursively(place);
}

void warn_if_looped_to(const struct probe_place *place)
{
	struct context *context = place->target->context;

	if (!is_head_of_loop(place))
		return;
	if (!place->is_cached && opens_with_loop(place))
		context__miscount(context, place->function, LOOPS_BACK, place->function);
	else
		context__qualify(context, place->function, LOOPS_BACK, place->function);
}
