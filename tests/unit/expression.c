// SPDX-License-Identifier: GPL-2.0
/* The trees that DWARF expressions become, run on a made-up machine. See DWARF 5, section 2.5. */
#include <kselftest_harness.h>

#include "util/dwarf/expression.h"
#include "util/dwarf/writer.h"

#define CFA 0x7000
#define IMAGE 0x400000
#define THREAD 0x9000

/* After DW_OP_convert, these stand for base types. */
enum {
	GENERIC,
	S8,
	U8,
	S32,
	U32,
	DOUBLE,
	VARIABLE,
	LABEL_COUNT
};

static const u64 registers[] = { 100, -7ULL, 0x1234567890abcdef, 3 };

/* Each byte of memory is the low byte of its own address. */
static u64 load(u64 address, u64 size)
{
	return size ? (address & 0xff) | load(address + 1, size - 1) << 8 : 0;
}

static u64 compute(const struct expr *expr, u64 a, u64 b)
{
	bool is_less = expr->is_signed ? (s64)a < (s64)b : a < b;

	switch (expr->kind) {
	case EXPR_ADD:
		return a + b;
	case EXPR_SUBTRACT:
		return a - b;
	case EXPR_MULTIPLY:
		return a * b;
	case EXPR_AND:
		return a & b;
	case EXPR_OR:
		return a | b;
	case EXPR_XOR:
		return a ^ b;
	case EXPR_SHIFT_LEFT:
		return a << b % 64;
	case EXPR_SHIFT_RIGHT:
		return expr->is_signed ? (u64)((s64)a >> b % 64) : a >> b % 64;
	case EXPR_DIVIDE:
		return !b ? 0 : expr->is_signed ? (u64)((s64)a / (s64)b) : a / b;
	case EXPR_REMAINDER:
		return !b ? 0 : expr->is_signed ? (u64)((s64)a % (s64)b) : a % b;
	case EXPR_EQUAL:
		return a == b;
	case EXPR_UNEQUAL:
		return a != b;
	case EXPR_LESS:
		return is_less;
	case EXPR_AT_MOST:
		return is_less || a == b;
	case EXPR_GREATER:
		return !is_less && a != b;
	case EXPR_AT_LEAST:
		return !is_less;
	default:
		abort();
	}
}

static u64 run(const struct expr *expr)
{
	u64 a = expr->operands[0] ? run(expr->operands[0]) : 0;
	u64 b = expr->operands[1] ? run(expr->operands[1]) : 0;

	switch (expr->kind) {
	case EXPR_CONSTANT:
		return expr->number;
	case EXPR_REGISTER:
		return registers[expr->number];
	case EXPR_ENTRY:
		return 1000 + expr->number;
	case EXPR_CFA:
		return CFA;
	case EXPR_IMAGE:
		return IMAGE;
	case EXPR_THREAD_LOCAL:
		return THREAD + a;
	case EXPR_LOAD:
		return load(a, expr->number);
	case EXPR_SELECT:
		return run(expr->operands[2]) ? a : b;
	case EXPR_BITS:
		a <<= 64 - expr->shift - expr->width;
		return expr->is_signed ? (u64)((s64)a >> (64 - expr->width)) :
					 a >> (64 - expr->width);
	default:
		return compute(expr, a, b);
	}
}

struct program {
	const char *text;
	size_t size;
	u8 bytes[64];
};

#define PROGRAM(...)                                         \
	{                                                    \
#__VA_ARGS__, sizeof((u8[]){ __VA_ARGS__ }), \
		{                                            \
			__VA_ARGS__                          \
		}                                            \
	}
#define R0 DW_OP_breg0, 0
#define R1 DW_OP_breg1, 0
#define R2 DW_OP_breg2, 0
#define R3 DW_OP_breg3, 0
#define AS(type) DW_OP_convert, type

static const struct expr *frame_base(struct frame *frame)
{
	return expr__address(frame->pool, EXPR_CFA, -16);
}

/* Writes @program into a unit of DWARF, so that libdw decodes it. */
static struct location evaluate(struct expr_pool *pool, struct program program)
{
	static const u8 types[][2] = { [S8] = { 1, DW_ATE_signed },
				       [U8] = { 1, DW_ATE_unsigned },
				       [S32] = { 4, DW_ATE_signed },
				       [U32] = { 4, DW_ATE_unsigned },
				       [DOUBLE] = { 8, DW_ATE_float } };
	struct frame frame = { .pool = pool, .arch = pool->arch, .find_base = frame_base };
	struct dwarf_writer writer;
	struct location location;
	Dwarf_Attribute attribute;
	Dwarf_Die variable;
	Dwarf_Op *ops;
	Dwarf *dwarf;
	size_t count;
	u64 list;

	dwarf_writer__init(&writer, pool->arena, pool->arch, false, LABEL_COUNT);
	for (u32 type = S8; type <= DOUBLE; type++) {
		dwarf_writer__label(&writer, type);
		dwarf_writer__add(&writer, DW_TAG_base_type, false,
				  ATTRIBUTE_NUMBER(DW_AT_byte_size, types[type][0]),
				  ATTRIBUTE_NUMBER(DW_AT_encoding, types[type][1]));
	}
	for (size_t i = 1; i < program.size; i++) {
		if (program.bytes[i - 1] == DW_OP_convert)
			program.bytes[i] = writer.labels[program.bytes[i]];
	}
	list = dwarf_writer__add_location(&writer, 1, (const char *)program.bytes, program.size);
	dwarf_writer__label(&writer, VARIABLE);
	dwarf_writer__add(&writer, DW_TAG_variable, false,
			  { DW_AT_location, DW_FORM_sec_offset, list });
	if (error__ignore(dwarf_writer__finish(&writer, &dwarf)) ||
	    !dwarf_offdie(dwarf, writer.labels[VARIABLE], &variable) ||
	    dwarf_getlocation_addr(dwarf_attr(&variable, DW_AT_location, &attribute), 1, &ops,
				   &count, 1) != 1 ||
	    !evaluate_expression(&frame, &attribute, ops, count, 64, &location))
		abort();
	return location;
}

static const struct {
	struct program program;
	u64 value;
	bool is_chain;
} values[] = {
	{ PROGRAM(DW_OP_const1s, 0xfe), -2, true },
	{ PROGRAM(DW_OP_lit6, DW_OP_lit7, DW_OP_mul, DW_OP_neg), -42, true },
	{ PROGRAM(DW_OP_lit1, DW_OP_lit4, DW_OP_shl, DW_OP_not), ~16, true },
	{ PROGRAM(DW_OP_addr, 0x10, 2, 0, 0, 0, 0, 0, 0), IMAGE + 0x210, true },
	{ PROGRAM(DW_OP_fbreg, 0x78), CFA - 24, true },
	{ PROGRAM(DW_OP_call_frame_cfa, DW_OP_lit8, DW_OP_minus), CFA - 8, true },
	{ PROGRAM(DW_OP_lit5, R0, DW_OP_plus, DW_OP_plus_uconst, 2), 107, true },
	{ PROGRAM(DW_OP_breg3, 1, DW_OP_deref), 0x0b0a090807060504, true },
	{ PROGRAM(R3, DW_OP_deref, DW_OP_plus_uconst, 0x7c, DW_OP_deref_size, 2), 0x807f, true },

	{ PROGRAM(R0, R1, DW_OP_drop), 100, true },
	{ PROGRAM(R0, R1, DW_OP_over), 100, true },
	{ PROGRAM(R0, R1, R3, DW_OP_pick, 2), 100, true },
	{ PROGRAM(R0, R3, DW_OP_swap, DW_OP_minus), -97 },
	{ PROGRAM(R0, R1, R3, DW_OP_rot), -7, true },
	{ PROGRAM(R0, R1, R3, DW_OP_rot, DW_OP_drop, DW_OP_drop), 3, true },

	{ PROGRAM(R2, DW_OP_const1u, 0xff, DW_OP_and), 0xef, true },
	{ PROGRAM(R2, DW_OP_lit8, DW_OP_shr, DW_OP_lit15, DW_OP_and), 0xd, true },
	{ PROGRAM(R1, DW_OP_lit1, DW_OP_shra), -4, true },
	{ PROGRAM(R1, DW_OP_const1u, 60, DW_OP_shr), 15, true },
	{ PROGRAM(R2, DW_OP_const1u, 48, DW_OP_shl, DW_OP_const1u, 56, DW_OP_shra), (int8_t)0xcd,
	  true },
	{ PROGRAM(R2, DW_OP_lit8, DW_OP_shl, DW_OP_lit4, DW_OP_shr), 0x034567890abcdef0 },
	{ PROGRAM(R2, DW_OP_const1u, 0xf0, DW_OP_and), 0xe0 },
	{ PROGRAM(R0, R3, DW_OP_shl), 800 },
	{ PROGRAM(R1, R3, DW_OP_shra), -1 },
	{ PROGRAM(R0, R3, DW_OP_or, DW_OP_lit1, DW_OP_xor), 102 },

	{ PROGRAM(R0, R1, DW_OP_plus), 93 },
	{ PROGRAM(R0, DW_OP_dup, DW_OP_mul), 10000 },
	{ PROGRAM(R0, R1, DW_OP_div), -14 },
	{ PROGRAM(R0, R3, DW_OP_mod), 1 },
	{ PROGRAM(R1, DW_OP_abs), 7 },
	{ PROGRAM(R0, DW_OP_abs), 100 },
	{ PROGRAM(R1, R0, DW_OP_lt), 1 },
	{ PROGRAM(R1, R0, DW_OP_ge), 0 },
	{ PROGRAM(R3, DW_OP_lit3, DW_OP_le), 1 },
	{ PROGRAM(R3, DW_OP_lit3, DW_OP_gt), 0 },
	{ PROGRAM(R3, DW_OP_lit3, DW_OP_eq), 1 },
	{ PROGRAM(R3, DW_OP_lit3, DW_OP_ne), 0 },

	{ PROGRAM(R2, AS(S8), AS(GENERIC)), (int8_t)0xef, true },
	{ PROGRAM(R2, AS(U8), AS(S32)), 0xef, true },
	{ PROGRAM(R2, AS(S8), AS(U32)), 0xffffffef },
	{ PROGRAM(R0, AS(U8), DW_OP_dup, DW_OP_mul), 10000 % 256 },
	{ PROGRAM(R1, AS(U32), R3, AS(U32), DW_OP_div), 0xfffffff9 / 3 },
	{ PROGRAM(R1, AS(S32), R3, AS(S32), DW_OP_mod), -1 },
	{ PROGRAM(R1, AS(U32), R3, AS(U32), DW_OP_lt), 0 },
	{ PROGRAM(R1, AS(S32), DW_OP_lit4, AS(S32), DW_OP_shr), 0x0fffffff, true },

	/* The lesser of two, as gcc writes it. */
	{ PROGRAM(R0, R3, DW_OP_over, DW_OP_over, DW_OP_lt, DW_OP_bra, 1, 0, DW_OP_swap,
		  DW_OP_drop),
	  3 },
	{ PROGRAM(R1, R3, DW_OP_over, DW_OP_over, DW_OP_lt, DW_OP_bra, 1, 0, DW_OP_swap,
		  DW_OP_drop),
	  -7 },
	{ PROGRAM(R0, DW_OP_bra, 4, 0, DW_OP_lit1, DW_OP_skip, 1, 0, DW_OP_lit2, DW_OP_neg), -2 },
	{ PROGRAM(DW_OP_breg3, 0x7d, DW_OP_bra, 4, 0, DW_OP_lit1, DW_OP_skip, 1, 0, DW_OP_lit2),
	  1 },

	{ PROGRAM(DW_OP_GNU_entry_value, 1, DW_OP_reg5, DW_OP_plus_uconst, 2), 1007 },
	{ PROGRAM(DW_OP_lit24, DW_OP_form_tls_address), THREAD + 24 },
};

TEST(trees_compute_what_the_standard_says)
{
	ARENA(arena);
	struct expr_pool *pool = expr_pool__new(&arena, &arch_x86_64);

	for (size_t i = 0; i < ARRAY_SIZE(values); i++) {
		const struct expr *expr = evaluate(pool, values[i].program).expr;
		const char *text = values[i].program.text;

		ASSERT_NE(EXPR_ABSENT, expr->kind) TH_LOG("%s", text);
		EXPECT_EQ(values[i].value, run(expr)) TH_LOG("%s", text);
		EXPECT_EQ(values[i].is_chain, !expr__first_break(pool, expr)) TH_LOG("%s", text);
	}
}

#define TWICE(...) __VA_ARGS__, __VA_ARGS__

static const struct {
	struct program program;
	enum location_kind kind;
	enum absence reason;
} locations[] = {
	{ PROGRAM(R0), LOCATION_MEMORY },
	{ PROGRAM(DW_OP_reg0), LOCATION_VALUE },
	{ PROGRAM(R0, DW_OP_stack_value), LOCATION_VALUE },
	{ PROGRAM(DW_OP_implicit_value, 1, 42), LOCATION_BYTES },
	{ PROGRAM(R0, DW_OP_plus), .reason = ABSENT_MALFORMED },
	{ PROGRAM(R0, TWICE(TWICE(TWICE(TWICE(DW_OP_dup))))), .reason = ABSENT_MALFORMED },
	{ PROGRAM(DW_OP_GNU_parameter_ref, 0, 0, 0, 0), .reason = ABSENT_NOT_PASSED },
	{ PROGRAM(R0, AS(DOUBLE)), .reason = ABSENT_COMPUTED },
	/* A loop, and arms that leave different stacks. */
	{ PROGRAM(R0, DW_OP_dup, DW_OP_bra, 0xfc, 0xff), .reason = ABSENT_COMPUTED },
	{ PROGRAM(R0, R1, DW_OP_bra, 1, 0, DW_OP_dup), .reason = ABSENT_COMPUTED },
	/* The twelfth doubling makes a tree too large to walk. */
	{ PROGRAM(R0, TWICE(TWICE(TWICE(DW_OP_dup, DW_OP_mul), DW_OP_dup, DW_OP_mul))),
	  .reason = ABSENT_COMPUTED },
};

TEST(locations_have_a_kind_or_a_reason)
{
	ARENA(arena);
	struct expr_pool *pool = expr_pool__new(&arena, &arch_x86_64);

	for (size_t i = 0; i < ARRAY_SIZE(locations); i++) {
		struct location location = evaluate(pool, locations[i].program);
		enum absence reason =
			location.expr->kind == EXPR_ABSENT ? location.expr->number : PRESENT;

		EXPECT_EQ(locations[i].kind, location.kind) TH_LOG("%s", locations[i].program.text);
		EXPECT_EQ(locations[i].reason, reason) TH_LOG("%s", locations[i].program.text);
	}
}

TEST_HARNESS_MAIN
