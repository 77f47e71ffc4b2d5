// SPDX-License-Identifier: GPL-2.0
/* x86 and 32-bit Arm, whose encodings take a real disassembler. */
#include <capstone.h>
#include <errno.h>

#include "util/base/dynlib.h"
#include "util/base/parallel.h"
#include "util/base/string.h"
#include "util/code/decoder.h"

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
	bool is_arm;
};

static void capstone__close(void *object)
{
	struct capstone *capstone = object;

	capstone->cs_free(capstone->decoded, 1);
	capstone->cs_close(&capstone->handle);
}

struct error *capstone__open(struct arena *arena, const struct arch *arch, bool is_thumb,
			     struct capstone **result)
{
	struct capstone *capstone = arena__new(arena, struct capstone);
	const struct dynlib_binding bindings[] = {
		DYNLIB_BIND(capstone, cs_open),	      DYNLIB_BIND(capstone, cs_option),
		DYNLIB_BIND(capstone, cs_malloc),     DYNLIB_BIND(capstone, cs_disasm_iter),
		DYNLIB_BIND(capstone, cs_insn_group), DYNLIB_BIND(capstone, cs_free),
		DYNLIB_BIND(capstone, cs_close),
	};
	cs_mode mode = arch->pointer_size == 8 ? CS_MODE_64 : CS_MODE_32;

	TRY(dynlib__load(SONAME(CS_API_MAJOR), bindings, ARRAY_SIZE(bindings)));
	capstone->is_arm = arch == &arch_arm;
	if (capstone->is_arm)
		mode = is_thumb ? CS_MODE_THUMB : CS_MODE_ARM;
	if (capstone->cs_open(capstone->is_arm ? CS_ARCH_ARM : CS_ARCH_X86, mode,
			      &capstone->handle))
		return error__new(ELIBBAD, "This build of Capstone cannot decode %s.", arch->name);
	capstone->cs_option(capstone->handle, CS_OPT_DETAIL, CS_OPT_ON);
	capstone->decoded = capstone->cs_malloc(capstone->handle);
	arena__on_release(arena, capstone__close, capstone);
	*result = capstone;
	return NULL;
}

/* A failure is capstone__open()'s to report. */
static void *load_library(void *object __maybe_unused)
{
	error__ignore(dynlib__load(SONAME(CS_API_MAJOR), NULL, 0));
	return NULL;
}

static void wait_for_library(void *loading)
{
	side_task__wait(loading);
}

void capstone__preload(struct arena *arena)
{
	struct side_task *loading = arena__new(arena, struct side_task);

	side_task__start(loading, load_library, NULL);
	arena__on_release(arena, wait_for_library, loading);
}

static bool in_group(const struct capstone *capstone, unsigned int group)
{
	return capstone->cs_insn_group(capstone->handle, capstone->decoded, group);
}

static void set_branch(struct instruction *instruction, enum instruction_kind kind, bool is_direct,
		       u64 destination)
{
	instruction->kind = kind;
	instruction->is_indirect = !is_direct;
	instruction->has_destination = is_direct;
	instruction->destination.value = is_direct ? destination : 0;
}

static void classify_x86(const struct capstone *capstone, struct instruction *instruction)
{
	const cs_x86 *x86 = &capstone->decoded->detail->x86;
	bool is_direct = x86->op_count == 1 && x86->operands[0].type == X86_OP_IMM;
	unsigned int id = capstone->decoded->id;

	if (in_group(capstone, CS_GRP_CALL)) {
		set_branch(instruction, INSTRUCTION_CALL, is_direct, x86->operands[0].imm);
	} else if (in_group(capstone, CS_GRP_JUMP) || in_group(capstone, CS_GRP_BRANCH_RELATIVE)) {
		set_branch(instruction, INSTRUCTION_JUMP, is_direct, x86->operands[0].imm);
		instruction->is_conditional = id != X86_INS_JMP && id != X86_INS_LJMP;
	} else if (in_group(capstone, CS_GRP_RET) || in_group(capstone, CS_GRP_IRET)) {
		instruction->kind = INSTRUCTION_RETURN;
	} else if (id == X86_INS_UD2 || id == X86_INS_INT3) {
		instruction->kind = INSTRUCTION_TRAP;
	} else if (id == X86_INS_NOP) {
		instruction->kind = INSTRUCTION_NOP;
	}
	for (unsigned int i = 0; i < x86->op_count; i++)
		instruction->moves_vector |=
			x86->operands[i].type == X86_OP_MEM && x86->operands[i].size >= 16;
}

static bool arm_writes_pc(const cs_arm *arm)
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

static void classify_arm(const struct capstone *capstone, struct instruction *instruction)
{
	const cs_arm *arm = &capstone->decoded->detail->arm;
	const cs_arm_op *last = &arm->operands[arm->op_count ? arm->op_count - 1 : 0];
	unsigned int id = capstone->decoded->id;
	bool is_direct = last->type == ARM_OP_IMM;

	if (id == ARM_INS_BL || id == ARM_INS_BLX)
		set_branch(instruction, INSTRUCTION_CALL, is_direct, (u32)last->imm);
	else if ((id == ARM_INS_BX && last->reg == ARM_REG_LR) ||
		 (is_spelled(capstone, "pop") && last->reg == ARM_REG_PC))
		instruction->kind = INSTRUCTION_RETURN;
	else if (in_group(capstone, CS_GRP_JUMP))
		set_branch(instruction, INSTRUCTION_JUMP, is_direct, (u32)last->imm);
	else if (arm_writes_pc(arm))
		set_branch(instruction, INSTRUCTION_JUMP, false, 0);
	else if (id == ARM_INS_UDF)
		instruction->kind = INSTRUCTION_TRAP;
	else if (is_spelled(capstone, "nop"))
		instruction->kind = INSTRUCTION_NOP;
	instruction->is_conditional = id == ARM_INS_CBZ || id == ARM_INS_CBNZ ||
				      (arm->cc != ARM_CC_AL && arm->cc != ARM_CC_INVALID);
}

/* The ModRM byte at @bytes with the index and displacement that it calls for. */
static size_t x86_operand_length(const u8 *bytes)
{
	unsigned int mode = bytes[0] >> 6, base = bytes[0] & 7;
	size_t length = 1;

	if (mode == 3)
		return length;
	if (base == 4)
		base = bytes[length++] & 7;
	if (mode == 1)
		return length + 1;
	return length + (mode == 2 || base == 5 ? 4 : 0);
}

/*
 * Capstone 4 lacks much of AVX-512 and the newer system instructions. None of them branches, and
 * their lengths follow from the opcode map. Returns 0 for anything else.
 */
static size_t newer_x86_length(const u8 *code, size_t left)
{
	unsigned int map, opcode;
	u8 bytes[24] = {};
	size_t at = 0;

	memcpy(bytes, code, left < 15 ? left : 15);
	while (at < 4 && bytes[at] && strchr("\x66\xf2\xf3\x2e\x3e\x64\x65", bytes[at]))
		at++;
	at += (bytes[at] & 0xf0) == 0x40;
	if (bytes[at] == 0x62 || bytes[at] == 0xc4) {
		map = bytes[at + 1] & 7;
		at += bytes[at] == 0x62 ? 4 : 3;
	} else if (bytes[at] == 0xc5) {
		map = 1;
		at += 2;
	} else if (bytes[at] == 0x0f && (bytes[at + 1] & 0xfd) == 0x38) {
		map = bytes[at + 1] == 0x38 ? 2 : 3;
		at += 2;
	} else if (bytes[at] == 0x0f && bytes[at + 1] &&
		   strchr("\x01\x0d\x18\x1c\x1e\xae\xc7", bytes[at + 1])) {
		map = 1;
		at++;
	} else {
		return 0;
	}
	opcode = bytes[at++];
	at += x86_operand_length(bytes + at);
	at += map == 3 || (map == 1 && ((opcode & 0xfc) == 0x70 || opcode == 0xc2 ||
					(opcode >= 0xc4 && opcode <= 0xc6)));
	return at <= left ? at : 0;
}

void capstone__decode(struct capstone *capstone, struct instruction *instruction, size_t left)
{
	uint64_t address = site__address(instruction->site).value;
	const u8 *bytes = instruction->bytes;
	size_t size = left;

	/* Capstone 4 also gets the length of some EVEX forms wrong, those with a rounding mode. */
	if (!capstone->is_arm && left > 1 && bytes[0] == 0x62) {
		instruction->length = newer_x86_length(bytes, left);
		instruction->moves_vector = instruction->length && bytes[5] >> 6 != 3;
	} else if (capstone->cs_disasm_iter(capstone->handle, &bytes, &size, &address,
					    capstone->decoded)) {
		instruction->length = capstone->decoded->size;
		(capstone->is_arm ? classify_arm : classify_x86)(capstone, instruction);
	} else if (!capstone->is_arm) {
		instruction->length = newer_x86_length(bytes, left);
	}
}
