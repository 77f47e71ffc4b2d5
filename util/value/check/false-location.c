// SPDX-License-Identifier: GPL-2.0
/*
 * Optimized code in which a variable's location is not yet, or no longer, true at the probe:
 *
 *	n = a + b;	its "add" is scheduled behind the first instruction of the next line
 *	use(n);		<- the probe: the debug info names a register that still holds a
 */
#include "util/value/check/false-location.h"

#include <limits.h>

#include "util/code/effect.h"
#include "util/dwarf/compiler.h"
#include "util/dwarf/die.h"
#include "util/dwarf/entry.h"
#include "util/dwarf/view.h"
#include "util/value/routine/routine.h"
#include "util/value/routine/usage.h"

#define NOT_A_REGISTER UINT_MAX

static bool may_change(const struct instruction *instruction, const struct arch *arch,
		       unsigned int number)
{
	u64 changed = instruction__effect(instruction, arch).changed;

	return changed == ALL_REGISTERS ||
	       changed & register_bit(register_from_dwarf(arch, number));
}

struct expression {
	Dwarf_Op *ops;
	size_t count; /* 0 if the variable has no location there */
};

static struct expression expression_at(struct frame frame, u64 pc, Dwarf_Die *variable)
{
	struct expression found;
	Dwarf_Attribute list;

	frame.view = pc == frame.pc.value ? frame.view : 0;
	frame.pc.value = pc;
	if (!dwarf_attr(variable, DW_AT_location, &list) ||
	    !select_expression(&frame, variable, &list, &found.ops, &found.count))
		return (struct expression){};
	return found;
}

static bool same_expression(struct expression a, struct expression b)
{
	for (size_t i = 0; a.count == b.count && i < a.count; i++) {
		if (a.ops[i].atom != b.ops[i].atom || a.ops[i].number != b.ops[i].number)
			return false;
	}
	return a.count == b.count;
}

/* The DWARF number of the integer register that @op uses. */
static unsigned int register_of(const Dwarf_Op *op, const struct arch *arch)
{
	u64 number = op->number;

	if (op->atom >= DW_OP_reg0 && op->atom <= DW_OP_breg31)
		number = (op->atom - DW_OP_reg0) % 32;
	else if (op->atom != DW_OP_regx && op->atom != DW_OP_bregx)
		return NOT_A_REGISTER;
	return arch__register_name(arch, number) ? arch__plain_register(arch, number) :
						   NOT_A_REGISTER;
}

static bool may_change_operand(const struct instruction *instruction, const struct arch *arch,
			       struct expression expression)
{
	for (const Dwarf_Op *op = expression.ops; op < expression.ops + expression.count; op++) {
		unsigned int number = register_of(op, arch);

		if (number != NOT_A_REGISTER && may_change(instruction, arch, number))
			return true;
	}
	return false;
}

static bool names_register(const Dwarf_Op *op)
{
	return op->atom == DW_OP_regx || (op->atom >= DW_OP_reg0 && op->atom <= DW_OP_reg31);
}

static bool is_register(struct expression expression)
{
	return expression.count == 1 && names_register(expression.ops);
}

/* Whether @instruction only extends the variable within its register, as "movslq %edi,%rdi". */
static bool only_widens(const struct instruction *instruction, const struct arch *arch,
			struct expression expression, Dwarf_Die *variable)
{
	struct copy copy = instruction__effect(instruction, arch).copies[0];
	struct type type;

	return is_register(expression) && copy.size && copy.from == copy.to &&
	       copy.to == register_from_dwarf(arch, register_of(expression.ops, arch)) &&
	       type__of(variable, &type) && type__size(&type) <= copy.size;
}

/*
 * Whether an overdue instruction writes the register in which the variable is and stays. Without
 * markers it also counts if the location ends at such an instruction, which may be the one that
 * sets the variable.
 */
static bool is_set_late(struct frame *frame, const struct schedule *schedule, Dwarf_Die *variable)
{
	struct expression now = {};

	if (schedule->overdue.count)
		now = expression_at(*frame, frame->pc.value, variable);
	for (size_t i = 0; now.count && i < schedule->overdue.count; i++) {
		const struct instruction *instruction = &schedule->overdue.items[i];
		u64 after = site__address(instruction->site).value + instruction->length;
		bool is_written = may_change_operand(instruction, frame->arch, now) &&
				  !only_widens(instruction, frame->arch, now, variable);

		if (!same_expression(now, expression_at(*frame, after, variable)))
			return i < schedule->before_call && !has_statement_markers(frame) &&
			       (frame->line || is_written);
		if (is_written)
			return true;
	}
	return false;
}

/* A call leaves a new value only in the registers of results: the first, or those of arguments. */
static bool may_fill(const struct instruction *instruction, const struct arch *arch,
		     unsigned int number)
{
	if (instruction->kind == INSTRUCTION_CALL)
		return argument_number(arch, number) || !number;
	return may_change(instruction, arch, number);
}

/*
 * clang may record an assignment long after its instruction, and name the old value until then. The
 * sign: the variable next moves to a register that is already filled at the probe, although its
 * present location is not being overwritten.
 */
static bool is_noted_late(struct frame *frame, const struct schedule *schedule, Dwarf_Die *variable)
{
	const struct instructions *run = &schedule->run;
	struct expression now, next = {};
	const struct instruction *last;
	unsigned int number;

	if (!run->count || !frame->line || is_from_gcc(&frame->subprogram))
		return false;
	now = expression_at(*frame, frame->pc.value, variable);
	for (last = run->items; now.count && last + 1 < run->items + run->count; last++) {
		next = expression_at(*frame, site__address(last[1].site).value, variable);
		if (!same_expression(now, next))
			break;
	}
	number = is_register(next) ? register_of(next.ops, frame->arch) : NOT_A_REGISTER;
	if (number == NOT_A_REGISTER || same_expression(now, next) ||
	    number == register_of(now.ops, frame->arch) ||
	    (is_register(now) && may_change_operand(last, frame->arch, now)))
		return false;
	for (const struct instruction *instruction = run->items; instruction <= last;
	     instruction++) {
		if (may_fill(instruction, frame->arch, number))
			return false;
	}
	return true;
}

/* clang may name a parameter's register after the inlined code has put something else there. */
static bool is_reused_by_callee(struct frame *frame, Dwarf_Die *parameter, struct expression now,
				unsigned int number)
{
	u32 node;
	const struct flow *flow = routine__flow(frame, &node);

	for (; flow && node && !flow->nodes[node].is_jumped_to; node--) {
		const struct instruction *last = &flow->code.items[node - 1];
		struct effect effect = instruction__effect(last, frame->arch);

		if (may_change(last, frame->arch, number))
			return effect.changed != ALL_REGISTERS && !effect.copies[0].size &&
			       dwarf_haspc(&frame->scope, flow__address(flow, node - 1)) > 0 &&
			       !same_expression(
				       now,
				       expression_at(*frame, flow__address(flow, node), parameter));
	}
	return false;
}

/* gcc may name a parameter's slot before the copy's own code has filled it. */
static bool is_stored_by_callee(struct frame *frame, const struct schedule *schedule,
				Dwarf_Die *parameter)
{
	struct piece piece;
	s64 slot, offset;

	if (locate_piece(frame, parameter, (struct bit_range){ 0, 8 }, &piece) ||
	    !piece__frame_offset(&piece, frame, &slot))
		return false;
	vec_for_each(instruction, &schedule->run) {
		struct frame there = frame_before(frame, site__address(instruction->site).value);
		struct effect effect = instruction__effect(instruction, frame->arch);

		if (instruction->kind == INSTRUCTION_CALL)
			break;
		if (effect__stores_plainly(&effect) &&
		    access__frame_offset(&effect.access, &there, &offset) &&
		    (u64)slot - offset < effect.access.size)
			return true;
	}
	return false;
}

static enum absence doubt_at_inlined_entry(struct frame *frame, const struct schedule *schedule,
					   Dwarf_Die *parameter)
{
	struct expression now = expression_at(*frame, frame->pc.value, parameter);

	if (is_from_gcc(&frame->subprogram))
		return is_stored_by_callee(frame, schedule, parameter) ? ABSENT_SET_LATER : PRESENT;
	for (size_t i = 0; i < now.count; i++) {
		unsigned int number = register_of(&now.ops[i], frame->arch);

		if (names_register(&now.ops[i]) && number != NOT_A_REGISTER &&
		    is_reused_by_callee(frame, parameter, now, number))
			return ABSENT_REUSED_REGISTER;
	}
	return PRESENT;
}

enum absence doubt_variable(struct frame *frame, const struct schedule *schedule,
			    struct variable *variable)
{
	Dwarf_Attribute location;

	if (is_set_late(frame, schedule, &variable->die))
		return ABSENT_SET_LATER;
	if (is_noted_late(frame, schedule, &variable->die))
		return ABSENT_PREVIOUS_VALUE;
	if (!variable->is_parameter || !frame->is_optimized ||
	    die__equal(&frame->scope, &frame->subprogram))
		return PRESENT;
	if (!frame->line)
		return doubt_at_inlined_entry(frame, schedule, &variable->die);
	if (is_from_gcc(&frame->subprogram) &&
	    dwarf_attr(&variable->die, DW_AT_location, &location) && is_location_list(&location) &&
	    is_address_taken(frame, variable->name))
		return ABSENT_ADDRESS_TAKEN;
	return PRESENT;
}
