// SPDX-License-Identifier: GPL-2.0
#include "arch/capstone.h"
#include "util/base/string.h"

#if CS_API_MAJOR >= 6
#define ARM_CC_AL ARMCC_AL
#define ARM_CC_INVALID ARMCC_UNDEF
#endif

static bool writes_pc(const cs_arm *arm)
{
	for (unsigned int i = 0; i < arm->op_count; i++) {
		if (arm->operands[i].type == ARM_OP_REG && arm->operands[i].reg == ARM_REG_PC &&
		    (arm->operands[i].access & CS_AC_WRITE))
			return true;
	}
	return false;
}

/* Capstone 6 gives an alias the ID of the instruction that it stands for. */
static bool is_spelled(const struct capstone *capstone, const char *mnemonic)
{
	return starts_with(capstone->decoded->mnemonic, mnemonic);
}

static void classify(const struct capstone *capstone, struct decoded *instruction)
{
	const cs_arm *arm = &capstone->decoded->detail->arm;
	const cs_arm_op *last = &arm->operands[arm->op_count ? arm->op_count - 1 : 0];
	unsigned int id = capstone->decoded->id;
	bool is_direct = last->type == ARM_OP_IMM;

	if (id == ARM_INS_BL || id == ARM_INS_BLX)
		capstone__set_branch(capstone, instruction, true, is_direct, (u32)last->imm);
	else if ((id == ARM_INS_BX && last->reg == ARM_REG_LR) ||
		 (is_spelled(capstone, "pop") && last->reg == ARM_REG_PC))
		instruction->kind = INSTRUCTION_RETURN;
	else if (capstone__in_group(capstone, CS_GRP_JUMP))
		capstone__set_branch(capstone, instruction, false, is_direct, (u32)last->imm);
	else if (writes_pc(arm))
		capstone__set_branch(capstone, instruction, false, false, 0);
	else if (id == ARM_INS_UDF)
		instruction->kind = INSTRUCTION_TRAP;
	else if (is_spelled(capstone, "nop"))
		instruction->kind = INSTRUCTION_NOP;
	instruction->is_conditional = id == ARM_INS_CBZ || id == ARM_INS_CBNZ ||
				      (arm->cc != ARM_CC_AL && arm->cc != ARM_CC_INVALID);
}

static void decode(struct capstone *capstone, struct machine_code code, struct decoded *instruction)
{
	if (capstone__decode(capstone, code, instruction))
		classify(capstone, instruction);
}

static struct error *open_library(struct arena *arena, bool is_thumb, struct capstone **library)
{
	return capstone__open(arena, "armv7l", CS_ARCH_ARM, is_thumb ? CS_MODE_THUMB : CS_MODE_ARM,
			      library);
}

const struct decoder arm_decoder = { open_library, decode };
