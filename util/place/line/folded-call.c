// SPDX-License-Identifier: GPL-2.0
/*
 * Finds calls that the compiler has worked out, merged or dropped. The debug info has no record of
 * them, so the calls in the source of each caller are held against those in its code.
 *
 *	n = width(p) + width(p);	two calls here, and one inlined copy
 */
#include "util/place/line/folded-call.h"

#include "util/base/string.h"
#include "util/code/leaf.h"
#include "util/code/module-branches.h"
#include "util/code/reference.h"
#include "util/dwarf/die.h"
#include "util/dwarf/search.h"
#include "util/lang/demangle.h"
#include "util/source/written-calls.h"

/* A header's function may be in thousands. */
#define MAX_UNITS 4

struct call_search {
	struct arena *arena;
	struct target *target;
	struct function_copy *callee;
	const char *name;
	const char *main_file; /* of the unit */
	struct strmap by_caller;
};

/* One statement in one copy of a caller. */
struct written_call {
	struct body *body;
	struct function_copy *caller;
	const struct calling_statement *statement;
};

static struct calling_statements read_calls(struct call_search *search, Dwarf_Die *caller)
{
	struct source_line start = declared_line(search->target, caller);
	const struct source *source;

	if (!streq_or_null(start.file, search->main_file) &&
	    !streq_or_null(start.file, search->callee->declared.file))
		return (struct calling_statements){};
	source = sources__get(target__sources(search->target), start.file);
	return find_written_calls(search->arena, &source->lines, start.number, search->name);
}

static const struct calling_statements *calls_in(struct call_search *search, Dwarf_Die *caller)
{
	const char *key = arena__printf(search->arena, "%p", die__origin(caller).addr);
	struct calling_statements *calls = strmap__get(&search->by_caller, key);

	if (!calls) {
		calls = arena__new(search->arena, struct calling_statements);
		*calls = read_calls(search, caller);
		strmap__set(search->arena, &search->by_caller, key, calls);
	}
	return calls;
}

static bool has_caller(struct call_search *search, Dwarf_Die *scope, int depth)
{
	if (die__is_function(scope) && calls_in(search, scope)->count)
		return true;
	die_for_each_child(child, scope) {
		int tag = dwarf_tag(&child);

		if ((tag == DW_TAG_lexical_block || tag == DW_TAG_inlined_subroutine) &&
		    depth < MAX_DIE_DEPTH && has_caller(search, &child, depth + 1))
			return true;
	}
	return false;
}

static bool covers(const struct written_call *call, struct source_line line)
{
	return call->statement->first <= line.number && line.number <= call->statement->last &&
	       streq_or_null(line.file, call->caller->declared.file);
}

static size_t count_inlined(const struct call_search *search, const struct written_call *call)
{
	size_t count = 0;

	vec_for_each(copy, &call->body->copies) {
		count += (*copy)->caller && (*copy)->caller->whole == call->caller &&
			 function_copy__has_same_source(*copy, search->callee) &&
			 covers(call, (*copy)->called);
	}
	return count;
}

/*
 * gcc leaves a row of each statement that can run, and no more than that of a disabled assertion.
 * clang leaves none of one that it has folded.
 */
static bool may_run(const struct written_call *call)
{
	bool needs_code = call->statement->is_argument;

	vec_for_each(row, &call->body->rows) {
		if (covers(call, row->line) && (!needs_code || body__has_code(call->body, row)) &&
		    body__owner(call->body, row)->whole == call->caller)
			return true;
	}
	return body__is_vague(call->body) && !needs_code;
}

static bool is_call_or_tail_call(const struct body *body, const struct instruction *instruction)
{
	if (instruction->kind != INSTRUCTION_JUMP)
		return instruction->kind == INSTRUCTION_CALL;
	return !instruction->has_destination ||
	       !code_ranges__contain(&body->copies.items[0]->ranges,
				     instruction->destination.value);
}

static bool may_be_symbol_of(const char *symbol, const char *function)
{
	return is_mangled(symbol) ? strstr(symbol, function) != NULL :
				    symbol_name__matches(symbol, literal_name(function));
}

static bool is_folded(const struct call_search *search, const struct written_call *call)
{
	size_t found = count_inlined(search, call);
	struct flow flow;
	ARENA(scratch);

	if (found >= call->statement->calls || !may_run(call) ||
	    error__ignore(body__flow(call->body, &scratch, &flow)))
		return false;
	/* Linking changes the instructions, which others share. */
	flow.arena = &scratch;
	flow.code.items =
		memcpy(arena__alloc(&scratch, flow.code.count, sizeof(struct instruction)),
		       flow.code.items, flow.code.count * sizeof(struct instruction));
	link_module_branches(&flow, search->target, INSTRUCTION_CALL);
	link_module_branches(&flow, search->target, INSTRUCTION_JUMP);
	vec_for_each(instruction, &flow.code) {
		const struct body_row *row;
		const char *name;
		struct leaf leaf;

		if (!is_call_or_tail_call(call->body, instruction))
			continue;
		/* One without a name may be it, by way of a register or a stub. */
		name = callee_name(search->target, instruction);
		if (name && !may_be_symbol_of(name, search->name))
			continue;
		/* A call that does something is never left out: several share this one. */
		if (name && (!read_leaf(search->target, instruction, &leaf) || leaf.may_store))
			return false;
		row = body__row_at(call->body, site__address(instruction->site).value);
		found += row && (!row->line.number || covers(call, row->line));
	}
	return found < call->statement->calls;
}

static bool search_body(struct call_search *search, Dwarf_Die *subprogram)
{
	ARENA(scratch);
	struct body *body = body__open(&scratch, search->target, subprogram);

	for (size_t i = 0; body && body->is_optimized && i < body->copies.count; i++) {
		struct function_copy *caller = body->copies.items[i];

		/* Recursion that has become a loop still passes its lines. */
		if (caller->whole != caller ||
		    function_copy__has_same_source(caller, search->callee))
			continue;
		vec_for_each(statement, calls_in(search, &caller->die)) {
			if (is_folded(search, &(struct written_call){ body, caller, statement }))
				return true;
		}
	}
	return false;
}

static bool search_unit(struct call_search *search, Dwarf_Die *unit)
{
	struct dies subprograms = {};

	search->main_file = source_path(search->arena, unit, dwarf_diename(unit) ?: "");
	debuginfo__subprograms_in(search->target->debuginfo, unit, search->arena, &subprograms);
	vec_for_each(subprogram, &subprograms) {
		if (has_caller(search, subprogram, 0) && search_body(search, subprogram))
			return true;
	}
	return false;
}

static bool search_units(struct call_search *search, const struct listing *listing)
{
	const Dwarf_Die *last = NULL;
	int units = 0;

	vec_for_each(body, &listing->bodies) {
		Dwarf_Die *unit = &(*body)->unit;

		if (!(*body)->is_optimized || (last && die__equal(last, unit)) ||
		    !body__has_copy_of(*body, search->callee))
			continue;
		if (units++ == MAX_UNITS)
			break;
		if (search_unit(search, unit))
			return true;
		last = unit;
	}
	return false;
}

bool has_folded_call(const struct listing *listing, struct function_copy *function)
{
	ARENA(scratch);
	struct target *target = listing->target;
	struct call_search search = { &scratch, target, function, dwarf_diename(&function->die) };
	struct arena *arena = target->context->arena;
	const char *key;
	bool *verdict;

	if (!search.name || !function->declared.file)
		return false;
	key = arena__printf(arena, "%s:%d", function->declared.file, function->declared.number);
	verdict = strmap__get(&target->folded_calls, key);
	if (!verdict) {
		verdict = arena__new(arena, bool);
		*verdict = search_units(&search, listing);
		strmap__set(arena, &target->folded_calls, key, verdict);
	}
	return *verdict;
}
