// SPDX-License-Identifier: GPL-2.0
/* Its encodings take a real disassembler: Capstone, which is loaded on use. */
#include <capstone.h>
#include <errno.h>

#include "arch/decoder.h"
#include "util/base/dynlib.h"
#include "util/base/string.h"

#define TEXT_OF(number) #number
#define SONAME(major) "libcapstone.so." TEXT_OF(major)

#if CS_API_MAJOR >= 6
#define ARM_CC_AL ARMCC_AL
#define ARM_CC_INVALID ARMCC_UNDEF
#endif

struct capstone {
	DYNLIB_POINTER(cs_open);
	DYNLIB_POINTER(cs_option);
	DYNLIB_POINTER(cs_malloc);
	DYNLIB_POINTER(cs_disasm_iter);
	DYNLIB_POINTER(cs_insn_group);
	DYNLIB_POINTER(cs_free);
	DYNLIB_POINTER(cs_close);
	csh handle;
	cs_insn *decoded;
};

static void capstone__close(void *object)
{
	struct capstone *capstone = object;

	capstone->cs_free(capstone->decoded, 1);
	capstone->cs_close(&capstone->handle);
}

static struct error *capstone__open(struct arena *arena, bool is_thumb, void **result)
{
	struct capstone *capstone = arena__new(arena, struct capstone);
	const struct dynlib_binding bindings[] = {
		DYNLIB_BIND(capstone, cs_open),	      DYNLIB_BIND(capstone, cs_option),
		DYNLIB_BIND(capstone, cs_malloc),     DYNLIB_BIND(capstone, cs_disasm_iter),
		DYNLIB_BIND(capstone, cs_insn_group), DYNLIB_BIND(capstone, cs_free),
		DYNLIB_BIND(capstone, cs_close),
	};

	TRY(dynlib__load(SONAME(CS_API_MAJOR), bindings, ARRAY_SIZE(bindings)));
	if (capstone->cs_open(CS_ARCH_ARM, is_thumb ? CS_MODE_THUMB : CS_MODE_ARM,
			      &capstone->handle))
		return error__new(ELIBBAD, "This build of Capstone cannot decode armv7l.");
	capstone->cs_option(capstone->handle, CS_OPT_DETAIL, CS_OPT_ON);
	capstone->decoded = capstone->cs_malloc(capstone->handle);
	arena__on_release(arena, capstone__close, capstone);
	*result = capstone;
	return NULL;
}

static void set_branch(const struct capstone *capstone, struct decoded *instruction, bool is_call,
		       const cs_arm_op *to)
{
	if (to->type == ARM_OP_IMM)
		set_direct(instruction, is_call, (s64)((u32)to->imm - capstone->decoded->address));
	else
		set_indirect(instruction, is_call, false);
}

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

	if (id == ARM_INS_BL || id == ARM_INS_BLX)
		set_branch(capstone, instruction, true, last);
	else if ((id == ARM_INS_BX && last->reg == ARM_REG_LR) ||
		 (is_spelled(capstone, "pop") && last->reg == ARM_REG_PC))
		instruction->kind = INSTRUCTION_RETURN;
	else if (capstone->cs_insn_group(capstone->handle, capstone->decoded, CS_GRP_JUMP))
		set_branch(capstone, instruction, false, last);
	else if (writes_pc(arm))
		set_indirect(instruction, false, false);
	else if (id == ARM_INS_UDF)
		instruction->kind = INSTRUCTION_TRAP;
	else if (is_spelled(capstone, "nop"))
		instruction->kind = INSTRUCTION_NOP;
	instruction->is_conditional = id == ARM_INS_CBZ || id == ARM_INS_CBNZ ||
				      (arm->cc != ARM_CC_AL && arm->cc != ARM_CC_INVALID);
}

static void decode(void *library, struct machine_code code, struct decoded *instruction)
{
	struct capstone *capstone = library;
	uint64_t address = code.address;

	if (!capstone->cs_disasm_iter(capstone->handle, &code.bytes, &code.length, &address,
				      capstone->decoded))
		return;
	instruction->length = capstone->decoded->size;
	classify(capstone, instruction);
}

const struct decoder arm_decoder = { capstone__open, decode };
