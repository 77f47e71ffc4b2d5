// SPDX-License-Identifier: GPL-2.0
/*
 * Parameters where a function begins. Debug info often gives one stack slot for the whole
 * function, which holds garbage until the parameter is stored there. In unoptimized code that has
 * happened by the end of the prologue. In optimized code nothing says when, so the parameter is
 * taken from where the calling convention puts it, or from the register that the prologue stores.
 */
#include "util/dwarf/entry.h"

#include "util/dwarf/compiler.h"
#include "util/dwarf/copying.h"
#include "util/dwarf/die.h"
#include "util/dwarf/line.h"
#include "util/dwarf/shape.h"

#define WORD_BITS 64

/* The fewest that any 64-bit convention has for arguments. */
#define FLOAT_REGISTERS 8

unsigned int argument_number(const struct arch *arch, u64 register_number)
{
	for (unsigned int i = 0; i < arch->argument_register_count; i++) {
		if (arch->argument_registers[i] == register_number)
			return i + 1;
	}
	return 0;
}

/* Whether the function itself has to put the parameter there. */
static bool is_filled_by_callee(struct frame *frame, const struct piece *piece)
{
	struct expr_chain chain = expr__chain(piece->location.expr);

	if (piece->is_tracked)
		return false;
	if (chain.kind == EXPR_CFA && language_of(&frame->subprogram) == DW_LANG_Go)
		return chain.offset < 0;
	if (chain.kind == EXPR_CFA)
		return chain.offset < (s64)frame->arch->stack_arguments;
	if (chain.kind != EXPR_REGISTER || argument_number(frame->arch, chain.number))
		return false;
	return piece->location.kind == LOCATION_MEMORY ||
	       (is_from_gcc(&frame->subprogram) && !frame->is_optimized);
}

/* Types do not show which classes C++ passes by address. */
static struct argument_shape shape_in_c(Dwarf_Die *die, bool *is_float)
{
	struct argument_shape shape;
	struct type type = {};

	*is_float =
		type__of(die, &type) && type__class(&type) == TYPE_FLOAT && type__size(&type) <= 8;
	shape = shape_of(&type.die);
	if (type.die.addr && (type__class(&type) == TYPE_OTHER ||
			      (type__class(&type) == TYPE_RECORD && !is_written_in_c(die)) ||
			      dwarf_hasattr(&type.die, DW_AT_alignment)))
		shape.is_record = shape.is_irregular = true;
	return shape;
}

static bool find_home(struct frame *frame, Dwarf_Die *parameter, struct argument_home *home)
{
	Dwarf_Die function = die__origin(&frame->subprogram), wanted = die__origin(parameter);
	struct argument_cursor cursor;
	unsigned int floats = 0;
	bool is_float;
	struct argument_shape shape = shape_in_c(&function, &is_float);

	if (frame->arch->pointer_size * 8 != WORD_BITS || frame->is_big_endian ||
	    !is_written_in_c_or_cxx(&frame->subprogram) ||
	    dwarf_hasattr_integrate(&frame->subprogram, DW_AT_calling_convention) ||
	    !argument_cursor__init(&cursor, frame->arch, &shape))
		return false;
	die_for_each_child(child, &function) {
		if (dwarf_tag(&child) == DW_TAG_GNU_formal_parameter_pack)
			break;
		if (dwarf_tag(&child) != DW_TAG_formal_parameter)
			continue;
		shape = shape_in_c(&child, &is_float);
		if (is_float && (die__equal(&child, &wanted) || ++floats > FLOAT_REGISTERS))
			break;
		if (is_float && !frame->arch->floats_use_argument_slots)
			continue;
		shape.is_irregular &= !is_float;
		if (!argument_cursor__next(&cursor, &shape, home))
			break;
		if (die__equal(&child, &wanted))
			return true;
	}
	return false;
}

static bool locate_in_home(struct frame *frame, const struct argument_home *home,
			   struct bit_range bits, struct piece *piece)
{
	const struct arch *arch = frame->arch;
	u64 word = home->is_indirect ? 0 : bits.start / WORD_BITS;
	const struct expr **expr = &piece->location.expr;

	*piece = (struct piece){ .offset = bits.start - word * WORD_BITS, .size = WORD_BITS };
	if (word < home->register_count) {
		piece->location.kind = home->is_indirect ? LOCATION_MEMORY : LOCATION_VALUE;
		*expr = expr__register(frame->pool,
				       arch->argument_registers[home->first_register + word]);
		return home->is_indirect || piece->offset + bits.size <= WORD_BITS;
	}
	*expr = expr__add(frame->pool, expr__register(frame->pool, arch->stack_pointer),
			  home->stack_offset + (word - home->register_count) * 8);
	if (home->is_indirect)
		*expr = expr__load(frame->pool, *expr, 8);
	return home->uses_stack;
}

static bool uses_other_than_arguments(const struct arch *arch, const struct expr *expr)
{
	for (size_t i = 0; i < expr__operand_count(expr); i++) {
		if (uses_other_than_arguments(arch, expr->operands[i]))
			return true;
	}
	return expr->kind == EXPR_REGISTER && !argument_number(arch, expr->number) &&
	       expr->number != arch->stack_pointer && arch__register_name(arch, expr->number);
}

/* gcc starts some location lists too early, with a register that the prologue fills. */
static bool is_impossible_at_entry(struct frame *frame, const struct piece *piece)
{
	return frame->arch->argument_register_count &&
	       uses_other_than_arguments(frame->arch, piece->location.expr) &&
	       is_written_in_c_or_cxx(&frame->subprogram) &&
	       !dwarf_hasattr_integrate(&frame->subprogram, DW_AT_calling_convention);
}

/* clang describes an argument on the stack only from the end of the prologue on. */
static bool locate_in_callers_frame(struct frame *frame, Dwarf_Die *parameter,
				    struct bit_range bits, struct piece *piece)
{
	struct frame later = *frame;
	struct expr_chain chain;
	struct piece found;

	later.at_entry = false;
	if (!prologue_end(&frame->subprogram, frame->pc, &later.pc) ||
	    locate_piece(&later, parameter, bits, &found) || found.location.kind != LOCATION_MEMORY)
		return false;
	frame__relate_to_cfa(&later, &found.location.expr);
	chain = expr__chain(found.location.expr);
	if (chain.kind != EXPR_CFA || chain.offset < (s64)frame->arch->stack_arguments)
		return false;
	*piece = found;
	return true;
}

/*
 * On ppc64le the probe is at the local entry, behind the setup of the TOC pointer. gcc may note an
 * assignment to a parameter before that, so only the global entry shows what was passed.
 */
static enum absence locate_as_passed(struct frame *frame, Dwarf_Die *parameter,
				     struct bit_range bits, struct piece *piece)
{
	struct frame global = *frame;

	if (frame->arch->usual_entry_offset && !frame->view &&
	    die__entry(&frame->subprogram, &global.pc) &&
	    frame->pc.value - global.pc.value == frame->arch->usual_entry_offset &&
	    !locate_piece(&global, parameter, bits, piece))
		return PRESENT;
	return locate_piece(frame, parameter, bits, piece);
}

/* ms_abi has a slot in the caller's frame for each register, which the function itself fills. */
static bool is_in_home_slot(struct frame *frame, const struct argument_home *home,
			    const struct piece *piece)
{
	struct expr_chain chain = expr__chain(piece->location.expr);

	return frame->arch->call_pushes && !home->uses_stack && !piece->is_tracked &&
	       piece->location.kind == LOCATION_MEMORY && expr_chain__is(chain, EXPR_CFA) &&
	       chain.offset >= 0;
}

/* gcc does not say so, but then the first parameter is not where it should be. */
bool has_other_convention(const struct frame *anywhere)
{
	struct frame frame = *anywhere;
	struct argument_home home;
	struct expr_chain chain;
	struct piece piece;

	if (dwarf_hasattr_integrate(&frame.subprogram, DW_AT_calling_convention))
		return true;
	frame.view = 0;
	die_for_each_child(child, &frame.subprogram) {
		if (dwarf_tag(&child) != DW_TAG_formal_parameter)
			continue;
		if (!frame.arch->call_pushes || dwarf_hasattr(&child, DW_AT_abstract_origin) ||
		    !die__entry(&frame.subprogram, &frame.pc) ||
		    !find_home(&frame, &child, &home) || !home.register_count ||
		    locate_piece(&frame, &child, (struct bit_range){ 0, 8 }, &piece))
			return false;
		chain = expr__chain(piece.location.expr);
		return is_in_home_slot(&frame, &home, &piece) ||
		       (chain.kind == EXPR_REGISTER && piece.location.kind == LOCATION_VALUE &&
			argument_number(frame.arch, chain.number) > home.first_register + 1 &&
			is_from_gcc(&frame.subprogram));
	}
	return false;
}

static bool find_copy(struct frame *frame, Dwarf_Die *variable, struct bit_range bits,
		      enum absence reason, struct piece *piece)
{
	return (reason == ABSENT_NOT_HERE || reason == ABSENT_OPTIMIZED_OUT) && frame->aids &&
	       frame->aids->locate_copy(frame, variable, bits, piece);
}

static enum absence locate_at_entry(struct frame *frame, Dwarf_Die *parameter,
				    struct bit_range bits, struct piece *piece)
{
	enum absence reason = locate_as_passed(frame, parameter, bits, piece);
	bool optimized = frame->is_optimized;
	bool is_tracked = piece->is_tracked;
	struct argument_home home;
	bool has_home =
		(frame->keeps_convention || !optimized) && find_home(frame, parameter, &home);

	/* Where there is no location at all, callers may not even pass it. */
	if (reason && !is_tracked)
		return reason;
	if (is_from_gcc(&frame->subprogram) && has_other_convention(frame)) {
		if (!is_tracked && piece->location.kind == LOCATION_MEMORY)
			return optimized || frame->is_fixed ? ABSENT_NOT_STORED :
							      ABSENT_IN_PROLOGUE;
		has_home = false;
	}
	if (reason == ABSENT_COMPUTED && !has_home && is_impossible_at_entry(frame, piece))
		return ABSENT_NOT_STORED;
	if (!reason && !is_filled_by_callee(frame, piece) &&
	    !is_impossible_at_entry(frame, piece) && !(has_home && home.is_indirect))
		return PRESENT;
	if (!optimized && !frame->is_fixed)
		return ABSENT_IN_PROLOGUE;
	if (has_home)
		return locate_in_home(frame, &home, bits, piece) ? PRESENT : ABSENT_SPLIT;
	if (!reason && frame->aids && frame->aids->trace_spill(frame, bits.size, piece))
		return PRESENT;
	if (reason && locate_in_callers_frame(frame, parameter, bits, piece))
		return PRESENT;
	if (find_copy(frame, parameter, bits, reason, piece))
		return PRESENT;
	return reason ?: optimized ? ABSENT_NOT_STORED : ABSENT_IN_PROLOGUE;
}

static bool is_in_prologue(struct frame *frame)
{
	struct image_addr entry, end;

	return die__entry(&frame->subprogram, &entry) && frame->pc.value >= entry.value &&
	       prologue_end(&frame->subprogram, entry, &end) && frame->pc.value < end.value &&
	       !frame->is_optimized;
}

/*
 * clang opens an unoptimized inlined copy that is passed a struct with code of no line, which
 * stores the parameters. @end is behind that, or is the frame's address if the copy has no more.
 */
static bool has_inlined_prologue(struct frame *frame, struct image_addr *end)
{
	struct line_table table;
	size_t next;

	if (frame->is_optimized || !frame->opens_scope || !line_table__open(&table, &frame->scope))
		return false;
	next = line_table__count_up_to(&table, frame->pc);
	if (!next || line_table__row(&table, next - 1).line.number)
		return false;
	for (*end = frame->pc; next < table.count; next++) {
		struct line_row row = line_table__row(&table, next);

		if (dwarf_haspc(&frame->scope, row.address) <= 0)
			break;
		if (row.line.number) {
			end->value = row.address;
			break;
		}
	}
	return true;
}

bool find_body(struct frame *frame, struct image_addr *body)
{
	if (die__equal(&frame->scope, &frame->subprogram))
		return prologue_end(&frame->subprogram, frame->pc, body);
	return has_inlined_prologue(frame, body);
}

static enum absence locate_with_aids(struct frame *frame, Dwarf_Die *variable,
				     struct bit_range bits, struct piece *piece)
{
	enum absence reason = locate_piece(frame, variable, bits, piece);

	if ((!reason || reason == ABSENT_COMPUTED) && piece->is_tracked &&
	    !is_from_gcc(&frame->subprogram))
		piece->location.expr = frame__from_settled_stack(frame, piece->location.expr);
	if (reason == ABSENT_COMPUTED && frame->pool->computes &&
	    piece->location.expr->kind != EXPR_ABSENT)
		reason = PRESENT;
	if ((reason == ABSENT_NOT_HERE || piece->location.kind == LOCATION_VALUE) && frame->aids &&
	    frame->aids->locate_at_home(frame, variable, bits, piece))
		return PRESENT;
	return !frame->at_entry && find_copy(frame, variable, bits, reason, piece) ? PRESENT :
										     reason;
}

/* Statements that need no instruction lie at the entry too, and may assign to a parameter. */
static bool is_assigned_at_entry(struct frame *frame, Dwarf_Die *parameter, struct bit_range bits)
{
	struct frame opening = *frame;
	struct piece passed, now;
	enum absence reason;

	if (!frame->line || !frame->is_optimized)
		return false;
	reason = locate_piece(frame, parameter, bits, &now);
	if (!frame->has_markers)
		return reason == ABSENT_COMPUTED;
	opening.view = 0;
	return reason && reason != locate_piece(&opening, parameter, bits, &passed);
}

static enum absence locate_checked(struct frame *frame, Dwarf_Die *variable, struct bit_range bits,
				   struct piece *piece)
{
	bool is_parameter = dwarf_tag(variable) == DW_TAG_formal_parameter;
	bool is_inlined = !die__equal(&frame->scope, &frame->subprogram);
	struct image_addr body;
	enum absence reason;

	if (is_parameter && frame->at_entry && !is_inlined &&
	    !is_assigned_at_entry(frame, variable, bits)) {
		/* Without markers, nothing tells an assignment from a location that begins late. */
		bool is_inferred = frame->line && frame->is_optimized && !frame->has_markers &&
				   locate_piece(frame, variable, bits, piece);

		reason = locate_at_entry(frame, variable, bits, piece);
		piece->is_inferred = is_inferred;
		return reason;
	}
	if (is_parameter && is_inlined && has_inlined_prologue(frame, &body))
		return frame->is_fixed ? ABSENT_NOT_STORED : ABSENT_IN_PROLOGUE;
	reason = locate_with_aids(frame, variable, bits, piece);
	if (!reason && is_parameter && frame->at_entry && is_impossible_at_entry(frame, piece))
		return ABSENT_NOT_STORED;
	if (reason || piece->location.kind != LOCATION_MEMORY || !is_filled_by_callee(frame, piece))
		return reason;
	if (frame->at_entry ||
	    (is_parameter && is_inlined && frame->opens_scope && frame->is_optimized))
		return ABSENT_NOT_STORED;
	return is_parameter && !is_inlined && is_in_prologue(frame) ? ABSENT_NOT_STORED : PRESENT;
}

/* Whether the caller passes the address of a copy. Rust does so unless it follows C. */
static enum copying passing_of(struct frame *frame, Dwarf_Die *parameter, struct type *type)
{
	struct argument_home home;

	if (language_of(parameter) == DW_LANG_Rust)
		return type__size(type) > 2ULL * frame->arch->pointer_size ? COPYING_UNKNOWN :
									     COPIED_AS_BYTES;
	if (!is_written_in_c_or_cxx(parameter))
		return COPIED_AS_BYTES;
	if (has_other_convention(frame) && type__size(type) > frame->arch->pointer_size)
		return COPYING_UNKNOWN;
	return find_home(frame, parameter, &home) && home.is_indirect ? COPIED_BY_CODE :
									copying_of(type);
}

/* If that address comes on the stack, LLVM may name its slot as the parameter itself. */
static enum absence follow_passed_address(struct frame *frame, Dwarf_Die *variable,
					  struct piece *piece)
{
	const struct expr *slot = piece->location.expr;
	enum copying passing;
	struct type type;

	if (piece->location.kind != LOCATION_MEMORY ||
	    dwarf_tag(variable) != DW_TAG_formal_parameter || !type__of(variable, &type) ||
	    type__class(&type) != TYPE_RECORD || piece->size != type__size(&type) * 8 ||
	    is_from_gcc(&frame->subprogram))
		return PRESENT;
	frame__relate_to_cfa(frame, &slot);
	if (!expr_chain__is(expr__chain(slot), EXPR_CFA) ||
	    expr__chain(slot).offset < (s64)frame->arch->stack_arguments)
		return PRESENT;
	passing = passing_of(frame, variable, &type);
	if (passing == COPIED_BY_CODE)
		piece->location.expr = expr__load(frame->pool, slot, frame->arch->pointer_size);
	return passing == COPYING_UNKNOWN ? ABSENT_SLOT_OR_ADDRESS : PRESENT;
}

enum absence locate_variable(struct frame *frame, Dwarf_Die *variable, struct bit_range bits,
			     struct piece *piece)
{
	enum absence reason = locate_checked(frame, variable, bits, piece) ?:
				      follow_passed_address(frame, variable, piece);

	if (reason && reason != ABSENT_COMPUTED)
		return reason;
	return frame->aids ? frame->aids->check_piece(frame, variable, bits, piece) : PRESENT;
}
