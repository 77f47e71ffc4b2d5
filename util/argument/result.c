// SPDX-License-Identifier: GPL-2.0
#include "util/argument/result.h"

#include <errno.h>

#include "util/argument/routine.h"
#include "util/base/string.h"
#include "util/dwarf/die.h"
#include "util/dwarf/entry.h"
#include "util/function/split.h"

static bool has_result_type(struct reader *reader)
{
	struct type type;

	return reader->frame.scope.addr && type__of(&reader->frame.subprogram, &type) &&
	       language_of(&reader->frame.subprogram) != DW_LANG_Mips_Assembler;
}

/* Go lists its results among the parameters, and its probes sit on the return instructions. */
static struct error *find_go_result(struct reader *reader, struct value *value)
{
	struct term term = { TERM_REGISTER, reader->frame.arch->go_result_register };
	Dwarf_Die function = die__origin(&reader->frame.subprogram);
	struct type type;

	die_for_each_child(child, &function) {
		if (!is_result_parameter(&child) || !type__of(&child, &type))
			continue;
		value__of_term(value, &reader->frame, "$retval", &type, term);
		if (!term.name || !is_returned_in_register(&reader->frame, &type))
			value->reason = "it is not returned in one integer register";
		return NULL;
	}
	return error__new(ENOENT, "%s returns no value.", reader->place.function);
}

static bool may_drop_result(struct reader *reader)
{
	const struct symbol *symbol = reader->place.symbol;
	struct frame *frame = &reader->frame;

	return symbol && (strstr(symbol->name, ".isra") ||
			  (!symbol->is_global && frame->is_optimized &&
			   strstr(unit_producer(&frame->subprogram), "clang")));
}

static bool has_void_call(Dwarf_Die *scope, u64 return_address, int depth)
{
	die_for_each_child(child, scope) {
		Dwarf_Attribute attribute;
		Dwarf_Addr address;
		Dwarf_Die callee;

		if (!call_site__callee(&child, &callee)) {
			if (depth < MAX_DIE_DEPTH &&
			    has_void_call(&child, return_address, depth + 1))
				return true;
		} else if (!dwarf_formaddr(dwarf_attr(&child, DW_AT_call_return_pc, &attribute) ?:
						   dwarf_attr(&child, DW_AT_low_pc, &attribute),
					   &address) &&
			   address == return_address) {
			return !dwarf_hasattr_integrate(&callee, DW_AT_type);
		}
	}
	return false;
}

/* Whether the code before @node leaves the result register as a void function has left it. */
static bool ends_with_void_call(struct frame *frame, const struct flow *flow, u32 node)
{
	const struct arch *arch = frame->arch;
	u64 result = register_bit(arch == &arch_x86_64 ? 0 : arch->argument_registers[0]);

	for (; node && !flow->nodes[node].is_jumped_to; node--) {
		const struct instruction *last = &flow->code.items[node - 1];

		if (instruction__effect(last, arch).changed & result)
			return last->kind == INSTRUCTION_CALL &&
			       has_void_call(&frame->subprogram, flow__address(flow, node), 0);
	}
	return false;
}

static bool returns_nothing(struct frame *frame)
{
	const struct flow *flow;
	u32 node;

	flow = frame->routine ? routine__flow(frame, &node) : NULL;
	for (node = 0; flow && node < flow->code.count; node++) {
		if (flow->code.items[node].kind == INSTRUCTION_RETURN &&
		    ends_with_void_call(frame, flow, node))
			return true;
	}
	return false;
}

/* The debug info keeps the declared type. gcc renames such a function, and clang does not. */
static void doubt_result(struct reader *reader, struct reading *reading, struct value *value)
{
	const char *name = reader->place.symbol->name;

	if (returns_nothing(&reader->frame))
		value->reason = "the compiler has dropped it, since no caller needs it from there";
	else if (strstr(name, ".isra"))
		vec__push(
			reader->arena, &reading->warnings,
			arena__printf(
				reader->arena,
				"%s is a clone, which returns nothing if its callers ignore the result.",
				name));
	else
		vec__push(
			reader->arena, &reading->warnings,
			arena__printf(
				reader->arena,
				"%s is static, so clang lets it return nothing if its result is ignored or constant.",
				name));
}

struct error *find_result(struct reader *reader, struct reading *reading, struct value *value)
{
	struct type type;

	TRY(reader__need_frame(reader, "$retval"));
	if (reader->place.kind == PLACE_RETURN)
		return find_go_result(reader, value);
	if (!type__of(&reader->frame.subprogram, &type))
		return error__new(ENOENT, "%s returns no value.", reader->place.function);
	value__of_term(value, &reader->frame, "$retval", &type,
		       (struct term){ TERM_OPERAND, "$retval" });
	if (type__class(&type) == TYPE_FLOAT)
		value->reason = "it is in a floating-point register, which probes cannot read";
	else if (!is_returned_in_register(&reader->frame, &type))
		value->reason = "it is not returned in one integer register";
	else if (may_drop_result(reader))
		doubt_result(reader, reading, value);
	return NULL;
}

/* Assembly and code without debug info declare no result, and a cast overrides "void". */
bool is_typed_result(struct reader *reader, const struct probe_argument *argument)
{
	if (!argument->path.count && !streq(argument->expression, "$retval"))
		return false;
	return argument->path.count || has_result_type(reader) ||
	       (reader->place.kind == PLACE_RETURN && reader->frame.scope.addr) ||
	       (!argument->type && reader->frame.scope.addr &&
		is_written_in_c_or_cxx(&reader->frame.subprogram));
}
