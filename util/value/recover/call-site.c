// SPDX-License-Identifier: GPL-2.0
/*
 * Where gcc drops a parameter from a clone, it says at each call what would have been passed. At
 * the clone's entry, the return address tells the calls apart and the caller's registers are
 * intact.
 */
#include "util/value/recover/call-site.h"

#include "util/base/memory.h"
#include "util/dwarf/die.h"
#include "util/dwarf/expression.h"

#define MAX_CALLS 16

struct caller_search {
	struct frame *frame;
	Dwarf_Die parameter;
	const struct expr *return_address;
	const struct expr *value; /* chooses among the calls so far */
	unsigned int calls;
	bool has_tail_call; /* which keeps the return address of another call */
};

static bool has_either(Dwarf_Die *die, unsigned int standard, unsigned int older,
		       Dwarf_Attribute *attribute)
{
	return dwarf_attr(die, standard, attribute) || dwarf_attr(die, older, attribute);
}

/* In the registers of the callee's entry; NULL if it needs those of the caller's. */
static const struct expr *evaluate_in(struct frame caller, Dwarf_Attribute *attribute)
{
	struct expr stack = { EXPR_REGISTER, .number = caller.arch->stack_pointer };
	struct location location;
	const struct expr *value;
	Dwarf_Op *ops;
	size_t count;

	if (dwarf_getlocation(attribute, &ops, &count) ||
	    !evaluate_expression(&caller, attribute, ops, count, 32, &location))
		return NULL;
	value = frame__resolve_cfa(&caller, location.expr);
	if (expr__has(value, EXPR_ENTRY) || expr__has(value, EXPR_AT_ENTRY) ||
	    expr__has(value, EXPR_ABSENT))
		return NULL;
	return expr__replace(
		caller.pool, value, stack,
		expr__add(caller.pool, expr__make(caller.pool, stack), caller.arch->call_pushes));
}

static void add_call(struct caller_search *search, Dwarf_Die *function, Dwarf_Die *call,
		     Dwarf_Die *passed)
{
	struct expr_pool *pool = search->frame->pool;
	struct frame caller = *search->frame;
	const struct expr *value, *is_this_call;
	Dwarf_Attribute attribute;
	Dwarf_Addr resumed;

	search->has_tail_call |=
		has_either(call, DW_AT_call_tail_call, DW_AT_GNU_tail_call, &attribute);
	if (search->calls == MAX_CALLS || !call_site__return_address(call, &resumed) ||
	    !has_either(passed, DW_AT_call_value, DW_AT_GNU_call_site_value, &attribute))
		return;
	caller.pc.value = resumed - 1;
	caller.scope = caller.subprogram = *function;
	caller.at_entry = false;
	caller.aids = NULL;
	value = evaluate_in(caller, &attribute);
	if (!value)
		return;
	is_this_call = expr__binary(pool, EXPR_EQUAL, search->return_address,
				    expr__address(pool, EXPR_IMAGE, resumed), false);
	search->value = expr__select(pool, is_this_call, value, search->value);
	search->calls++;
}

static bool is_for(Dwarf_Die *passed, Dwarf_Die *parameter)
{
	Dwarf_Attribute attribute;
	Dwarf_Die named;

	return (dwarf_tag(passed) == DW_TAG_call_site_parameter ||
		dwarf_tag(passed) == DW_TAG_GNU_call_site_parameter) &&
	       has_either(passed, DW_AT_call_parameter, DW_AT_abstract_origin, &attribute) &&
	       dwarf_formref_die(&attribute, &named) && die__equal(&named, parameter);
}

static void find_calls(struct caller_search *search, Dwarf_Die *function, Dwarf_Die *scope,
		       int depth)
{
	die_for_each_child(child, scope) {
		if (is_for(&child, &search->parameter))
			add_call(search, function, scope, &child);
		else if (depth < MAX_DIE_DEPTH)
			find_calls(search,
				   dwarf_tag(&child) == DW_TAG_subprogram ? &child : function,
				   &child, depth + 1);
	}
}

static const struct expr *find_return_address(struct frame *frame)
{
	Dwarf_Frame *rules __free = debuginfo__frame_at(frame->debuginfo, frame->pc);
	int number = rules ? dwarf_frame_info(rules, NULL, NULL, NULL) : -1;
	struct expr_pool *pool = frame->pool;

	if (frame->arch->call_pushes)
		return expr__load(pool, expr__register(pool, frame->arch->stack_pointer),
				  frame->arch->call_pushes);
	return number < 0 ? NULL : expr__register(pool, number);
}

const struct expr *ask_callers(struct frame *frame, Dwarf_Die *parameter)
{
	struct caller_search search = { frame, *parameter, find_return_address(frame),
					expr__absent(frame->pool, ABSENT_NOT_PASSED, NULL) };
	Dwarf_Die unit;

	if (!search.return_address || !dwarf_diecu(&frame->subprogram, &unit, NULL, NULL))
		return NULL;
	find_calls(&search, &unit, &unit, 0);
	if (!search.calls || search.has_tail_call)
		return NULL;
	return expr__at_entry(frame->pool, search.value);
}
