// SPDX-License-Identifier: GPL-2.0
/* The integer and SSE instructions that compilers use; not AVX, x87, atomic or string ones. */
#include "arch/effect.h"

#include <sys/param.h>

#include "arch/x86/zydis.h"

#define SP 7

u8 zydis__register_number(ZydisRegister name)
{
	static const u8 dwarf_numbers[] = { 0, 2, 1, 3, 7, 6, 4, 5, 8, 9, 10, 11, 12, 13, 14, 15 };

	switch (name) {
	case ZYDIS_REGISTER_AL ... ZYDIS_REGISTER_BL:
		return dwarf_numbers[name - ZYDIS_REGISTER_AL];
	case ZYDIS_REGISTER_AH ... ZYDIS_REGISTER_R15B:
		return dwarf_numbers[name - ZYDIS_REGISTER_AH];
	case ZYDIS_REGISTER_AX ... ZYDIS_REGISTER_R15W:
		return dwarf_numbers[name - ZYDIS_REGISTER_AX];
	case ZYDIS_REGISTER_EAX ... ZYDIS_REGISTER_R15D:
		return dwarf_numbers[name - ZYDIS_REGISTER_EAX];
	case ZYDIS_REGISTER_RAX ... ZYDIS_REGISTER_R15:
		return dwarf_numbers[name - ZYDIS_REGISTER_RAX];
	case ZYDIS_REGISTER_XMM0 ... ZYDIS_REGISTER_XMM15:
		return FIRST_FLOAT_REGISTER + name - ZYDIS_REGISTER_XMM0;
	default:
		return NO_REGISTER;
	}
}

/* Whether its operands tell all that it does. */
static bool is_plain(const ZydisDecodedInstruction *whole)
{
	if (whole->encoding != ZYDIS_INSTRUCTION_ENCODING_LEGACY || whole->address_width != 64 ||
	    whole->opcode_map > ZYDIS_OPCODE_MAP_0F || whole->attributes & ZYDIS_ATTRIB_HAS_LOCK)
		return false;
	switch (whole->meta.category) {
	case ZYDIS_CATEGORY_BINARY:
	case ZYDIS_CATEGORY_CMOV:
	case ZYDIS_CATEGORY_CONVERT:
	case ZYDIS_CATEGORY_LOGICAL:
	case ZYDIS_CATEGORY_LOGICAL_FP:
	case ZYDIS_CATEGORY_ROTATE:
	case ZYDIS_CATEGORY_SETCC:
	case ZYDIS_CATEGORY_SHIFT:
		return true;
	case ZYDIS_CATEGORY_SSE: /* not fxrstor and its kin */
		return whole->operand_count_visible > 1;
	case ZYDIS_CATEGORY_DATAXFER:
		return whole->mnemonic != ZYDIS_MNEMONIC_XCHG &&
		       whole->mnemonic != ZYDIS_MNEMONIC_MASKMOVDQU;
	case ZYDIS_CATEGORY_POP: /* into a register */
		return (whole->opcode & 0xf8) == 0x58;
	case ZYDIS_CATEGORY_BITBYTE: /* bts and its kin may write far behind their operand */
		return whole->mnemonic != ZYDIS_MNEMONIC_BTS &&
		       whole->mnemonic != ZYDIS_MNEMONIC_BTR &&
		       whole->mnemonic != ZYDIS_MNEMONIC_BTC;
	default:
		return whole->mnemonic == ZYDIS_MNEMONIC_LEA ||
		       (whole->mnemonic == ZYDIS_MNEMONIC_PUSH && whole->operand_width == 64) ||
		       whole->mnemonic == ZYDIS_MNEMONIC_TZCNT ||
		       whole->mnemonic == ZYDIS_MNEMONIC_LZCNT;
	}
}

static void add_access(struct effect *effect, const ZydisDecodedOperand *operand, u64 next_address)
{
	const ZydisDecodedOperandMem *memory = &operand->mem;

	effect->takes_address = memory->type == ZYDIS_MEMOP_TYPE_AGEN;
	effect->access = (struct memory_access){
		.size = effect->takes_address ? 0 : operand->size / 8,
		.base = zydis__register_number(memory->base),
		.offset = (s64)(memory->disp.value +
				(memory->base == ZYDIS_REGISTER_RIP ? next_address : 0)),
		.is_store = operand->actions & ZYDIS_OPERAND_ACTION_MASK_WRITE,
		.is_vague = memory->index || memory->segment == ZYDIS_REGISTER_FS ||
			    memory->segment == ZYDIS_REGISTER_GS,
	};
	effect->needed |= register_bit(effect->access.base) |
			  register_bit(zydis__register_number(memory->index));
}

/* Whether the old value of what it sets plays no part: "xor %eax,%eax", "or $-1", "and $0". */
static bool ignores_input(const struct x86_instruction *x86)
{
	const ZydisDecodedOperand *to = x86->operands, *from = to + 1;
	ZydisMnemonic mnemonic = x86->whole.mnemonic;

	if (mnemonic == ZYDIS_MNEMONIC_XOR || mnemonic == ZYDIS_MNEMONIC_SUB ||
	    mnemonic == ZYDIS_MNEMONIC_SBB)
		return to->type == ZYDIS_OPERAND_TYPE_REGISTER && from->type == to->type &&
		       from->reg.value == to->reg.value;
	if (mnemonic == ZYDIS_MNEMONIC_OR || mnemonic == ZYDIS_MNEMONIC_AND)
		return from->type == ZYDIS_OPERAND_TYPE_IMMEDIATE &&
		       sign_extend(from->imm.value.u, from->size) ==
			       (mnemonic == ZYDIS_MNEMONIC_OR ? -1 : 0);
	return mnemonic == ZYDIS_MNEMONIC_PUSH; /* it may only align the stack */
}

/* False if an operand is one that an effect cannot describe. */
static bool add_operands(struct effect *effect, const struct x86_instruction *x86, u64 next_address)
{
	for (unsigned int i = 0; i < x86->whole.operand_count; i++) {
		const ZydisDecodedOperand *operand = &x86->operands[i];
		bool is_named = i < x86->whole.operand_count_visible;
		u64 bit;

		if (operand->type == ZYDIS_OPERAND_TYPE_MEMORY && is_named)
			add_access(effect, operand, next_address);
		if (operand->type != ZYDIS_OPERAND_TYPE_REGISTER)
			continue;
		bit = register_bit(zydis__register_number(operand->reg.value));
		if (is_named && !bit)
			return false;
		if (is_named)
			effect->operands |= (u32)bit;
		if (operand->actions & ZYDIS_OPERAND_ACTION_MASK_WRITE)
			effect->changed |= bit;
		if (operand->actions & ZYDIS_OPERAND_ACTION_READ && !ignores_input(x86))
			effect->needed |= (u32)bit;
	}
	return true;
}

/* As an end of a copy. */
static u8 end_of(const ZydisDecodedOperand *operand)
{
	if (operand->type == ZYDIS_OPERAND_TYPE_MEMORY)
		return IN_MEMORY;
	if (operand->type != ZYDIS_OPERAND_TYPE_REGISTER || zydis__is_high_byte(operand->reg.value))
		return NO_REGISTER;
	return zydis__register_number(operand->reg.value);
}

static struct copy copy_of(const struct x86_instruction *x86)
{
	static const ZydisMnemonic moves[] = {
		ZYDIS_MNEMONIC_MOV,    ZYDIS_MNEMONIC_MOVZX,  ZYDIS_MNEMONIC_MOVSX,
		ZYDIS_MNEMONIC_MOVSXD, ZYDIS_MNEMONIC_CBW,    ZYDIS_MNEMONIC_CWDE,
		ZYDIS_MNEMONIC_CDQE,   ZYDIS_MNEMONIC_MOVD,   ZYDIS_MNEMONIC_MOVQ,
		ZYDIS_MNEMONIC_MOVSS,  ZYDIS_MNEMONIC_MOVSD,  ZYDIS_MNEMONIC_MOVAPS,
		ZYDIS_MNEMONIC_MOVAPD, ZYDIS_MNEMONIC_MOVUPS, ZYDIS_MNEMONIC_MOVUPD,
		ZYDIS_MNEMONIC_MOVDQA, ZYDIS_MNEMONIC_MOVDQU,
	};
	const ZydisDecodedOperand *to = x86->operands, *from = to + 1;

	for (size_t i = 0; i < ARRAY_SIZE(moves); i++) {
		if (x86->whole.mnemonic == moves[i] && end_of(from) != NO_REGISTER &&
		    end_of(to) != NO_REGISTER)
			return (struct copy){ end_of(from), end_of(to),
					      MIN(MIN(from->size, to->size) / 8, 8) };
	}
	return (struct copy){};
}

static bool describe(struct machine_code code, struct effect *effect)
{
	struct x86_instruction x86;
	ZydisInstructionCategory category;

	if (!zydis__decode(code, true, &x86))
		return false;
	category = x86.whole.meta.category;
	effect->is_choice = category == ZYDIS_CATEGORY_CMOV;
	if (x86.whole.mnemonic == ZYDIS_MNEMONIC_ENDBR64 || category == ZYDIS_CATEGORY_PREFETCH)
		return true;
	/* Not loop, jrcxz or xbegin, which use a register. */
	if (category == ZYDIS_CATEGORY_COND_BR || category == ZYDIS_CATEGORY_UNCOND_BR)
		return x86.whole.raw.imm[0].is_relative && (x86.whole.opcode & 0xfc) != 0xe0 &&
		       x86.whole.mnemonic != ZYDIS_MNEMONIC_XBEGIN;
	if (!is_plain(&x86.whole) || !add_operands(effect, &x86, code.address + code.length))
		return false;
	effect->copies[0] = copy_of(&x86);
	effect->width = x86.whole.operand_width / 8;
	if ((x86.whole.mnemonic == ZYDIS_MNEMONIC_SHR ||
	     x86.whole.mnemonic == ZYDIS_MNEMONIC_SAR) &&
	    x86.operands[1].type == ZYDIS_OPERAND_TYPE_IMMEDIATE && !effect->access.size)
		effect->shifted_out = x86.operands[1].imm.value.u;
	if (x86.whole.mnemonic == ZYDIS_MNEMONIC_PUSH)
		effect->access = (struct memory_access){ 8, SP, -8, .is_store = true };
	if (x86.whole.mnemonic == ZYDIS_MNEMONIC_MOV && effect->copies[0].from == SP &&
	    !effect->access.size) {
		effect->takes_address = true;
		effect->access.base = SP;
		effect->copies[0] = (struct copy){};
	}
	return true;
}

const struct effect_model x86_64_effects = {
	.integer_count = 16,
	.first_float = 17,
	.float_count = 16,
	.kept_by_calls = REGISTERS(3, 3) | REGISTERS(6, 7) | REGISTERS(12, 15),
	.describe = describe,
};
