// SPDX-License-Identifier: GPL-2.0
/*
 * DWARF says where a variable is by a program for a stack machine. No registers exist until a probe
 * is hit, so this machine has trees on its stack instead of numbers:
 *
 *	DW_OP_breg5 8		ADD(REGISTER 5, 8)
 *	DW_OP_deref		LOAD(ADD(REGISTER 5, 8))
 *	DW_OP_stack_value	that is the value itself, and not its address
 *
 * It runs both arms of a branch, and selects between what they leave. Loops, calls and
 * floating-point arithmetic have no tree.
 */
#include "util/dwarf/expression.h"

#include "util/dwarf/compiler.h"
#include "util/dwarf/die.h"

#define STACK_DEPTH 16
#define MAX_OPERATIONS 1024
#define BRANCH_SIZE 3

struct stack_entry {
	const struct expr *expr;
	u8 bits; /* of its type; 0 for the generic one, which is a word */
	bool is_signed;
	bool is_float; /* its bits can be passed on, but not computed with */
};

struct machine {
	struct frame *frame;
	struct expr_pool *pool;
	Dwarf_Attribute *attribute;
	struct stack_entry stack[STACK_DEPTH];
	size_t depth;
	struct location *result;
	const Dwarf_Op *end;
	u64 result_bits;
};

static enum absence push(struct machine *machine, const struct expr *expr)
{
	if (machine->depth == STACK_DEPTH)
		return ABSENT_MALFORMED;
	machine->stack[machine->depth++] = (struct stack_entry){ expr };
	return PRESENT;
}

static enum absence push_register(struct machine *machine, u64 number, u64 offset)
{
	return push(machine,
		    expr__add(machine->pool, expr__register(machine->pool, number), offset));
}

static enum absence push_frame_base(struct machine *machine, u64 offset)
{
	const struct expr *base;

	if (!machine->attribute)
		return ABSENT_MALFORMED;
	base = machine->frame->find_base(machine->frame);
	return base ? push(machine, expr__add(machine->pool, base, offset)) : ABSENT_NO_FRAME_BASE;
}

/* Whether @op names a register whose bits are those of the value. */
static bool names_register(struct machine *machine, Dwarf_Op *op, u64 *number)
{
	bool is_short = op->atom >= DW_OP_reg0 && op->atom <= DW_OP_reg31;
	const struct arch *arch = machine->frame->arch;
	Dwarf_Die type;

	*number = is_short ? (u64)op->atom - DW_OP_reg0 : op->number;
	/* Where a float is kept in the format of a double, the size has to be known. */
	if (op->atom == DW_OP_regval_type || op->atom == DW_OP_GNU_regval_type)
		return !arch->widens_floats ||
		       (!dwarf_getlocation_die(machine->attribute, op, &type) &&
			dwarf_bytesize(&type) == 8);
	return (is_short || op->atom == DW_OP_regx) &&
	       (!arch->widens_floats || arch__register_name(arch, *number));
}

/* Gives @entry the value @expr, wrapped around as its type demands. */
static enum absence assign(struct machine *machine, struct stack_entry *entry,
			   const struct expr *expr)
{
	entry->expr = entry->bits ?
			      expr__bits(machine->pool, expr, 0, entry->bits, entry->is_signed) :
			      expr;
	return PRESENT;
}

/* Gives @entry the type that @op names, and leaves its bits alone. */
static enum absence take_type(struct machine *machine, Dwarf_Op *op, struct stack_entry *entry)
{
	u64 size, encoding;
	Dwarf_Die type;

	if (!machine->attribute || dwarf_getlocation_die(machine->attribute, op, &type) ||
	    !die__number(&type, DW_AT_byte_size, &size) ||
	    !die__number(&type, DW_AT_encoding, &encoding))
		return ABSENT_MALFORMED;
	if (encoding < DW_ATE_address || encoding == DW_ATE_complex_float ||
	    encoding > DW_ATE_unsigned_char || !size || size > 8)
		return ABSENT_COMPUTED;
	entry->bits = size * 8;
	entry->is_signed = encoding == DW_ATE_signed || encoding == DW_ATE_signed_char;
	entry->is_float = encoding == DW_ATE_float;
	return assign(machine, entry, entry->expr);
}

/* gcc also names what a register pointed at, for a parameter that is passed by reference. */
static enum absence push_entry_memory(struct machine *machine, Dwarf_Op *ops, size_t count)
{
	struct location location;

	if (!machine->pool->computes || count < 2 ||
	    !evaluate_expression(machine->frame, NULL, ops, count, 64, &location))
		return ABSENT_OVERWRITTEN;
	return push(machine, expr__at_entry(machine->pool, location.expr));
}

static enum absence push_entry_value(struct machine *machine, Dwarf_Op *op)
{
	struct frame *frame = machine->frame;
	const struct expr *holder;
	struct location location;
	Dwarf_Attribute inner;
	enum absence reason;
	Dwarf_Op *ops;
	size_t count;
	u64 number;

	if (dwarf_getlocation_attr(machine->attribute, op, &inner) ||
	    dwarf_getlocation(&inner, &ops, &count))
		return ABSENT_MALFORMED;
	/* Without its attribute, the inner expression cannot nest another. */
	if (count != 1 || !names_register(machine, ops, &number)) {
		if (!frame->at_entry)
			return push_entry_memory(machine, ops, count);
		return evaluate_expression(frame, NULL, ops, count, 64, &location) ?
			       push(machine, location.expr) :
			       ABSENT_OPTIMIZED_OUT;
	}
	holder = frame->at_entry ? expr__register(machine->pool, number) :
		 frame->aids	 ? frame->aids->trace_entry_value(frame, number) :
				   NULL;
	reason = push(
		machine,
		holder ?: expr__as_at_entry(machine->pool, expr__register(machine->pool, number)));
	if (reason || (ops->atom != DW_OP_regval_type && ops->atom != DW_OP_GNU_regval_type))
		return reason;
	return take_type(machine, ops, &machine->stack[machine->depth - 1]);
}

static enum absence push_dropped_parameter(struct machine *machine, Dwarf_Op *op)
{
	struct frame *frame = machine->frame;
	const struct expr *passed = NULL;
	Dwarf_Die parameter;

	if (machine->pool->computes && frame->aids &&
	    !dwarf_getlocation_die(machine->attribute, op, &parameter))
		passed = frame->aids->ask_callers(frame, &parameter);
	return passed ? push(machine, passed) : ABSENT_NOT_PASSED;
}

static enum absence push_indexed_address(struct machine *machine, Dwarf_Op *op)
{
	Dwarf_Attribute entry;
	Dwarf_Addr address;

	if (dwarf_getlocation_attr(machine->attribute, op, &entry) ||
	    dwarf_formaddr(&entry, &address))
		return ABSENT_MALFORMED;
	return push(machine, expr__address(machine->pool, EXPR_IMAGE, address));
}

/* Compilers use these only for offsets into a thread's storage. */
static enum absence push_indexed_constant(struct machine *machine, Dwarf_Op *op)
{
	Dwarf_Attribute entry;
	Dwarf_Word offset;

	if (dwarf_getlocation_attr(machine->attribute, op, &entry) ||
	    dwarf_formudata(&entry, &offset))
		return ABSENT_THREAD_LOCAL;
	return push(machine, expr__constant(machine->pool, offset));
}

static enum absence push_copy(struct machine *machine, u64 from_top)
{
	if (from_top >= machine->depth || machine->depth == STACK_DEPTH)
		return ABSENT_MALFORMED;
	machine->stack[machine->depth] = machine->stack[machine->depth - 1 - from_top];
	machine->depth++;
	return PRESENT;
}

/* Moves the top entry down past @count others. */
static enum absence sink(struct machine *machine, size_t count)
{
	if (count >= machine->depth)
		return ABSENT_MALFORMED;
	for (size_t i = machine->depth - 1; count--; i--) {
		struct stack_entry upper = machine->stack[i];

		machine->stack[i] = machine->stack[i - 1];
		machine->stack[i - 1] = upper;
	}
	return PRESENT;
}

/* BPF computes on 64 bits, so where the upper ones matter a narrower word is cut to size first. */
static const struct expr *exact(struct machine *machine, const struct stack_entry *entry,
				bool is_signed)
{
	if (entry->bits || !machine->pool->computes)
		return entry->expr;
	return expr__bits(machine->pool, entry->expr, 0, machine->pool->arch->pointer_size * 8ULL,
			  is_signed);
}

static enum absence convert(struct machine *machine, Dwarf_Op *op, struct stack_entry *top)
{
	bool keeps_bits = op->atom == DW_OP_reinterpret || op->atom == DW_OP_GNU_reinterpret;
	struct stack_entry before = *top;
	enum absence reason;

	*top = (struct stack_entry){ exact(machine, top, false) };
	reason = op->number ? take_type(machine, op, top) : PRESENT;
	if (reason || keeps_bits || (!before.is_float && !top->is_float))
		return reason;
	return before.is_float == top->is_float && before.bits == top->bits ? PRESENT :
									      ABSENT_COMPUTED;
}

static enum absence push_typed(struct machine *machine, Dwarf_Op *op, const struct expr *expr)
{
	return push(machine, expr) ?: take_type(machine, op, &machine->stack[machine->depth - 1]);
}

static enum absence push_typed_register(struct machine *machine, Dwarf_Op *op)
{
	if (!arch__register_name(machine->pool->arch, op->number))
		return ABSENT_FLOAT_REGISTER;
	return push_typed(machine, op, expr__register(machine->pool, op->number));
}

static enum absence push_typed_constant(struct machine *machine, Dwarf_Op *op)
{
	Dwarf_Attribute value;
	Dwarf_Block block;
	u64 number = 0;

	if (dwarf_getlocation_attr(machine->attribute, op, &value) ||
	    dwarf_formblock(&value, &block))
		return ABSENT_MALFORMED;
	for (size_t i = 0; i < block.length; i++)
		number = number << 8 |
			 block.data[machine->frame->is_big_endian ? i : block.length - 1 - i];
	return push_typed(machine, op, expr__constant(machine->pool, number));
}

static const struct expr *negate(struct expr_pool *pool, const struct expr *expr)
{
	return expr__binary(pool, EXPR_SUBTRACT, expr__constant(pool, 0), expr, false);
}

static const struct expr *magnitude(struct expr_pool *pool, const struct expr *expr)
{
	const struct expr *is_negative =
		expr__binary(pool, EXPR_LESS, expr, expr__constant(pool, 0), true);

	return expr__make(pool, (struct expr){ EXPR_SELECT, .operands = { negate(pool, expr), expr,
									  is_negative } });
}

static enum absence step_unary(struct machine *machine, Dwarf_Op *op)
{
	struct stack_entry *top = machine->depth ? &machine->stack[machine->depth - 1] : NULL;
	struct expr_pool *pool = machine->pool;
	u64 size = op->atom == DW_OP_deref ? pool->arch->pointer_size : op->number;

	if (!top)
		return ABSENT_MALFORMED;
	if (top->is_float && (op->atom == DW_OP_neg || op->atom == DW_OP_abs))
		return ABSENT_COMPUTED;
	switch (op->atom) {
	case DW_OP_drop:
		machine->depth--;
		return PRESENT;
	case DW_OP_deref:
	case DW_OP_deref_size:
	case DW_OP_deref_type:
	case DW_OP_GNU_deref_type:
		if (size != 1 && size != 2 && size != 4 && size != 8)
			return ABSENT_COMPUTED;
		*top = (struct stack_entry){ expr__load(pool, top->expr, size) };
		return op->atom == DW_OP_deref || op->atom == DW_OP_deref_size ?
			       PRESENT :
			       take_type(machine, op, top);
	case DW_OP_form_tls_address:
	case DW_OP_GNU_push_tls_address:
		return assign(machine, top,
			      expr__make(pool, (struct expr){ EXPR_THREAD_LOCAL,
							      .operands = { top->expr } }));
	case DW_OP_plus_uconst:
		return assign(machine, top, expr__add(pool, top->expr, op->number));
	case DW_OP_neg:
		return assign(machine, top, negate(pool, top->expr));
	case DW_OP_not:
		return assign(machine, top,
			      expr__binary(pool, EXPR_XOR, top->expr, expr__constant(pool, ~0ULL),
					   false));
	case DW_OP_abs:
		return assign(machine, top,
			      top->bits && !top->is_signed ?
				      top->expr :
				      magnitude(pool, exact(machine, top, true)));
	default:
		return convert(machine, op, top);
	}
}

static const enum expr_kind binary_kinds[UINT8_MAX + 1] = {
	[DW_OP_plus] = EXPR_ADD,
	[DW_OP_minus] = EXPR_SUBTRACT,
	[DW_OP_mul] = EXPR_MULTIPLY,
	[DW_OP_div] = EXPR_DIVIDE,
	[DW_OP_mod] = EXPR_REMAINDER,
	[DW_OP_and] = EXPR_AND,
	[DW_OP_or] = EXPR_OR,
	[DW_OP_xor] = EXPR_XOR,
	[DW_OP_shl] = EXPR_SHIFT_LEFT,
	[DW_OP_shr] = EXPR_SHIFT_RIGHT,
	[DW_OP_shra] = EXPR_SHIFT_RIGHT,
	[DW_OP_eq] = EXPR_EQUAL,
	[DW_OP_ne] = EXPR_UNEQUAL,
	[DW_OP_lt] = EXPR_LESS,
	[DW_OP_le] = EXPR_AT_MOST,
	[DW_OP_gt] = EXPR_GREATER,
	[DW_OP_ge] = EXPR_AT_LEAST,
};

/* How many low bits of what @op gives are used, as far as the operations behind it show. */
static u64 bits_used_after(const struct machine *machine, const Dwarf_Op *op)
{
	bool is_literal =
		op + 2 < machine->end && op[1].atom >= DW_OP_lit0 && op[1].atom <= DW_OP_lit31;
	bool is_constant =
		op + 2 < machine->end && op[1].atom >= DW_OP_const1u && op[1].atom <= DW_OP_consts;

	if ((is_literal || is_constant) && op[2].atom == DW_OP_and)
		return 64 - __builtin_clzll(
				    (is_literal ? (u64)op[1].atom - DW_OP_lit0 : op[1].number) | 1);
	return op + 2 == machine->end && op[1].atom == DW_OP_stack_value ? machine->result_bits :
									   64;
}

/* Whether it goes into a value of 64 bits, and is not extended on the way. */
static bool stays_wide_after(const struct machine *machine, const Dwarf_Op *op)
{
	while (++op < machine->end) {
		if (op->atom == DW_OP_shl || op->atom == DW_OP_and || op->atom == DW_OP_convert ||
		    op->atom == DW_OP_GNU_convert)
			return false;
	}
	return machine->result_bits == 64;
}

static bool has_true_upper_half(const struct expr *expr)
{
	if (expr->kind == EXPR_SHIFT_LEFT && expr->operands[1]->kind == EXPR_CONSTANT)
		return expr->operands[1]->number >= 32;
	return expr->kind == EXPR_CONSTANT || expr->kind == EXPR_BITS ||
	       (expr->kind == EXPR_LOAD && expr->number == 8);
}

/*
 * Compilers divide and shift a narrow number without extending it, just as they do a long. Returns
 * how few bits its operands may have, or 0 if that does not matter.
 */
static u64 doubtful_width(const struct machine *machine, const Dwarf_Op *op,
			  const struct stack_entry *left)
{
	const struct arch *arch = machine->pool->arch;
	const struct expr *right = left[1].expr;
	u64 used = bits_used_after(machine, op);

	if (left->bits || arch->pointer_size != 8 || stays_wide_after(machine, op))
		return 0;
	if (left->expr->kind == EXPR_LOAD && left->expr->number < 4 &&
	    (op->atom == DW_OP_shra || op->atom == DW_OP_div))
		return left->expr->number * 8;
	/* clang names the low part of a register by a mask, whatever its sign. */
	if (op->atom == DW_OP_shra && left->expr->kind == EXPR_BITS && !left->expr->is_signed &&
	    left->expr->width == used && used <= 32)
		return used;
	if (op->atom == DW_OP_div || op->atom == DW_OP_mod)
		return has_true_upper_half(left->expr) && has_true_upper_half(right) ? 0 : 32;
	if ((op->atom != DW_OP_shr && op->atom != DW_OP_shra) || has_true_upper_half(left->expr))
		return 0;
	if (right->kind == EXPR_CONSTANT && (used == 8 || used == 16) && right->number < used &&
	    left->expr->kind == EXPR_REGISTER)
		return used;
	if (right->kind == EXPR_CONSTANT && (right->number >= 32 || right->number + used <= 32))
		return 0;
	return op->atom == DW_OP_shr &&
			       (left->expr->kind == EXPR_LOAD ||
				(left->expr->kind == EXPR_REGISTER && arch->clears_upper_half)) ?
		       0 :
		       32;
}

/* The result, at the hits at which it is the same for operands of @width and for longs. */
static const struct expr *whatever_the_width(struct expr_pool *pool, enum expr_kind kind,
					     const struct stack_entry *left, u64 width,
					     bool is_signed)
{
	const struct expr *wide = expr__binary(pool, kind, left->expr, left[1].expr, is_signed);
	const struct expr *narrow =
		expr__binary(pool, kind, expr__bits(pool, left->expr, 0, width, is_signed),
			     expr__bits(pool, left[1].expr, 0, width, is_signed), is_signed);
	const struct expr *agree =
		expr__binary(pool, EXPR_EQUAL, expr__bits(pool, wide, 0, width, false),
			     expr__bits(pool, narrow, 0, width, false), false);

	return expr__provided(pool, agree, wide, ABSENT_UNKNOWN_WIDTH);
}

static enum absence step_binary(struct machine *machine, const Dwarf_Op *op)
{
	u8 atom = op->atom;
	enum expr_kind kind = binary_kinds[atom];
	struct expr_pool *pool = machine->pool;
	struct stack_entry *left;
	bool is_signed;
	u64 width;

	if (machine->depth < 2)
		return ABSENT_MALFORMED;
	left = &machine->stack[machine->depth - 2];
	if (left->is_float || (!pool->computes && left->bits > pool->arch->pointer_size * 8))
		return ABSENT_COMPUTED;
	/* The generic type is signed in divisions and comparisons, but not in DW_OP_mod. */
	is_signed = left->bits ? left->is_signed : kind != EXPR_REMAINDER;
	if (kind == EXPR_SHIFT_RIGHT) {
		is_signed = atom == DW_OP_shra;
		if (left->bits)
			left->expr = expr__bits(pool, left->expr, 0, left->bits, is_signed);
	}
	width = doubtful_width(machine, op, left);
	if (width) {
		machine->depth--;
		return assign(machine, left,
			      whatever_the_width(pool, kind, left, width, is_signed));
	}
	if (kind >= EXPR_SHIFT_RIGHT)
		left->expr = exact(machine, left, is_signed);
	if (kind >= EXPR_SHIFT_LEFT)
		left[1].expr = exact(machine, &left[1], is_signed);
	if (kind >= EXPR_EQUAL)
		*left = (struct stack_entry){ left->expr };
	machine->depth--;
	return assign(machine, left,
		      expr__binary(pool, kind, left->expr, left[1].expr,
				   is_signed && kind >= EXPR_SHIFT_RIGHT));
}

static enum absence step_implicit(struct machine *machine, Dwarf_Op *op)
{
	struct location *result = machine->result;

	if (op->atom == DW_OP_implicit_value) {
		result->kind = LOCATION_BYTES;
		if (dwarf_getlocation_implicit_value(machine->attribute, op, &result->bytes))
			return ABSENT_MALFORMED;
	} else {
		result->kind = LOCATION_POINTER;
		if (dwarf_getlocation_die(machine->attribute, op, &result->target))
			return ABSENT_MALFORMED;
	}
	return push(machine, expr__constant(machine->pool, op->number2));
}

static bool is_frame_register(struct frame *frame, unsigned int number)
{
	Dwarf_Attribute base;
	Dwarf_Block block;

	return number == frame->arch->stack_pointer ||
	       (frame->subprogram.addr && dwarf_attr(&frame->subprogram, DW_AT_frame_base, &base) &&
		!dwarf_formblock(&base, &block) && block.length == 1 &&
		*block.data == DW_OP_reg0 + number);
}

/*
 * Where LLVM spills the operand of a computed value, it may compute with the address of the slot,
 * which @op has pushed. If that is said to be narrower than an address, the slot must be meant.
 */
static enum absence mend_spill(struct machine *machine, Dwarf_Op *op)
{
	struct stack_entry *top = &machine->stack[machine->depth - 1], typed = *top;
	const Dwarf_Op *last = machine->end - 1;

	if (!machine->attribute || last->atom != DW_OP_stack_value || op + 1 >= last ||
	    op[1].atom == DW_OP_deref || op[1].atom == DW_OP_deref_size ||
	    !machine->frame->subprogram.addr || is_from_gcc(&machine->frame->subprogram))
		return PRESENT;
	if (op[1].atom != DW_OP_convert || take_type(machine, op + 1, &typed) ||
	    typed.bits >= machine->pool->arch->pointer_size * 8 || typed.bits & (typed.bits - 1))
		return ABSENT_SPILLED_OPERAND;
	top->expr = expr__load(machine->pool, top->expr, typed.bits / 8);
	return PRESENT;
}

static enum absence step(struct machine *machine, Dwarf_Op *op)
{
	switch (op->atom) {
	case DW_OP_lit0 ... DW_OP_lit31:
		return push(machine, expr__constant(machine->pool, op->atom - DW_OP_lit0));
	case DW_OP_const1u ... DW_OP_consts:
		return push(machine, expr__constant(machine->pool, op->number));
	case DW_OP_constx:
	case DW_OP_GNU_const_index:
		return push_indexed_constant(machine, op);
	case DW_OP_reg0 ... DW_OP_reg31:
		machine->result->kind = LOCATION_VALUE;
		return push_register(machine, op->atom - DW_OP_reg0, 0);
	case DW_OP_regx:
		machine->result->kind = LOCATION_VALUE;
		return push_register(machine, op->number, 0);
	case DW_OP_stack_value:
		machine->result->kind = LOCATION_VALUE;
		return PRESENT;
	case DW_OP_breg0 ... DW_OP_breg31:
		return push_register(machine, op->atom - DW_OP_breg0, op->number) ?:
			       is_frame_register(machine->frame, op->atom - DW_OP_breg0) ?
			       mend_spill(machine, op) :
			       PRESENT;
	case DW_OP_bregx:
		return push_register(machine, op->number, op->number2);
	case DW_OP_addr:
		return push(machine, expr__address(machine->pool, EXPR_IMAGE, op->number));
	case DW_OP_addrx:
	case DW_OP_GNU_addr_index:
		return push_indexed_address(machine, op);
	case DW_OP_fbreg:
		return push_frame_base(machine, op->number) ?: mend_spill(machine, op);
	case DW_OP_call_frame_cfa:
		return push(machine, expr__address(machine->pool, EXPR_CFA, 0));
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
	case DW_OP_form_tls_address:
	case DW_OP_GNU_push_tls_address:
	case DW_OP_abs:
	case DW_OP_neg:
	case DW_OP_not:
	case DW_OP_convert:
	case DW_OP_GNU_convert:
	case DW_OP_reinterpret:
	case DW_OP_GNU_reinterpret:
	case DW_OP_deref_type:
	case DW_OP_GNU_deref_type:
		return step_unary(machine, op);
	case DW_OP_regval_type:
	case DW_OP_GNU_regval_type:
		return push_typed_register(machine, op);
	case DW_OP_const_type:
	case DW_OP_GNU_const_type:
		return push_typed_constant(machine, op);
	case DW_OP_nop:
		return PRESENT;
	case DW_OP_GNU_parameter_ref:
		return push_dropped_parameter(machine, op);
	case DW_OP_GNU_uninit:
		return ABSENT_NOT_SET;
	default:
		return binary_kinds[op->atom] ? step_binary(machine, op) : ABSENT_COMPUTED;
	}
}

/* Where @jump leads, if that is forwards and no further than @end; else NULL. */
static Dwarf_Op *destination_of(Dwarf_Op *jump, Dwarf_Op *end, u64 end_offset)
{
	u64 offset = jump->offset + BRANCH_SIZE + (int16_t)jump->number;

	for (Dwarf_Op *op = jump + 1; op < end; op++) {
		if (op->offset >= offset)
			return op->offset == offset ? op : NULL;
	}
	return offset > jump->offset && offset <= end_offset ? end : NULL;
}

static enum absence run(struct machine *machine, Dwarf_Op *op, Dwarf_Op *end, u64 end_offset);

/* "bra THEN; ...; skip JOIN; THEN: ...; JOIN:", or "bra JOIN; ...; JOIN:". Moves *@op to JOIN. */
static enum absence run_branch(struct machine *machine, Dwarf_Op **op, Dwarf_Op *end,
			       u64 end_offset)
{
	Dwarf_Op *then = destination_of(*op, end, end_offset), *join = then, *skip = then;
	struct machine taken = *machine, passed = *machine;
	enum location_kind kind = machine->result->kind;
	const struct expr *condition;
	u64 join_offset;

	if (then && then[-1].atom == DW_OP_skip)
		join = destination_of(--skip, end, end_offset);
	if (!join || !machine->depth)
		return ABSENT_COMPUTED;
	join_offset = join < end ? join->offset : end_offset;
	condition = exact(machine, &machine->stack[machine->depth - 1], false);
	passed.depth = --taken.depth;
	if (run(&taken, then, join, join_offset) ||
	    run(&passed, *op + 1, skip, skip < end ? skip->offset : end_offset) ||
	    taken.depth != passed.depth || machine->result->kind != kind)
		return ABSENT_COMPUTED;
	for (size_t i = 0; i < taken.depth; i++) {
		struct expr select = { EXPR_SELECT,
				       .operands = { taken.stack[i].expr, passed.stack[i].expr,
						     condition } };

		if (select.operands[0] != select.operands[1])
			taken.stack[i].expr = expr__make(machine->pool, select);
	}
	*machine = taken;
	*op = join;
	return PRESENT;
}

static enum absence run(struct machine *machine, Dwarf_Op *op, Dwarf_Op *end, u64 end_offset)
{
	enum absence reason = PRESENT;

	while (op < end && !reason)
		reason = op->atom == DW_OP_bra ? run_branch(machine, &op, end, end_offset) :
						 step(machine, op++);
	return reason;
}

/* Keeps the earliest obstacle on the stack, since that says most about why the value is missing. */
static const struct expr *give_up(struct machine *machine, enum absence reason)
{
	for (size_t i = 0; i < machine->depth; i++) {
		if (expr__first_break(machine->pool, machine->stack[i].expr))
			return expr__absent(machine->pool, reason, machine->stack[i].expr);
	}
	return expr__absent(machine->pool, reason, NULL);
}

bool evaluate_expression(struct frame *frame, Dwarf_Attribute *attribute, Dwarf_Op *ops,
			 size_t count, u64 bits, struct location *location)
{
	struct machine machine = { frame,	frame->pool, attribute, .result = location,
				   ops + count, bits };
	enum absence reason;

	*location = (struct location){ LOCATION_MEMORY };
	if (!count)
		return false;
	reason = count > MAX_OPERATIONS ? ABSENT_COMPUTED : run(&machine, ops, ops + count, ~0ULL);
	if (reason)
		*location = (struct location){ LOCATION_MEMORY, give_up(&machine, reason) };
	else if (machine.depth)
		location->expr = machine.stack[machine.depth - 1].expr;
	return location->expr;
}
