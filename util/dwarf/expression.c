// SPDX-License-Identifier: GPL-2.0
#include "util/dwarf/expression.h"

#include "util/dwarf/die.h"

#define STACK_DEPTH 16

const char REASON_OPTIMIZED_OUT[] = "it has been optimized out";

static const char malformed[] = "its DWARF expression is malformed";
static const char thread_local[] = "it is thread-local, and probes cannot find a thread's storage";

struct machine {
	struct frame *frame;
	Dwarf_Attribute *attribute;
	unsigned int word_size;
	struct term stack[STACK_DEPTH];
	size_t depth;
	struct location *result;
};

const char *frame__register(struct frame *frame, u64 number, u64 offset, struct term *term)
{
	*term = (struct term){ TERM_REGISTER, arch__register_name(frame->arch, number),
			       .addend = (s64)offset };
	if (!term->name)
		return "it is in a floating-point or vector register, which probes cannot read";
	return NULL;
}

static const char *push(struct machine *machine, struct term term)
{
	if (machine->depth == STACK_DEPTH)
		return malformed;
	machine->stack[machine->depth++] = term;
	return NULL;
}

static const char *push_register(struct machine *machine, u64 number, u64 offset)
{
	struct term term;

	return frame__register(machine->frame, number, offset, &term) ?: push(machine, term);
}

static const char *push_frame_base(struct machine *machine, u64 offset)
{
	struct term term;

	if (!machine->attribute)
		return malformed;
	return machine->frame->find_base(machine->frame, &term) ?:
		       term__add(&term, offset)			?:
								  push(machine, term);
}

/* Whether @op names a register whose bits are those of the value. */
static bool names_register(struct machine *machine, Dwarf_Op *op, u64 *number)
{
	bool is_short = op->atom >= DW_OP_reg0 && op->atom <= DW_OP_reg31;
	const struct arch *arch = machine->frame->arch;
	Dwarf_Die type;

	*number = is_short ? (u64)op->atom - DW_OP_reg0 : op->number;
	/* ppc64le keeps a float in the format of a double, so there the size has to be known. */
	if (op->atom == DW_OP_regval_type || op->atom == DW_OP_GNU_regval_type)
		return arch != &arch_ppc64le ||
		       (!dwarf_getlocation_die(machine->attribute, op, &type) &&
			dwarf_bytesize(&type) == 8);
	return (is_short || op->atom == DW_OP_regx) &&
	       (arch != &arch_ppc64le || arch__register_name(arch, *number));
}

static const char *push_entry_value(struct machine *machine, Dwarf_Op *op)
{
	struct frame *frame = machine->frame;
	struct location location;
	Dwarf_Attribute inner;
	Dwarf_Op *ops;
	size_t count;
	u64 number;

	if (dwarf_getlocation_attr(machine->attribute, op, &inner) ||
	    dwarf_getlocation(&inner, &ops, &count))
		return malformed;
	/* Without its attribute, the inner expression cannot nest another. */
	if (frame->at_entry)
		return evaluate_expression(frame, NULL, ops, count, &location) ?:
			       push(machine, location.term);
	if (!frame->aids || count != 1 || !names_register(machine, ops, &number) ||
	    !frame->aids->trace_entry_value(frame, number, &location.term))
		return REASON_OVERWRITTEN;
	return push(machine, location.term);
}

static const char *push_indexed_address(struct machine *machine, Dwarf_Op *op)
{
	Dwarf_Attribute entry;
	Dwarf_Addr address;

	if (dwarf_getlocation_attr(machine->attribute, op, &entry) ||
	    dwarf_formaddr(&entry, &address))
		return malformed;
	return push(machine, (struct term){ TERM_ADDRESS, .addend = (s64)address });
}

static const char *push_copy(struct machine *machine, u64 from_top)
{
	if (from_top >= machine->depth)
		return malformed;
	return push(machine, machine->stack[machine->depth - 1 - from_top]);
}

/* Moves the top entry down past @count others. */
static const char *sink(struct machine *machine, size_t count)
{
	if (count >= machine->depth)
		return malformed;
	for (size_t i = machine->depth - 1; count--; i--) {
		struct term upper = machine->stack[i];

		machine->stack[i] = machine->stack[i - 1];
		machine->stack[i - 1] = upper;
	}
	return NULL;
}

static const char *convert(struct machine *machine, Dwarf_Op *op, struct term *top)
{
	u64 size, encoding;
	Dwarf_Die type;

	if (!op->number)
		return NULL;
	if (dwarf_getlocation_die(machine->attribute, op, &type) ||
	    !die__number(&type, DW_AT_byte_size, &size) ||
	    !die__number(&type, DW_AT_encoding, &encoding))
		return malformed;
	if (encoding < DW_ATE_signed || encoding > DW_ATE_unsigned_char || size > 8)
		return REASON_COMPUTED;
	return term__extract(top, 0, size * 8, encoding <= DW_ATE_signed_char, machine->word_size);
}

static const char *step_unary(struct machine *machine, Dwarf_Op *op)
{
	struct term *top = machine->depth ? &machine->stack[machine->depth - 1] : NULL;

	if (!top)
		return malformed;
	switch (op->atom) {
	case DW_OP_drop:
		machine->depth--;
		return NULL;
	case DW_OP_deref:
		return term__load(top, machine->word_size, machine->word_size);
	case DW_OP_deref_size:
		if (op->number != 1 && op->number != 2 && op->number != 4 && op->number != 8)
			return REASON_COMPUTED;
		return term__load(top, op->number, machine->word_size);
	case DW_OP_plus_uconst:
		return term__add(top, op->number);
	case DW_OP_neg:
	case DW_OP_not:
		if (!term__is_constant(top))
			return REASON_COMPUTED;
		*top = constant_term(~(u64)top->addend + (op->atom == DW_OP_neg));
		return NULL;
	default:
		return convert(machine, op, top);
	}
}

static const char *fold(u8 atom, struct term *left, u64 right)
{
	u64 value = left->addend;

	if (!term__is_constant(left))
		return REASON_COMPUTED;
	switch (atom) {
	case DW_OP_and:
		value &= right;
		break;
	case DW_OP_or:
		value |= right;
		break;
	case DW_OP_xor:
		value ^= right;
		break;
	case DW_OP_mul:
		value *= right;
		break;
	default:
		value = right < 64 ? value << right : 0;
	}
	*left = constant_term(value);
	return NULL;
}

static const char *step_binary(struct machine *machine, u8 atom)
{
	bool commutes = atom == DW_OP_plus || atom == DW_OP_and;
	unsigned int word = machine->word_size;
	struct term *left;
	u64 right;

	if (machine->depth < 2)
		return malformed;
	left = &machine->stack[machine->depth - 2];
	if (commutes && !term__is_constant(left + 1))
		sink(machine, 1);
	if (!term__is_constant(left + 1))
		return REASON_COMPUTED;
	right = machine->stack[--machine->depth].addend;
	if (atom == DW_OP_plus || atom == DW_OP_minus)
		return term__add(left, atom == DW_OP_plus ? right : -right);
	if (atom == DW_OP_shr || atom == DW_OP_shra)
		return term__extract(left, right, word * 8ULL - right, atom == DW_OP_shra, word);
	if (atom == DW_OP_and && right && !(right & (right + 1)))
		return term__extract(left, 0, __builtin_popcountll(right), false, word);
	return fold(atom, left, right);
}

static bool read_constant(const Dwarf_Op *op, u64 *value)
{
	bool is_literal = op->atom >= DW_OP_lit0 && op->atom <= DW_OP_lit31;

	*value = is_literal ? (u64)op->atom - DW_OP_lit0 : op->number;
	return is_literal || (op->atom >= DW_OP_const1u && op->atom <= DW_OP_consts);
}

/* "N shl M shra" is how compilers take signed bits out of a word. */
#define SHIFT_PAIR_LENGTH 4

static bool is_shift_pair(const Dwarf_Op *ops, size_t count, u64 *up, u64 *down)
{
	return count >= SHIFT_PAIR_LENGTH && read_constant(&ops[0], up) &&
	       ops[1].atom == DW_OP_shl && read_constant(&ops[2], down) &&
	       (ops[3].atom == DW_OP_shr || ops[3].atom == DW_OP_shra) && *up <= *down;
}

static const char *step_implicit(struct machine *machine, Dwarf_Op *op)
{
	struct location *result = machine->result;

	if (op->atom == DW_OP_implicit_value) {
		result->kind = LOCATION_BYTES;
		if (dwarf_getlocation_implicit_value(machine->attribute, op, &result->bytes))
			return malformed;
	} else {
		result->kind = LOCATION_POINTER;
		if (dwarf_getlocation_die(machine->attribute, op, &result->target))
			return malformed;
	}
	return push(machine, constant_term(op->number2));
}

static const char *step(struct machine *machine, Dwarf_Op *op)
{
	u64 constant;

	if (read_constant(op, &constant))
		return push(machine, constant_term(constant));
	switch (op->atom) {
	case DW_OP_reg0 ... DW_OP_reg31:
		machine->result->kind = LOCATION_VALUE;
		return push_register(machine, op->atom - DW_OP_reg0, 0);
	case DW_OP_regx:
		machine->result->kind = LOCATION_VALUE;
		return push_register(machine, op->number, 0);
	case DW_OP_stack_value:
		machine->result->kind = LOCATION_VALUE;
		return NULL;
	case DW_OP_breg0 ... DW_OP_breg31:
		return push_register(machine, op->atom - DW_OP_breg0, op->number);
	case DW_OP_bregx:
		return push_register(machine, op->number, op->number2);
	case DW_OP_addr:
		return push(machine, (struct term){ TERM_ADDRESS, .addend = (s64)op->number });
	case DW_OP_addrx:
	case DW_OP_GNU_addr_index:
		return push_indexed_address(machine, op);
	case DW_OP_fbreg:
		return push_frame_base(machine, op->number);
	case DW_OP_call_frame_cfa:
		return push(machine, (struct term){ TERM_CFA });
	case DW_OP_entry_value:
	case DW_OP_GNU_entry_value:
		return push_entry_value(machine, op);
	case DW_OP_implicit_value:
	case DW_OP_implicit_pointer:
	case DW_OP_GNU_implicit_pointer:
		return step_implicit(machine, op);
	case DW_OP_dup:
	case DW_OP_over:
	case DW_OP_pick:
		return push_copy(machine,
				 op->atom == DW_OP_pick ? op->number : op->atom == DW_OP_over);
	case DW_OP_swap:
	case DW_OP_rot:
		return sink(machine, op->atom == DW_OP_swap ? 1 : 2);
	case DW_OP_drop:
	case DW_OP_deref:
	case DW_OP_deref_size:
	case DW_OP_plus_uconst:
	case DW_OP_neg:
	case DW_OP_not:
	case DW_OP_convert:
	case DW_OP_GNU_convert:
		return step_unary(machine, op);
	case DW_OP_plus:
	case DW_OP_minus:
	case DW_OP_mul:
	case DW_OP_and:
	case DW_OP_or:
	case DW_OP_xor:
	case DW_OP_shl:
	case DW_OP_shr:
	case DW_OP_shra:
		return step_binary(machine, op->atom);
	case DW_OP_nop:
		return NULL;
	case DW_OP_form_tls_address:
	case DW_OP_GNU_push_tls_address:
	case DW_OP_constx:
	case DW_OP_GNU_const_index:
		return thread_local;
	case DW_OP_GNU_parameter_ref:
		return "this clone of the function is not passed it";
	case DW_OP_GNU_uninit:
		return "it has not been given a value yet";
	default:
		return REASON_COMPUTED;
	}
}

const char *evaluate_expression(struct frame *frame, Dwarf_Attribute *attribute, Dwarf_Op *ops,
				size_t count, struct location *location)
{
	struct machine machine = { frame, attribute, frame->arch->pointer_size,
				   .result = location };

	*location = (struct location){ LOCATION_MEMORY };
	for (size_t i = 0; i < count; i++) {
		const char *reason;
		u64 up, down;

		if (machine.depth && is_shift_pair(&ops[i], count - i, &up, &down)) {
			i += SHIFT_PAIR_LENGTH - 1;
			reason = term__extract(&machine.stack[machine.depth - 1], down - up,
					       machine.word_size * 8ULL - down,
					       ops[i].atom == DW_OP_shra, machine.word_size);
		} else {
			reason = step(&machine, &ops[i]);
		}
		if (reason)
			return reason;
	}
	if (!machine.depth)
		return REASON_OPTIMIZED_OUT;
	location->term = machine.stack[machine.depth - 1];
	return NULL;
}
