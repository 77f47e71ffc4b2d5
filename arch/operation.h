/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_ARCH_OPERATION_H
#define PERF_ARCH_OPERATION_H

#include "arch/effect.h"

/*
 * What an instruction computes, for replaying a call. An effect says which registers change; this
 * says to what. Registers have the numbers of effect.h, and only the integer ones count.
 */

#define REPLAYED_REGISTERS 16

enum operand_place {
	PLACED_NOWHERE, /* as a source, something unknown */
	PLACED_IN_CODE, /* the constant @number */
	PLACED_IN_REGISTER,
	PLACED_IN_MEMORY, /* at @base + @index * @scale + @number */
};

struct machine_operand {
	enum operand_place place;
	u8 size;	/* in bytes */
	u8 base, index; /* a register is its @base; either may be NO_REGISTER */
	u8 scale;
	bool is_in_image; /* @number is an image address */
	bool is_vague;	  /* something more goes into the address */
	u64 number;
};

/* An index plays no part, nor does the size. */
static inline bool is_like_operand(const struct machine_operand *a, const struct machine_operand *b)
{
	return a->place == b->place && a->base == b->base && a->number == b->number;
}

/* Of the last comparison. Each is followed by its opposite. */
enum machine_test {
	TEST_NONE = 0,
	TEST_OTHER = 2,
	TEST_NOT_OTHER,
	TEST_EQUAL,
	TEST_NOT_EQUAL,
	TEST_BELOW,
	TEST_NOT_BELOW,
	TEST_ABOVE,
	TEST_NOT_ABOVE,
	TEST_LESS,
	TEST_NOT_LESS,
	TEST_GREATER,
	TEST_NOT_GREATER,
	TEST_NEGATIVE,
	TEST_NOT_NEGATIVE,
};

enum operation_kind {
	OPERATION_OPAQUE, /* it changes @changed and, if that is in memory, @to */
	OPERATION_MOVE,	  /* to = left, extended with zeros */
	OPERATION_MOVE_SIGNED,
	OPERATION_ADDRESS, /* to = &left */
	OPERATION_CHOOSE,  /* to = test ? left : right */
	OPERATION_PUSH,	   /* left */
	OPERATION_POP,	   /* to */
	OPERATION_LEAVE,   /* the stack pointer becomes left, and to is popped */

	/* to = left OP right. Without @to, it only compares. */
	OPERATION_ADD, /* and @carry too, if there is a test and it holds */
	OPERATION_SUBTRACT,
	OPERATION_MULTIPLY,
	OPERATION_AND,
	OPERATION_OR,
	OPERATION_XOR,
	OPERATION_SHIFT_LEFT,
	OPERATION_SHIFT_RIGHT,
	OPERATION_SHIFT_SIGNED,
	OPERATION_TEST_BIT,
};

enum flags_use {
	FLAGS_KEPT,
	FLAGS_LOST,
	FLAGS_OF_RESULT,   /* they tell whether it is zero or negative */
	FLAGS_OF_LOGIC,	   /* as if the result were compared with 0 */
	FLAGS_OF_OPERANDS, /* left is compared with right */
};

/* That of a call or a jump has only its test, and in @left where an indirect one leads. */
struct operation {
	enum operation_kind kind;
	struct machine_operand to, left, right;
	enum machine_test test;
	enum flags_use flags;
	int carry;
	u64 changed;
	bool stores_far; /* it writes an unknown length */
};

static inline bool compares_with_zero(const struct operation *comparison)
{
	if (comparison->right.place == PLACED_IN_CODE)
		return !comparison->right.number;
	return is_like_operand(&comparison->left, &comparison->right);
}

/* What the kernel's build has made of a call or a jump, going by the name of its destination. */
enum call_idiom {
	CALL_PLAIN,
	CALL_RETURNS,	 /* a jump that stands for a return */
	CALL_BY_POINTER, /* through a register */
	CALL_PATCHED,	 /* the kernel points it at any function, or at none */
	CALL_HARMLESS,	 /* it changes no register */
	CALL_IRREGULAR,	 /* it has a convention of its own */
};

struct operation_model {
	void (*describe)(struct machine_code instruction, struct operation *operation);

	/* The kernel's name for the flags, and 1, 0 or -1 for whether they pass @test. */
	const char *flags_register;
	int (*passes)(enum machine_test test, u64 flags);

	/* *@pointer is the register of CALL_BY_POINTER. CALL_IRREGULAR may set *@changed. */
	enum call_idiom (*classify_call)(const char *callee, u8 *pointer, u64 *changed);

	/* Whether the kernel puts something else in the place of this constant as it boots. */
	bool (*is_placeholder)(u64 constant);

	/* Where a jump leads that the kernel replaces with one of the two that it finds there. */
	const char *feature_tests;
	unsigned int feature_test_size;

	unsigned int
		entry_slack; /* the most by which a probe at an entry reports a later address */
};

extern const struct operation_model x86_64_operations;

#endif
