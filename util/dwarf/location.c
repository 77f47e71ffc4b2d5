// SPDX-License-Identifier: GPL-2.0
#include "util/dwarf/location.h"

#include <errno.h>
#include <string.h>

#include "util/base/memory.h"
#include "util/dwarf/die.h"

#define STACK_DEPTH 16
#define MAX_NESTING 4

struct machine {
	struct frame *frame;
	Dwarf_Attribute *attribute; /* NULL in an unwind rule */
	int nesting;
	struct term stack[STACK_DEPTH];
	size_t depth;
	bool is_value;
};

static struct error *evaluate(struct machine *machine, Dwarf_Op *ops, size_t count,
			      struct location *location);

static struct error *unavailable(const char *reason)
{
	return error__new(ENODATA, "%s", reason);
}

static struct error *malformed(void)
{
	return unavailable("its DWARF expression is malformed");
}

struct error *term__load(struct term *term)
{
	if (term->load_count + 1 >= MAX_LOADS)
		return unavailable("it takes more memory reads than the kernel allows");
	term->loads[term->load_count++] = term->addend;
	term->addend = 0;
	return NULL;
}

static struct error *push(struct machine *machine, struct term term, u64 addend)
{
	if (machine->depth == STACK_DEPTH)
		return malformed();
	term.addend = (s64)(term.addend + addend);
	machine->stack[machine->depth++] = term;
	return NULL;
}

static struct error *push_register(struct machine *machine, u64 number, u64 addend)
{
	const char *name = arch__register_name(machine->frame->debuginfo->file->arch, number);

	if (!name)
		return unavailable(
			"it is in a floating-point or vector register, which probes cannot read");
	return push(machine, (struct term){ TERM_REGISTER, name }, addend);
}

/* Pushes the number that another expression yields, be it a register's value or an address. */
static struct error *push_nested(struct machine *machine, Dwarf_Attribute *attribute, Dwarf_Op *ops,
				 size_t count, u64 addend)
{
	struct machine inner = { machine->frame, attribute, machine->nesting + 1 };
	struct location result;

	if (inner.nesting > MAX_NESTING)
		return malformed();
	TRY(evaluate(&inner, ops, count, &result));
	return push(machine, result.term, addend);
}

static struct error *push_frame_base(struct machine *machine, u64 addend)
{
	Dwarf_Attribute attribute;
	Dwarf_Op *ops;
	size_t count;

	if (!dwarf_attr(&machine->frame->subprogram, DW_AT_frame_base, &attribute) ||
	    dwarf_getlocation_addr(&attribute, machine->frame->pc.value, &ops, &count, 1) <= 0)
		return unavailable("it is on the stack and the function has no frame base here");
	return push_nested(machine, &attribute, ops, count, addend);
}

static struct error *push_cfa(struct machine *machine)
{
	Dwarf_Frame *rules __free =
		debuginfo__frame_at(machine->frame->debuginfo, machine->frame->pc);
	Dwarf_Op *ops;
	size_t count;

	if (!rules || dwarf_frame_cfa(rules, &ops, &count) || !count)
		return unavailable(
			"it is on the stack and there is no unwind information for this address");
	return push_nested(machine, NULL, ops, count, 0);
}

static struct error *push_entry_value(struct machine *machine, Dwarf_Op *op)
{
	Dwarf_Attribute inner;
	Dwarf_Op *ops;
	size_t count;

	if (!machine->frame->at_entry)
		return unavailable("the register that brought it has been overwritten");
	if (dwarf_getlocation_attr(machine->attribute, op, &inner) ||
	    dwarf_getlocation(&inner, &ops, &count))
		return malformed();
	return push_nested(machine, &inner, ops, count, 0);
}

static struct error *push_indexed_address(struct machine *machine, Dwarf_Op *op)
{
	Dwarf_Attribute entry;
	Dwarf_Addr address;

	if (dwarf_getlocation_attr(machine->attribute, op, &entry) ||
	    dwarf_formaddr(&entry, &address))
		return malformed();
	return push(machine, (struct term){ TERM_ADDRESS }, address);
}

static struct error *step_on_top(struct machine *machine, Dwarf_Op *op)
{
	struct term *top = machine->depth ? &machine->stack[machine->depth - 1] : NULL;

	if (!top)
		return malformed();
	if (op->atom == DW_OP_deref)
		return term__load(top);
	if (op->atom == DW_OP_plus_uconst)
		top->addend = (s64)(top->addend + op->number);
	else
		machine->is_value = true;
	return NULL;
}

static struct error *step(struct machine *machine, Dwarf_Op *op)
{
	switch (op->atom) {
	case DW_OP_reg0 ... DW_OP_reg31:
	case DW_OP_regx:
		machine->is_value = true;
		return push_register(
			machine, op->atom == DW_OP_regx ? op->number : (u64)op->atom - DW_OP_reg0,
			0);
	case DW_OP_breg0 ... DW_OP_breg31:
		return push_register(machine, op->atom - DW_OP_breg0, op->number);
	case DW_OP_bregx:
		return push_register(machine, op->number, op->number2);
	case DW_OP_lit0 ... DW_OP_lit31:
		return push(machine, (struct term){ TERM_CONSTANT }, op->atom - DW_OP_lit0);
	case DW_OP_const1u ... DW_OP_consts:
		return push(machine, (struct term){ TERM_CONSTANT }, op->number);
	case DW_OP_addr:
		return push(machine, (struct term){ TERM_ADDRESS }, op->number);
	case DW_OP_addrx:
	case DW_OP_GNU_addr_index:
		return push_indexed_address(machine, op);
	case DW_OP_fbreg:
		return push_frame_base(machine, op->number);
	case DW_OP_call_frame_cfa:
		return push_cfa(machine);
	case DW_OP_entry_value:
	case DW_OP_GNU_entry_value:
		return push_entry_value(machine, op);
	case DW_OP_deref:
	case DW_OP_plus_uconst:
	case DW_OP_stack_value:
		return step_on_top(machine, op);
	case DW_OP_form_tls_address:
	case DW_OP_GNU_push_tls_address:
		return unavailable("it is thread-local");
	default:
		return error__new(
			ENODATA,
			"the compiler describes it by a computation that a probe cannot do (DWARF operator %#x)",
			op->atom);
	}
}

static struct error *evaluate(struct machine *machine, Dwarf_Op *ops, size_t count,
			      struct location *location)
{
	for (size_t i = 0; i < count; i++)
		TRY(step(machine, &ops[i]));
	if (!machine->depth)
		return unavailable("it has been optimized out");
	*location = (struct location){ !machine->is_value, machine->stack[machine->depth - 1] };
	return NULL;
}

static bool is_location_list(Dwarf_Attribute *attribute)
{
	Dwarf_Block block;

	return dwarf_formblock(attribute, &block);
}

/* gcc records its options, of which the last -O counts. */
static bool is_optimized_by_gcc(Dwarf_Die *subprogram)
{
	const char *options, *level = "0";
	Dwarf_Attribute attribute;
	Dwarf_Die unit;

	options = dwarf_formstring(
		dwarf_attr(dwarf_diecu(subprogram, &unit, NULL, NULL), DW_AT_producer, &attribute));
	while (options && (options = strstr(options, " -O")))
		level = options += strlen(" -O");
	return *level != '0';
}

/*
 * One expression for a whole function does not claim to hold during the prologue, except from gcc
 * with variable tracking, which shows in a frame base that is the CFA, and in its options or
 * its location lists.
 */
static bool describes_prologue(Dwarf_Die *subprogram)
{
	Dwarf_Attribute attribute;
	Dwarf_Op *ops;
	size_t count;

	if (dwarf_getlocation(dwarf_attr(subprogram, DW_AT_frame_base, &attribute), &ops, &count) ||
	    !count || ops[0].atom != DW_OP_call_frame_cfa)
		return false;
	die_for_each_child(child, subprogram) {
		if (dwarf_attr(&child, DW_AT_location, &attribute) && is_location_list(&attribute))
			return true;
	}
	return is_optimized_by_gcc(subprogram);
}

static struct error *locate_constant(Dwarf_Attribute *attribute, struct location *location)
{
	Dwarf_Word value;

	if (dwarf_whatform(attribute) == DW_FORM_sdata ?
		    dwarf_formsdata(attribute, (Dwarf_Sword *)&value) :
		    dwarf_formudata(attribute, &value))
		return unavailable("it is a constant that is not a number");
	*location = (struct location){ .term = { TERM_CONSTANT, .addend = (s64)value } };
	return NULL;
}

struct error *locate_variable(struct frame *frame, Dwarf_Die *variable, struct location *location)
{
	Dwarf_Attribute attribute;
	struct machine machine = { frame, &attribute };
	Dwarf_Op *ops;
	size_t count;

	if (!dwarf_attr_integrate(variable, DW_AT_location, &attribute)) {
		if (dwarf_attr_integrate(variable, DW_AT_const_value, &attribute))
			return locate_constant(&attribute, location);
		if (dwarf_hasattr(variable, DW_AT_declaration))
			return unavailable("it is defined in another file");
		return unavailable("it has been optimized out");
	}
	if (dwarf_getlocation_addr(&attribute, frame->pc.value, &ops, &count, 1) <= 0)
		return unavailable("it has been optimized out at this address");
	TRY(evaluate(&machine, ops, count, location));
	location->needs_prologue = location->in_memory && location->term.base == TERM_REGISTER &&
				   !is_location_list(&attribute) &&
				   !describes_prologue(&frame->subprogram);
	return NULL;
}
