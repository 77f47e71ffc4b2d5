// SPDX-License-Identifier: GPL-2.0
/* A return probe and a probe on a return instruction find the result in the same place. */
#include "util/value/result.h"

#include <errno.h>

#include "arch/result.h"
#include "util/dwarf/compiler.h"
#include "util/dwarf/die.h"
#include "util/dwarf/entry.h"
#include "util/dwarf/returned.h"
#include "util/value/check/dropped-result.h"
#include "util/value/recover/entry-value.h"
#include "util/value/routine/spot.h"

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
static enum absence locate_on_go_stack(struct frame *frame, Dwarf_Die *result,
				       struct location *location)
{
	struct piece piece;

	if (locate_piece(frame, result, (struct bit_range){ 0, 8 }, &piece) ||
	    piece.location.kind != LOCATION_MEMORY ||
	    !expr_chain__is(expr__chain(piece.location.expr), EXPR_CFA) ||
	    expr__chain(piece.location.expr).offset < 0)
		return ABSENT_RESULT_ON_STACK;
	*location = piece.location;
	return PRESENT;
}

/* Go lists its results among the parameters. Without @name, this opens the first. */
static bool open_go_result(struct reader *reader, const char *name, struct value *value)
{
	struct frame *frame = &reader->frame;

	die_for_each_child(child, &frame->subprogram) {
		struct result_home home;
		enum absence reason;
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

void open_go_results(struct reader *reader, struct value_list *results)
{
	struct strings seen = {};

	if (!is_at_go_return(reader))
		return;
	die_for_each_child(child, &reader->frame.subprogram) {
		const char *name = dwarf_diename(&child);
		struct value value;

		/* The compiler lists some results twice. */
		if (!is_result_parameter(&child) || !name || strings__contains(&seen, name) ||
		    !open_go_result(reader, name, &value))
			continue;
		vec__push(reader->arena, &seen, name);
		vec__push(reader->arena, results, value);
	}
}

bool open_named_result(struct reader *reader, const char *name, struct value *value)
{
	return is_at_go_return(reader) && open_go_result(reader, name, value);
}

/* A register as it is now. Under a return probe, an EXPR_REGISTER means as it was at the entry. */
static const struct expr *after_return(struct reader *reader, unsigned int number)
{
	enum expr_kind kind = reader->place.kind == PLACE_RETURN ? EXPR_REGISTER : EXPR_RESULT;

	return expr__make(reader->pool, (struct expr){ kind, .number = number });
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

static enum absence doubt_register(struct reader *reader, unsigned int number)
{
	const struct symbol *function = changeable_function(reader);

	if (!function || keeps_result(reader->place.target, function, &reader->frame.subprogram,
				      register_from_dwarf(reader->frame.arch, number)))
		return PRESENT;
	return ABSENT_RESULT_DROPPED;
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
static const struct expr *holder_at_exits(struct frame frame, unsigned int number)
{
	const struct routine *routine = NULL;
	const struct flow *flow;
	const struct expr *holder = NULL, *here;
	bool is_untouched;
	u32 node;

	if (frame.target && die__entry(&frame.subprogram, &frame.pc))
		routine = frame__routine(&frame, &node);
	flow = routine ? &routine->flow : NULL;
	is_untouched = flow && leaves_alone(flow, frame.arch, number);
	for (node = 0; flow && node < flow->code.count; node++) {
		enum instruction_kind kind = flow->code.items[node].kind;

		frame = frame_before(&frame, flow__address(flow, node));
		if (kind == INSTRUCTION_JUMP && flow->nodes[node].leaves)
			return NULL;
		if (kind != INSTRUCTION_RETURN)
			continue;
		here = is_untouched ? expr__register(frame.pool, number) :
				      trace_entry_value(&frame, number);
		if (!here || here->kind != EXPR_REGISTER ||
		    (holder && holder->number != here->number))
			return NULL;
		holder = here;
	}
	return holder;
}

/* LLVM may turn the address of a result into a plain first argument, but it never drops it. */
static bool keeps_address_first(struct reader *reader)
{
	const struct arch *arch = reader->frame.arch;

	return !is_from_gcc(&reader->frame.subprogram) &&
	       argument_number(arch, arch->results->address) == 1;
}

static enum absence locate_in_memory(struct reader *reader, struct location *location)
{
	const struct result_convention *convention = reader->frame.arch->results;
	const struct expr *holder = expr__register(reader->pool, convention->registers[0]);

	if (reader->computes && (changeable_function(reader) ? keeps_address_first(reader) :
							       !convention->returns_address)) {
		holder = expr__register(reader->pool, convention->address);
		*location = (struct location){ LOCATION_MEMORY,
					       expr__as_at_entry(reader->pool, holder) };
		return PRESENT;
	}
	if (!convention->returns_address)
		holder = changeable_function(reader) ?
				 NULL :
				 holder_at_exits(reader->frame, convention->address);
	if (!holder)
		return ABSENT_RESULT_ADDRESS_LOST;
	*location = (struct location){ LOCATION_MEMORY, after_return(reader, holder->number) };
	return doubt_register(reader, holder->number) ? ABSENT_RESULT_ADDRESS_DROPPED : PRESENT;
}

static void open_record(struct reader *reader, struct type *type, struct value *value)
{
	struct result_home home;
	enum absence reason = place_record_result(&reader->frame, type, &home);
	const struct expr *last = NULL;

	if (has_other_convention(&reader->frame))
		reason = ABSENT_RESULT_CONVENTION;
	vec_for_each(fragment, &home.fragments) {
		if (fragment->expr->kind != EXPR_REGISTER)
			continue;
		last = fragment->expr;
		fragment->expr = after_return(reader, last->number);
	}
	value__of_fragments(value, &reader->frame, "$retval", type, home.fragments);
	if (!reason && home.is_in_memory)
		reason = locate_in_memory(reader, &value->location);
	/* Where a compiler drops one of two registers, it is the last that falls free. */
	value->reason = reason ?: last ? doubt_register(reader, last->number) : PRESENT;
}

/* long long in a 32-bit program, and __int128. */
static void open_two_words(struct reader *reader, struct type *type, struct value *value)
{
	const struct arch *arch = reader->frame.arch;
	u64 word = arch->pointer_size;
	struct fragments halves = {};

	vec__push(reader->arena, &halves,
		  (struct fragment){ 0, word, after_return(reader, arch->result_register) });
	vec__push(
		reader->arena, &halves,
		(struct fragment){ word, word, after_return(reader, arch->high_result_register) });
	value__of_fragments(value, &reader->frame, "$retval", type, halves);
	value->reason =
		doubt_register(reader, arch->results ? arch->high_result_register : NO_REGISTER);
}

static bool is_two_words(struct reader *reader, struct type *type)
{
	const struct arch *arch = reader->frame.arch;

	return reader->computes && arch->high_result_register &&
	       type__class(type) == TYPE_INTEGER && type__encoding(type) != DW_ATE_decimal_float &&
	       type__size(type) == 2ULL * arch->pointer_size;
}

static void open_scalar(struct reader *reader, struct type *type, struct value *value)
{
	const struct arch *arch = reader->frame.arch;
	bool is_known = arch->results;
	enum type_class class = type__class(type);
	enum absence reason;

	if (class == TYPE_FLOAT || type__encoding(type) == DW_ATE_decimal_float)
		reason = ABSENT_RESULT_FLOAT;
	else if (type__size(type) > arch->pointer_size || class > TYPE_REFERENCE ||
		 (!is_known && reader->place.kind == PLACE_RETURN))
		reason = ABSENT_RESULT_WIDE;
	else
		reason = doubt_register(reader, is_known ? arch->result_register : NO_REGISTER);
	value__of_expr(value, &reader->frame, "$retval", type,
		       after_return(reader, arch->result_register));
	value->reason = reason ?: value->reason;
}

struct error *find_result(struct reader *reader, struct reading *reading, struct value *value)
{
	struct type type;

	if (is_at_go_return(reader) && open_go_result(reader, NULL, value))
		return NULL;
	if (!type__of(&reader->frame.subprogram, &type)) {
		reading->reason = ABSENT_NO_RESULT;
		return error__new(ENOENT, "%s returns no value.", reader->place.function);
	}
	if (type__class(&type) == TYPE_RECORD)
		open_record(reader, &type, value);
	else if (is_two_words(reader, &type))
		open_two_words(reader, &type, value);
	else
		open_scalar(reader, &type, value);
	return NULL;
}

/* With less than full debug info, rustc leaves out all types. */
static bool is_rust_with_types(Dwarf_Die *function)
{
	Dwarf_Die unit;

	if (language_of(function) != DW_LANG_Rust || !dwarf_diecu(function, &unit, NULL, NULL))
		return false;
	die_for_each_child(child, &unit) {
		if (dwarf_tag(&child) == DW_TAG_base_type)
			return true;
	}
	return false;
}

/* Assembly and code without debug info declare no result, and a cast overrides "void". */
bool is_typed_result(struct reader *reader, const char *cast)
{
	return has_result_type(reader) || is_at_go_return(reader) ||
	       (!cast && reader->frame.scope.addr &&
		(is_written_in_c_or_cxx(&reader->frame.subprogram) ||
		 is_rust_with_types(&reader->frame.subprogram)));
}
