// SPDX-License-Identifier: GPL-2.0
/*
 * Parameters where a function begins. Debug info often gives one stack slot for the whole
 * function, which holds garbage until the parameter is stored there. In unoptimized code that has
 * happened by the end of the prologue. In optimized code nothing says when, so the parameter is
 * taken from where the calling convention puts it, or not at all.
 */
#include "util/dwarf/entry.h"

#include "util/base/string.h"
#include "util/dwarf/die.h"
#include "util/dwarf/line.h"
#include "util/dwarf/member.h"
#include "util/dwarf/view.h"

#define WORD_BITS 64

const char REASON_IN_PROLOGUE[] = "the prologue has yet to store it on the stack";

static const char not_stored[] =
	"the debug info knows only its stack slot, which is filled after this address";

unsigned int argument_number(const struct arch *arch, const char *register_name)
{
	for (unsigned int i = 0; i < arch->argument_register_count; i++) {
		if (streq(arch__register_name(arch, arch->argument_registers[i]), register_name))
			return i + 1;
	}
	return 0;
}

static const char *producer_of(Dwarf_Die *die)
{
	Dwarf_Attribute attribute;
	Dwarf_Die unit;

	return dwarf_formstring(dwarf_attr(dwarf_diecu(die, &unit, NULL, NULL), DW_AT_producer, &attribute)) ?:
		       "";
}

/* gcc records its options, of which the last -O counts. clang marks optimized functions. */
static bool is_optimized(Dwarf_Die *subprogram)
{
	const char *options = producer_of(subprogram), *level = "0";
	Dwarf_Attribute attribute;

	if (!starts_with(options, "GNU ") && (dwarf_hasattr(subprogram, DW_AT_call_all_calls) ||
					      dwarf_hasattr(subprogram, DW_AT_GNU_all_call_sites)))
		return true;
	while ((options = strstr(options, " -O")))
		level = options += strlen(" -O");
	die_for_each_child(child, subprogram) {
		if (dwarf_tag(&child) == DW_TAG_formal_parameter &&
		    dwarf_attr(&child, DW_AT_location, &attribute) && is_location_list(&attribute))
			return true;
	}
	return *level != '0';
}

/* Whether the function itself has to put the parameter there. */
static bool is_filled_by_callee(struct frame *frame, const struct piece *piece)
{
	const struct term *term = &piece->location.term;

	if (piece->is_tracked)
		return false;
	if (term->base == TERM_CFA)
		return term__first_offset(term) < (s64)frame->arch->stack_arguments;
	if (term->base != TERM_REGISTER || argument_number(frame->arch, term->name))
		return false;
	return piece->location.kind == LOCATION_MEMORY ||
	       (starts_with(producer_of(&frame->subprogram), "GNU ") &&
		!is_optimized(&frame->subprogram));
}

static bool is_integer(struct type *type)
{
	enum type_class class = type__class(type);

	return (class == TYPE_INTEGER || class == TYPE_POINTER || class == TYPE_REFERENCE) &&
	       type__size(type) <= WORD_BITS / 8;
}

/* Every 64-bit ABI passes a C struct of up to two words of integers as it does the words. */
static unsigned int words_of_record(struct type *record)
{
	u64 size = type__size(record);
	struct members members = {};
	ARENA(scratch);

	if (size > 2 * WORD_BITS / 8 || !is_written_in_c(&record->die) ||
	    error__ignore(type__members(&scratch, record, &members)))
		return 0;
	vec_for_each(member, &members) {
		struct type type;

		if (!type__of(&member->die, &type) || !is_integer(&type) || !type__size(&type) ||
		    member->offset % type__size(&type))
			return 0;
	}
	return dwarf_hasattr(&record->die, DW_AT_alignment) ? 0 : (size + 7) / 8;
}

bool is_returned_in_register(const struct frame *frame, struct type *type)
{
	if (type__class(type) == TYPE_RECORD)
		return frame->arch->pointer_size * 8 == WORD_BITS && !frame->is_big_endian &&
		       words_of_record(type) == 1;
	return is_integer(type) && type__size(type) <= frame->arch->pointer_size;
}

/* How many integer slots a value takes; -1 if that is not plain. */
static int slots_of(const struct arch *arch, Dwarf_Die *die)
{
	struct type type;

	if (!type__of(die, &type))
		return -1;
	if (type__class(&type) == TYPE_FLOAT && type__size(&type) <= WORD_BITS / 8)
		return arch->floats_use_argument_slots;
	if (type__class(&type) == TYPE_RECORD)
		return (int)words_of_record(&type) ?: -1;
	return is_integer(&type) ? 1 : -1;
}

/* The slot of the first word of @parameter: the registers, then the stack. Or -1. */
static int find_slot(struct frame *frame, Dwarf_Die *parameter)
{
	Dwarf_Die function = die__origin(&frame->subprogram), wanted = die__origin(parameter);
	int slot = 0, registers = (int)frame->arch->argument_register_count, floats = 0;
	struct type type;

	/* A large result takes a hidden argument. */
	if (type__of(&function, &type) && slots_of(frame->arch, &function) < 0)
		return -1;
	die_for_each_child(child, &function) {
		int slots;

		if (dwarf_tag(&child) != DW_TAG_formal_parameter)
			continue;
		slots = slots_of(frame->arch, &child);
		floats += !slots;
		if (slots < 0 || floats > registers ||
		    (slot < registers && slot + slots > registers))
			return -1;
		if (die__equal(&child, &wanted))
			return type__of(&child, &type) && type__class(&type) != TYPE_FLOAT ? slot :
											     -1;
		slot += slots;
	}
	return -1;
}

static bool locate_by_convention(struct frame *frame, Dwarf_Die *parameter, struct bit_range bits,
				 struct piece *piece)
{
	const struct arch *arch = frame->arch;
	int first = find_slot(frame, parameter);
	u64 slot = first + bits.start / WORD_BITS;

	if (first < 0 || arch->pointer_size * 8 != WORD_BITS || frame->is_big_endian ||
	    !is_written_in_c_or_cxx(&frame->subprogram) ||
	    dwarf_hasattr_integrate(&frame->subprogram, DW_AT_calling_convention) ||
	    bits.start / WORD_BITS >= (u64)slots_of(arch, parameter) ||
	    bits.start % WORD_BITS + bits.size > WORD_BITS)
		return false;
	*piece = (struct piece){ .offset = bits.start % WORD_BITS, .size = WORD_BITS };
	if (slot < arch->argument_register_count) {
		piece->location.kind = LOCATION_VALUE;
		return !frame__register(frame, arch->argument_registers[slot], 0,
					&piece->location.term);
	}
	piece->location.term.base = TERM_CFA;
	piece->location.term.addend =
		(s64)(arch->stack_arguments + (slot - arch->argument_register_count) * 8);
	return true;
}

/* clang describes an argument on the stack only from the end of the prologue on. */
static bool locate_in_callers_frame(struct frame *frame, Dwarf_Die *parameter,
				    struct bit_range bits, struct piece *piece)
{
	struct term *term = &piece->location.term;
	struct frame later = *frame;

	later.at_entry = false;
	return prologue_end(&frame->subprogram, frame->pc, &later.pc) &&
	       !locate_piece(&later, parameter, bits, piece) &&
	       piece->location.kind == LOCATION_MEMORY &&
	       (term->base == TERM_CFA || frame__relate_to_cfa(&later, term)) &&
	       term__first_offset(term) >= (s64)frame->arch->stack_arguments;
}

static const char *locate_at_entry(struct frame *frame, Dwarf_Die *parameter, struct bit_range bits,
				   struct piece *piece)
{
	const char *reason = locate_piece(frame, parameter, bits, piece);
	bool optimized;

	if (reason ? !piece->is_tracked : !is_filled_by_callee(frame, piece))
		return reason;
	optimized = is_optimized(&frame->subprogram);
	if (!optimized && !frame->is_fixed)
		return REASON_IN_PROLOGUE;
	if (reason && locate_in_callers_frame(frame, parameter, bits, piece))
		return NULL;
	if ((frame->is_exported || !optimized) &&
	    locate_by_convention(frame, parameter, bits, piece))
		return NULL;
	return reason ?: optimized ? not_stored : REASON_IN_PROLOGUE;
}

static bool is_in_prologue(struct frame *frame)
{
	struct image_addr entry, end;

	return die__entry(&frame->subprogram, &entry) && frame->pc.value >= entry.value &&
	       prologue_end(&frame->subprogram, entry, &end) && frame->pc.value < end.value &&
	       !is_optimized(&frame->subprogram);
}

const char *locate_variable(struct frame *frame, Dwarf_Die *variable, struct bit_range bits,
			    struct piece *piece)
{
	bool is_parameter = dwarf_tag(variable) == DW_TAG_formal_parameter;
	bool is_inlined = !die__equal(&frame->scope, &frame->subprogram);
	const char *reason;

	if (is_parameter && frame->at_entry && !is_inlined)
		return locate_at_entry(frame, variable, bits, piece);
	reason = locate_piece(frame, variable, bits, piece);
	if (reason || piece->location.kind != LOCATION_MEMORY || !is_filled_by_callee(frame, piece))
		return reason;
	if (frame->at_entry ||
	    (is_parameter && is_inlined && frame->opens_scope && is_optimized(&frame->subprogram)))
		return not_stored;
	return is_parameter && !is_inlined && is_in_prologue(frame) ? not_stored : NULL;
}
