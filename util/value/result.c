// SPDX-License-Identifier: GPL-2.0
/* A return probe and a probe on a return instruction find the result in the same place. */
#include "util/value/result.h"

#include <errno.h>

#include "arch/result.h"
#include "util/base/string.h"
#include "util/dwarf/die.h"
#include "util/dwarf/returned.h"
#include "util/value/check/dropped-result.h"
#include "util/value/recover/entry-value.h"
#include "util/value/routine/routine.h"

static const char dropped[] =
	"the compiler may have dropped the result, since no caller is seen to use it";

static bool is_at_go_return(struct reader *reader)
{
	return reader->place.kind == PLACE_RETURN && reader->frame.scope.addr &&
	       language_of(&reader->frame.subprogram) == DW_LANG_Go;
}

static bool has_result_type(struct reader *reader)
{
	struct type type;

	return reader->frame.scope.addr && type__of(&reader->frame.subprogram, &type) &&
	       language_of(&reader->frame.subprogram) != DW_LANG_Mips_Assembler;
}

/* Only a place in the caller's frame is the result's own. */
static const char *locate_on_go_stack(struct frame *frame, Dwarf_Die *result,
				      struct location *location)
{
	struct piece piece;

	if (locate_piece(frame, result, (struct bit_range){ 0, 8 }, &piece) ||
	    piece.location.kind != LOCATION_MEMORY || piece.location.term.base != TERM_CFA ||
	    piece.location.term.load_count || piece.location.term.addend < 0)
		return "it is returned on the stack, and the debug info does not say where";
	*location = piece.location;
	return NULL;
}

/* Go lists its results among the parameters. Without @name, this opens the first. */
static bool open_go_result(struct reader *reader, const char *name, struct value *value)
{
	struct frame *frame = &reader->frame;

	die_for_each_child(child, &frame->subprogram) {
		struct result_home home;
		const char *reason;
		struct type type;

		if (!is_result_parameter(&child) || (name && !die__has_name(&child, name)) ||
		    !type__of(&child, &type))
			continue;
		reason = place_go_result(frame, &child, &home);
		value__of_fragments(value, frame, name ?: "$retval", &type, home.fragments);
		if (!reason && home.is_in_memory)
			reason = locate_on_go_stack(frame, &child, &value->location);
		value->reason = reason;
		return true;
	}
	return false;
}

bool open_named_result(struct reader *reader, const char *name, struct value *value)
{
	return is_at_go_return(reader) && open_go_result(reader, name, value);
}

/* A register as it is now. Under a return probe, a TERM_REGISTER means as it was at the entry. */
static struct term after_return(struct reader *reader, const char *name)
{
	const struct result_convention *convention = arch__result_convention(reader->frame.arch);

	if (reader->place.kind == PLACE_RETURN)
		return (struct term){ TERM_REGISTER, name };
	if (!convention || name == arch__register_name(reader->frame.arch, *convention->registers))
		return (struct term){ TERM_OPERAND, "$retval" };
	return (struct term){ TERM_OPERAND, arena__printf(reader->arena, "%%%s", name) };
}

/* The symbol of the function, if the compiler was free to change its result; else NULL. */
static const struct symbol *changeable_function(struct reader *reader)
{
	struct target *target = reader->place.target;
	const struct symbol *function = reader->place.symbol;
	struct image_addr entry;
	struct site site;

	/* The place may be an exit of a function that this one ends by jumping to. */
	if (reader->place.kind == PLACE_RETURN && die__entry(&reader->frame.subprogram, &entry) &&
	    layout__code_at(&target->layout, entry, &site))
		function = symbols__at(target->symbols, site);
	return function && may_change_result(function, &reader->frame.subprogram) ? function : NULL;
}

static const char *doubt_register(struct reader *reader, const char *name)
{
	const struct symbol *function = changeable_function(reader);

	if (!function || keeps_result(reader->place.target, function, &reader->frame.subprogram,
				      register_from_name(reader->frame.arch, name)))
		return NULL;
	return dropped;
}

static bool leaves_alone(const struct flow *flow, const struct arch *arch, unsigned int number)
{
	vec_for_each(instruction, &flow->code) {
		if (instruction->kind != INSTRUCTION_RETURN &&
		    instruction__effect(instruction, arch).changed & register_bit(number))
			return false;
	}
	return true;
}

/* The register that has, at every exit, what the register @number brought; or NULL. */
static const char *holder_at_exits(struct frame frame, unsigned int number)
{
	const struct flow *flow = NULL;
	const char *holder = NULL;
	bool is_untouched;
	u32 node;

	if (frame.routine && die__entry(&frame.subprogram, &frame.pc))
		flow = routine__flow(&frame, &node);
	is_untouched = flow && leaves_alone(flow, frame.arch, number);
	for (node = 0; flow && node < flow->code.count; node++) {
		struct term term = { TERM_REGISTER, arch__register_name(frame.arch, number) };
		enum instruction_kind kind = flow->code.items[node].kind;

		frame = frame_before(&frame, flow__address(flow, node));
		if (kind == INSTRUCTION_JUMP && flow->nodes[node].leaves)
			return NULL;
		if (kind != INSTRUCTION_RETURN)
			continue;
		if ((!is_untouched && !trace_entry_value(&frame, number, &term)) ||
		    term.base != TERM_REGISTER || term.is_cut || (holder && holder != term.name))
			return NULL;
		holder = term.name;
	}
	return holder;
}

static const char *locate_in_memory(struct reader *reader, struct location *location)
{
	const struct result_convention *convention = arch__result_convention(reader->frame.arch);
	const char *holder = arch__register_name(reader->frame.arch, convention->registers[0]);

	if (!convention->returns_address)
		holder = changeable_function(reader) ?
				 NULL :
				 holder_at_exits(reader->frame, convention->address);
	if (!holder)
		return "it is in the caller's memory, and no register is known to point to it any more";
	*location = (struct location){ LOCATION_MEMORY, after_return(reader, holder) };
	return doubt_register(reader, holder) ?
		       "it is in the caller's memory, and the compiler may not return its address" :
		       NULL;
}

static void open_record(struct reader *reader, struct type *type, struct value *value)
{
	struct result_home home;
	const char *reason = place_record_result(&reader->frame, type, &home), *last = NULL;

	if (dwarf_hasattr_integrate(&reader->frame.subprogram, DW_AT_calling_convention))
		reason = "the function does not follow the usual calling convention";
	vec_for_each(fragment, &home.fragments) {
		if (fragment->reason)
			continue;
		last = fragment->term.name;
		fragment->term = after_return(reader, last);
	}
	value__of_fragments(value, &reader->frame, "$retval", type, home.fragments);
	if (!reason && home.is_in_memory)
		reason = locate_in_memory(reader, &value->location);
	/* Where a compiler drops one of two registers, it is the last that falls free. */
	value->reason = reason ?: last ? doubt_register(reader, last) : NULL;
}

static void open_scalar(struct reader *reader, struct type *type, struct value *value)
{
	const struct arch *arch = reader->frame.arch;
	const struct result_convention *convention = arch__result_convention(arch);
	const char *name = convention ? arch__register_name(arch, convention->registers[0]) : NULL;
	enum type_class class = type__class(type);
	const char *reason;

	if (class == TYPE_FLOAT || type__encoding(type) == DW_ATE_decimal_float)
		reason = REASON_FLOAT_RESULT;
	else if (type__size(type) > arch->pointer_size || class > TYPE_REFERENCE ||
		 (!name && reader->place.kind == PLACE_RETURN))
		reason = "it is not returned in one integer register";
	else
		reason = doubt_register(reader, name);
	value__of_term(value, &reader->frame, "$retval", type,
		       reason ? (struct term){} : after_return(reader, name));
	value->reason = reason ?: value->reason;
}

struct error *find_result(struct reader *reader, struct value *value)
{
	struct type type;

	if (is_at_go_return(reader) && open_go_result(reader, NULL, value))
		return NULL;
	if (!type__of(&reader->frame.subprogram, &type))
		return error__new(ENOENT, "%s returns no value.", reader->place.function);
	if (type__class(&type) == TYPE_RECORD)
		open_record(reader, &type, value);
	else
		open_scalar(reader, &type, value);
	return NULL;
}

/* Assembly and code without debug info declare no result, and a cast overrides "void". */
bool is_typed_result(struct reader *reader, const struct probe_argument *argument)
{
	if (!argument->path.count && !streq(argument->expression, "$retval"))
		return false;
	return argument->path.count || has_result_type(reader) || is_at_go_return(reader) ||
	       (!argument->type && reader->frame.scope.addr &&
		is_written_in_c_or_cxx(&reader->frame.subprogram));
}
