// SPDX-License-Identifier: GPL-2.0
/* From trees to tracefs's text. The syntax is that of the kernel's kprobetrace.rst. */
#include <kselftest_harness.h>

#include "util/base/string.h"
#include "util/operand/number.h"

#define NODE(...) (&(const struct expr){ __VA_ARGS__ })
#define NUMBER(value) NODE(EXPR_CONSTANT, .number = (value))
#define REGISTER(dwarf) NODE(EXPR_REGISTER, .number = (dwarf))
#define RESULT(dwarf) NODE(EXPR_RESULT, .number = (dwarf))
#define PLUS(expr, offset) NODE(EXPR_ADD, .operands = { expr, NUMBER(offset) })
#define LOAD(address, size) NODE(EXPR_LOAD, .number = (size), .operands = { address })
#define UNSIGNED(expr, shift, width) NODE(EXPR_BITS, shift, width, false, .operands = { expr })
#define SIGNED(expr, shift, width) NODE(EXPR_BITS, shift, width, true, .operands = { expr })
#define DI REGISTER(5)

static const struct translation {
	const struct expr *expr;
	int bits; /* of the source's type; negative if that is signed */
	const char *text;
	enum absence reason;
	struct operand_request request;
	bool is_bitfield;
	const struct arch *arch;
} cases[] = {
	{ DI, 64, "%di:x64" },
	{ SIGNED(DI, 0, 32), -32, "%di:s32" },
	{ UNSIGNED(DI, 0, 8), -32, "%di:u8" },
	{ UNSIGNED(DI, 32, 32), 32, "%di:b32@32/64" },
	{ REGISTER(3), 64, "%gpr3:x64", .arch = &arch_ppc64le },
	{ REGISTER(31), 64, "%sp:x64", .arch = &arch_arm64 },
	{ NUMBER(-5), -32, "\\-5:s32" },
	{ NUMBER(-1), 64, "\\18446744073709551615:x64" },

	{ LOAD(PLUS(LOAD(PLUS(DI, 8), 8), -16), 2), 16, "-16(+8(%di)):x16" },
	{ LOAD(LOAD(DI, 8), 8), 64, "+u0(+0(%di)):x64", .request.in_user_memory = true },
	{ SIGNED(LOAD(DI, 4), 8, 8), -32, "+1(%di):s8", .is_bitfield = true },
	{ SIGNED(LOAD(DI, 4), 8, 8), -32, "+2(%r5):s8", .request.is_big_endian = true,
	  .arch = &arch_s390x },
	{ UNSIGNED(LOAD(DI, 4), 2, 3), 32, "+0(%di):b3@2/32", .is_bitfield = true },
	{ LOAD(DI, 4), 32, "+0(%di):u32", .request.cast = "u" },
	{ LOAD(DI, 8), 64, "+6(%r5):u16", .request = { .cast = "u16", .is_big_endian = true },
	  .arch = &arch_s390x },
	{ UNSIGNED(DI, 2, 3), 32, .reason = ABSENT_CAST_OF_BITS, .request.cast = "symbol" },

	{ RESULT(0), 64, "$retval:x64", .request.at_return = true },
	{ LOAD(PLUS(RESULT(1), 8), 8), 64, "+8(%dx):x64", .request.at_return = true },
	{ LOAD(REGISTER(4), 8), 64, "+0($arg2):x64", .request.at_return = true },
	{ REGISTER(3), 64, .reason = ABSENT_NOT_AN_ARGUMENT, .request.at_return = true },

	{ PLUS(DI, 1), 64, .reason = ABSENT_COMPUTED },
	{ NODE(EXPR_MULTIPLY, .operands = { DI, NUMBER(3) }), 64, .reason = ABSENT_COMPUTED },
	{ LOAD(LOAD(DI, 4), 8), 64, .reason = ABSENT_COMPUTED },
	{ SIGNED(DI, 0, 8), 32, .reason = ABSENT_COMPUTED },
	{ REGISTER(17), 64, .reason = ABSENT_FLOAT_REGISTER },
	{ LOAD(NODE(EXPR_ENTRY, .number = 5), 8), 64, .reason = ABSENT_OVERWRITTEN },
	{ LOAD(NODE(EXPR_THREAD_LOCAL, .operands = { NUMBER(8) }), 8), 64,
	  .reason = ABSENT_THREAD_LOCAL },
	{ NODE(EXPR_JOIN, .width = 32, .operands = { DI, DI }), 64, .reason = ABSENT_SPLIT },
	{ LOAD(NUMBER(0), 8), 64, .reason = ABSENT_CONSTANT_POINTER },
	{ PLUS(NODE(EXPR_IMAGE), 8), 64, .reason = ABSENT_LOAD_ADDRESS },
	{ LOAD(NODE(EXPR_ABSENT, .number = ABSENT_NOT_SET), 8), 64, .reason = ABSENT_NOT_SET },
};

static enum absence translate(struct arena *arena, struct translation item, const char **text)
{
	struct target target = { .kind = TARGET_KERNEL, .arch = item.arch ?: &arch_x86_64 };
	struct field field = { "", .facts = { "v", .is_signed = item.bits < 0,
					      .bits = abs(item.bits) } };
	struct probe_place place = { &target };
	struct operand_request request = item.request;
	struct strings warnings = {};
	enum absence reason;

	request.place = &place;
	request.pool = expr_pool__new(arena, target.arch);
	request.warnings = &warnings;
	reason = choose_number_type(&request, &item.expr, item.is_bitfield, &field) ?:
			 spell_operand(&request, item.expr, &field);
	*text = reason ? "" : arena__printf(arena, "%s:%s", field.fetch, field.type);
	return reason;
}

TEST(a_tree_becomes_an_operand_or_a_reason)
{
	ARENA(arena);

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		const char *text;

		EXPECT_EQ(cases[i].reason, translate(&arena, cases[i], &text))
		TH_LOG("case %zu", i);
		EXPECT_STREQ(cases[i].text ?: "", text) TH_LOG("case %zu", i);
	}
}

static enum absence translate_loads(struct arena *arena, int count, u64 offset)
{
	struct expr_pool *pool = expr_pool__new(arena, &arch_x86_64);
	struct translation item = { expr__register(pool, 5), 64 };
	const char *text;

	while (count--)
		item.expr = expr__load(pool, expr__add(pool, item.expr, offset), 8);
	return translate(arena, item, &text);
}

TEST(the_kernels_limits_are_kept)
{
	ARENA(arena);

	/* "%di:x64" has 7 bytes, and each "+10000(...)" 8 more. */
	EXPECT_EQ(PRESENT, translate_loads(&arena, 7, 10000));
	EXPECT_EQ(ABSENT_TOO_LONG, translate_loads(&arena, 8, 10000));
	EXPECT_EQ(PRESENT, translate_loads(&arena, 13, 0));
	EXPECT_EQ(ABSENT_TOO_MANY_READS, translate_loads(&arena, 15, 0));
}

TEST(each_reason_has_a_code_of_its_own)
{
	for (enum absence reason = PRESENT + 1; reason < ABSENCE_COUNT; reason++) {
		ASSERT_NE(NULL, absence__code(reason)) TH_LOG("reason %u", reason);
		for (enum absence other = PRESENT + 1; other < reason; other++)
			EXPECT_STRNE(absence__code(other), absence__code(reason));
	}
}

TEST_HARNESS_MAIN
