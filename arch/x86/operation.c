// SPDX-License-Identifier: GPL-2.0
#include "arch/operation.h"

#include "arch/x86/zydis.h"
#include "util/base/string.h"

#define BP 6

#define CARRY 0x1
#define ZERO 0x40
#define SIGN 0x80
#define OVERFLOW 0x800

static u8 integer_register(ZydisRegister name)
{
	u8 number = zydis__register_number(name);

	return number < REPLAYED_REGISTERS ? number : NO_REGISTER;
}

static struct machine_operand constant(u64 number, u8 size)
{
	return (struct machine_operand){ PLACED_IN_CODE, size, .number = number };
}

static struct machine_operand operand_of(const struct x86_instruction *x86, unsigned int index,
					 u64 next_address)
{
	const ZydisDecodedOperand *operand = &x86->operands[index];
	const ZydisDecodedOperandMem *memory = &operand->mem;
	u8 size = operand->size / 8;

	if (index >= x86->whole.operand_count)
		return (struct machine_operand){};
	if (operand->type == ZYDIS_OPERAND_TYPE_IMMEDIATE)
		return constant(operand->imm.value.u, x86->whole.operand_width / 8);
	if (operand->type == ZYDIS_OPERAND_TYPE_REGISTER &&
	    integer_register(operand->reg.value) != NO_REGISTER &&
	    !zydis__is_high_byte(operand->reg.value))
		return (struct machine_operand){ PLACED_IN_REGISTER, size,
						 integer_register(operand->reg.value) };
	if (operand->type != ZYDIS_OPERAND_TYPE_MEMORY)
		return (struct machine_operand){ PLACED_NOWHERE, size };
	return (struct machine_operand){
		PLACED_IN_MEMORY,
		size,
		integer_register(memory->base),
		integer_register(memory->index),
		memory->scale,
		memory->base == ZYDIS_REGISTER_RIP,
		memory->segment == ZYDIS_REGISTER_FS || memory->segment == ZYDIS_REGISTER_GS ||
			x86->whole.address_width != 64 || memory->type == ZYDIS_MEMOP_TYPE_VSIB,
		memory->disp.value + (memory->base == ZYDIS_REGISTER_RIP ? next_address : 0),
	};
}

/* jcc, setcc and cmovcc have it in the low bits of their opcodes. */
static enum machine_test test_of(const ZydisDecodedInstruction *whole)
{
	static const enum machine_test tests[] = { TEST_OTHER,	   TEST_BELOW,	    TEST_EQUAL,
						   TEST_NOT_ABOVE, TEST_NEGATIVE,   TEST_OTHER,
						   TEST_LESS,	   TEST_NOT_GREATER };
	bool is_jcc = (whole->opcode & 0xf0) == (whole->opcode_map ? 0x80 : 0x70);

	if (whole->meta.category == ZYDIS_CATEGORY_COND_BR && !is_jcc)
		return TEST_OTHER;
	return tests[(whole->opcode & 0xf) >> 1] ^ (whole->opcode & 1);
}

static void describe_opaque(const struct x86_instruction *x86, u64 next_address,
			    struct operation *operation)
{
	*operation = (struct operation){
		.stores_far = x86->whole.meta.category == ZYDIS_CATEGORY_STRINGOP,
	};
	for (unsigned int i = 0; i < x86->whole.operand_count; i++) {
		const ZydisDecodedOperand *operand = &x86->operands[i];

		if (!(operand->actions & ZYDIS_OPERAND_ACTION_MASK_WRITE))
			continue;
		if (operand->type == ZYDIS_OPERAND_TYPE_MEMORY)
			operation->to = operand_of(x86, i, next_address);
		else if (operand->reg.value == ZYDIS_REGISTER_RFLAGS)
			operation->flags = FLAGS_LOST;
		else
			operation->changed |= register_bit(integer_register(operand->reg.value));
	}
	if (x86->whole.mnemonic == ZYDIS_MNEMONIC_SYSCALL)
		operation->changed |= register_bit(0);
}

static bool describe_arithmetic(ZydisMnemonic mnemonic, struct operation *operation)
{
	static const struct {
		ZydisMnemonic mnemonic;
		enum operation_kind kind;
		enum flags_use flags;
		bool only_compares;
	} table[] = {
		{ ZYDIS_MNEMONIC_ADD, OPERATION_ADD, FLAGS_OF_RESULT },
		{ ZYDIS_MNEMONIC_SUB, OPERATION_SUBTRACT, FLAGS_OF_OPERANDS },
		{ ZYDIS_MNEMONIC_CMP, OPERATION_SUBTRACT, FLAGS_OF_OPERANDS, true },
		{ ZYDIS_MNEMONIC_AND, OPERATION_AND, FLAGS_OF_LOGIC },
		{ ZYDIS_MNEMONIC_TEST, OPERATION_AND, FLAGS_OF_LOGIC, true },
		{ ZYDIS_MNEMONIC_OR, OPERATION_OR, FLAGS_OF_LOGIC },
		{ ZYDIS_MNEMONIC_XOR, OPERATION_XOR, FLAGS_OF_LOGIC },
		{ ZYDIS_MNEMONIC_SHL, OPERATION_SHIFT_LEFT, FLAGS_LOST },
		{ ZYDIS_MNEMONIC_SHR, OPERATION_SHIFT_RIGHT, FLAGS_LOST },
		{ ZYDIS_MNEMONIC_SAR, OPERATION_SHIFT_SIGNED, FLAGS_LOST },
	};

	for (size_t i = 0; i < ARRAY_SIZE(table); i++) {
		if (table[i].mnemonic != mnemonic)
			continue;
		operation->kind = table[i].kind;
		operation->flags = table[i].flags;
		if (table[i].only_compares)
			operation->to.place = PLACED_NOWHERE;
		return true;
	}
	return false;
}

/* With these, compilers choose between two numbers without a branch. */
static bool describe_carry(bool subtracts, struct operation *operation)
{
	const struct machine_operand to = operation->to, from = operation->right;

	if (subtracts && to.place == PLACED_IN_REGISTER && from.place == to.place &&
	    from.base == to.base)
		*operation = (struct operation){
			OPERATION_CHOOSE,     to,	  constant(~0ULL, to.size),
			constant(0, to.size), TEST_BELOW, FLAGS_LOST
		};
	else if (from.place == PLACED_IN_CODE)
		*operation = (struct operation){ OPERATION_ADD,
						 to,
						 to,
						 constant(subtracts ? -from.number : from.number,
							  to.size),
						 TEST_BELOW,
						 FLAGS_LOST,
						 subtracts ? -1 : 1 };
	return operation->test;
}

/* @operation comes as "first = first OP second". */
static bool describe_known(const struct x86_instruction *x86, struct machine_operand third,
			   struct operation *operation)
{
	const struct machine_operand first = operation->to, second = operation->right;
	const struct machine_operand frame = { PLACED_IN_REGISTER, 8, BP };
	ZydisMnemonic mnemonic = x86->whole.mnemonic;

	switch (mnemonic) {
	case ZYDIS_MNEMONIC_MOV:
	case ZYDIS_MNEMONIC_MOVZX:
		*operation = (struct operation){ OPERATION_MOVE, first, second };
		return true;
	case ZYDIS_MNEMONIC_MOVSX:
	case ZYDIS_MNEMONIC_MOVSXD:
	case ZYDIS_MNEMONIC_CWDE:
	case ZYDIS_MNEMONIC_CDQE:
		*operation = (struct operation){ OPERATION_MOVE_SIGNED, first, second };
		return true;
	case ZYDIS_MNEMONIC_LEA:
		*operation = (struct operation){ OPERATION_ADDRESS, first, second };
		return true;
	case ZYDIS_MNEMONIC_INC:
	case ZYDIS_MNEMONIC_DEC:
		*operation =
			(struct operation){ OPERATION_ADD, first, first,
					    constant(mnemonic == ZYDIS_MNEMONIC_INC ? 1 : ~0ULL,
						     first.size),
					    .flags = FLAGS_OF_RESULT };
		return true;
	case ZYDIS_MNEMONIC_NEG:
		*operation = (struct operation){ OPERATION_SUBTRACT, first, constant(0, first.size),
						 first, .flags = FLAGS_OF_OPERANDS };
		return true;
	case ZYDIS_MNEMONIC_NOT:
		*operation = (struct operation){ OPERATION_XOR, first, first,
						 constant(~0ULL, first.size) };
		return true;
	case ZYDIS_MNEMONIC_IMUL:
		*operation =
			(struct operation){ OPERATION_MULTIPLY, first,
					    x86->whole.operand_count_visible == 3 ? third : first,
					    second, .flags = FLAGS_LOST };
		return x86->whole.operand_count_visible > 1;
	case ZYDIS_MNEMONIC_BT:
		*operation = (struct operation){ OPERATION_TEST_BIT, {}, first, second };
		return first.place == PLACED_IN_REGISTER || second.place == PLACED_IN_CODE;
	case ZYDIS_MNEMONIC_SBB:
	case ZYDIS_MNEMONIC_ADC:
		return describe_carry(mnemonic == ZYDIS_MNEMONIC_SBB, operation);
	case ZYDIS_MNEMONIC_LEAVE:
		*operation = (struct operation){ OPERATION_LEAVE, frame, frame };
		return true;
	default:
		return describe_arithmetic(mnemonic, operation);
	}
}

static void describe(struct machine_code code, struct operation *operation)
{
	u64 next = code.address + code.length;
	struct machine_operand first, second, nothing = { PLACED_NOWHERE, 8 };
	struct x86_instruction x86;

	*operation = (struct operation){ .flags = FLAGS_LOST, .changed = ALL_REGISTERS };
	if (!zydis__decode(code, true, &x86))
		return;
	first = operand_of(&x86, 0, next);
	second = operand_of(&x86, 1, next);
	switch (x86.whole.meta.category) {
	case ZYDIS_CATEGORY_COND_BR:
		*operation = (struct operation){ .test = test_of(&x86.whole) };
		return;
	case ZYDIS_CATEGORY_UNCOND_BR:
	case ZYDIS_CATEGORY_CALL:
	case ZYDIS_CATEGORY_RET:
		*operation = (struct operation){ .left = first };
		return;
	case ZYDIS_CATEGORY_CMOV:
		*operation = (struct operation){ OPERATION_CHOOSE, first, second, first,
						 test_of(&x86.whole) };
		break;
	case ZYDIS_CATEGORY_SETCC:
		*operation = (struct operation){ OPERATION_CHOOSE, first, constant(1, 1),
						 constant(0, 1), test_of(&x86.whole) };
		break;
	case ZYDIS_CATEGORY_PUSH:
		*operation = (struct operation){
			OPERATION_PUSH, .left = x86.whole.operand_count_visible ? first : nothing
		};
		return;
	case ZYDIS_CATEGORY_POP:
		*operation =
			x86.whole.operand_count_visible ?
				(struct operation){ OPERATION_POP, first } :
				(struct operation){ OPERATION_POP, nothing, .flags = FLAGS_LOST };
		return;
	default:
		*operation = (struct operation){ OPERATION_OPAQUE, first, first, second };
		if (!describe_known(&x86, operand_of(&x86, 2, next), operation))
			first.place = PLACED_NOWHERE;
	}
	if (first.place == PLACED_NOWHERE)
		describe_opaque(&x86, next, operation);
}

static int passes(enum machine_test test, u64 flags)
{
	bool is_less = !(flags & SIGN) != !(flags & OVERFLOW), holds;

	switch (test & ~1U) {
	case TEST_EQUAL:
		holds = flags & ZERO;
		break;
	case TEST_BELOW:
		holds = flags & CARRY;
		break;
	case TEST_ABOVE:
		holds = !(flags & (CARRY | ZERO));
		break;
	case TEST_LESS:
		holds = is_less;
		break;
	case TEST_GREATER:
		holds = !is_less && !(flags & ZERO);
		break;
	case TEST_NEGATIVE:
		holds = flags & SIGN;
		break;
	default:
		return -1;
	}
	return holds != (test & 1);
}

static enum call_idiom classify_call(const char *callee, u8 *pointer, u64 *changed)
{
	static const char *const names[REPLAYED_REGISTERS] = { "rax", "rdx", "rcx", "rbx",
							       "rsi", "rdi", "rbp", "rsp",
							       "r8",  "r9",  "r10", "r11",
							       "r12", "r13", "r14", "r15" };
	const char *name = skip_prefix(callee, "__x86_indirect_thunk_") ?:
				   skip_prefix(callee, "__llvm_retpoline_");

	/* The array's symbol is an alias of the first thunk. */
	if (name && streq(name, "array"))
		name = "rax";
	for (*pointer = 0; name && *pointer < REPLAYED_REGISTERS; ++*pointer) {
		if (streq(name, names[*pointer]))
			return CALL_BY_POINTER;
	}
	if (ends_with(callee, "_return_thunk"))
		return CALL_RETURNS;
	if (streq(callee, "__fentry__") || streq(callee, "mcount") ||
	    starts_with(callee, "__SCT__preempt_schedule"))
		return CALL_HARMLESS;
	if (starts_with(callee, "__SCT__"))
		return CALL_PATCHED;
	if (starts_with(callee, "__put_user_"))
		*changed = 1 << 2 | 1 << 3; /* rcx has the result, and rbx is scratch */
	if (starts_with(callee, "__put_user_") || starts_with(callee, "__get_user_") ||
	    starts_with(callee, "rep_"))
		return CALL_IRREGULAR;
	return CALL_PLAIN;
}

/* The addresses of vmlinux, which is moved, and those of runtime_const_ptr(). */
static bool is_placeholder(u64 number)
{
	return (number > 0xffffffff80000000 && number < 0xffffffffa0000000) ||
	       number == 0x0123456789abcdef;
}

const struct operation_model x86_64_operations = {
	.describe = describe,
	.flags_register = "flags",
	.passes = passes,
	.classify_call = classify_call,
	.is_placeholder = is_placeholder,
	.feature_tests = ".altinstr_aux",
	.feature_test_size = 18, /* testb, jnz, jmp */
	.entry_slack = 9,	 /* endbr64, call */
};
