// SPDX-License-Identifier: GPL-2.0
/* The integer and SSE instructions that compilers use. AVX, x87 and string ones are unknown. */
#include "arch/effect.h"

#define REX_W 8
#define REX_R 4
#define REX_X 2
#define REX_B 1

enum {
	AX = 0,
	DX = 1,
	SP = 7
};

struct decoding {
	struct machine_code instruction;
	struct effect *effect;
	const u8 *next, *end;
	u8 prefix, rex, opcode;
	bool has_segment;
	unsigned int word; /* the size of an operand that is not a byte */
	bool has_high_byte;
};

enum kind {
	INTEGER,
	BYTE,
	VECTOR
};

static u8 name_register(struct decoding *decoding, unsigned int field, u8 rex_bit, enum kind kind)
{
	static const u8 dwarf_numbers[] = { 0, 2, 1, 3, 7, 6, 4, 5, 8, 9, 10, 11, 12, 13, 14, 15 };

	field = (field & 7) + (decoding->rex & rex_bit ? 8 : 0);
	if (kind == VECTOR)
		return FIRST_FLOAT_REGISTER + field;
	/* Without a REX prefix, byte registers 4 to 7 are the second bytes of 0 to 3. */
	if (kind == BYTE && !decoding->rex && field >= 4) {
		decoding->has_high_byte = true;
		field -= 4;
	}
	return dwarf_numbers[field];
}

static bool read_address(struct decoding *decoding, u8 modrm)
{
	struct machine_code instruction = decoding->instruction;
	struct memory_access *access = &decoding->effect->access;
	unsigned int mode = modrm >> 6, base = modrm & 7;
	bool is_relative = !mode && base == 5, has_base;
	size_t bytes;

	if (base == 4 && decoding->next < decoding->end) {
		access->is_vague = (*decoding->next & 0x38) != 0x20 || decoding->rex & REX_X;
		if (access->is_vague)
			decoding->effect->needed |= register_bit(
				name_register(decoding, *decoding->next >> 3, REX_X, INTEGER));
		base = *decoding->next++ & 7;
	}
	has_base = mode || base != 5;
	bytes = mode == 2 || !has_base ? 4 : mode;
	if ((size_t)(decoding->end - decoding->next) < bytes)
		return false;
	access->is_vague |= decoding->has_segment;
	access->base = has_base ? name_register(decoding, base, REX_B, INTEGER) : NO_REGISTER;
	decoding->effect->needed |= register_bit(access->base);
	if (bytes)
		access->offset = sign_extend(load_number(decoding->next, bytes, false), bytes * 8);
	if (is_relative)
		access->offset = (s64)(access->offset + instruction.address + instruction.length);
	return true;
}

/* The operands of an instruction with a ModRM byte. */
struct form {
	enum {
		SETS_NEITHER,
		SETS_REG,
		SETS_RM
	} result;
	enum kind reg, rm;
	unsigned int size; /* of rm */
	bool is_copy;
	bool lacks_reg; /* that field has more of the opcode */
};

static bool apply(struct decoding *decoding, struct form form)
{
	struct effect *effect = decoding->effect;
	u8 modrm, reg, rm = IN_MEMORY;

	if (decoding->next == decoding->end)
		return false;
	modrm = *decoding->next++;
	reg = form.lacks_reg ? NO_REGISTER : name_register(decoding, modrm >> 3, REX_R, form.reg);
	if (modrm >> 6 == 3) {
		rm = name_register(decoding, modrm, REX_B, form.rm);
	} else {
		effect->access.size = form.size;
		effect->access.is_store = form.result == SETS_RM;
		if (!read_address(decoding, modrm))
			return false;
	}
	effect->operands = (u32)(register_bit(reg) | register_bit(rm));
	/* With one register on both sides, xor, sub and sbb only clear or fill it. */
	if (reg != rm || form.result == SETS_NEITHER || form.is_copy)
		effect->needed |= (form.result == SETS_REG ? 0 : (u32)register_bit(reg)) |
				  (form.result == SETS_RM ? 0 : (u32)register_bit(rm));
	if (form.result == SETS_NEITHER)
		return true;
	effect->changed |= register_bit(form.result == SETS_REG ? reg : rm);
	if (form.is_copy && !decoding->has_high_byte)
		effect->copies[0] = (struct copy){ form.result == SETS_REG ? rm : reg,
						   form.result == SETS_REG ? reg : rm,
						   form.size < 8 ? form.size : 8 };
	return true;
}

/* The lowest bit of most opcodes chooses between a byte and a word. */
static struct form sized_by_opcode(const struct decoding *decoding, int result)
{
	enum kind kind = decoding->opcode & 1 ? INTEGER : BYTE;

	return (struct form){ result, kind, kind, kind == BYTE ? 1 : decoding->word };
}

static bool apply_group(struct decoding *decoding, bool sets_rm)
{
	struct form form = sized_by_opcode(decoding, sets_rm ? SETS_RM : SETS_NEITHER);

	form.lacks_reg = true;
	return apply(decoding, form);
}

static bool sets(struct decoding *decoding, u64 registers)
{
	decoding->effect->changed |= registers;
	return true;
}

static bool needs(struct decoding *decoding, u64 registers)
{
	decoding->effect->needed |= registers;
	return true;
}

/* For an instruction that computes with the old value of what it sets. */
static bool needs_operands(struct decoding *decoding)
{
	return needs(decoding, decoding->effect->operands);
}

static u64 register_in_opcode(struct decoding *decoding, enum kind kind)
{
	return register_bit(name_register(decoding, decoding->opcode, REX_B, kind));
}

static bool push(struct decoding *decoding)
{
	decoding->effect->access = (struct memory_access){ 8, SP, -8, .is_store = true };
	return sets(decoding, register_bit(SP));
}

static bool arithmetic(struct decoding *decoding)
{
	bool is_comparison = decoding->opcode >= 0x38;
	int result = decoding->opcode & 2 ? SETS_REG : SETS_RM;

	if (decoding->opcode & 4)
		return !(decoding->opcode & 2) && needs(decoding, register_bit(AX)) &&
		       sets(decoding, is_comparison ? 0 : register_bit(AX));
	if (!apply(decoding, sized_by_opcode(decoding, is_comparison ? SETS_NEITHER : result)))
		return false;
	return (decoding->opcode >= 0x08 && !decoding->effect->access.size &&
		!decoding->effect->needed) ||
	       needs_operands(decoding);
}

static bool move(struct decoding *decoding)
{
	struct form form = sized_by_opcode(decoding, decoding->opcode & 2 ? SETS_REG : SETS_RM);
	struct effect *effect = decoding->effect;

	form.is_copy = true;
	if (!apply(decoding, form))
		return false;
	effect->takes_address = effect->copies[0].from == SP && !effect->access.size;
	if (effect->takes_address)
		effect->access.base = SP;
	return true;
}

/* "or $-1" and "and $0" are shorter than a mov. */
static bool is_disguised_move(const struct decoding *decoding, unsigned int operation)
{
	return (operation == 1 && decoding->end[-1] == 0xff) ||
	       (operation == 4 && decoding->opcode == 0x83 && !decoding->end[-1]);
}

static bool plain_effect(struct decoding *decoding)
{
	unsigned int operation = decoding->next < decoding->end ? *decoding->next >> 3 & 7 : 0;
	struct effect *effect = decoding->effect;

	switch (decoding->opcode) {
	case 0x00 ... 0x3f:
		return arithmetic(decoding);
	case 0x50 ... 0x57:
		effect->operands = register_in_opcode(decoding, INTEGER);
		return push(decoding);
	case 0x68:
	case 0x6a:
		return push(decoding);
	case 0x58 ... 0x5f: /* pop */
		return sets(decoding, register_in_opcode(decoding, INTEGER) | register_bit(SP));
	case 0x63: /* movslq */
		return apply(decoding, (struct form){ SETS_REG, .size = 4, decoding->word > 2 });
	case 0x69: /* imul */
	case 0x6b:
		return apply(decoding, sized_by_opcode(decoding, SETS_REG));
	case 0x70 ... 0x7f: /* jumps */
	case 0xe9:
	case 0xeb:
		return true;
	case 0xa8 ... 0xa9: /* test */
		return needs(decoding, register_bit(AX));
	case 0x80 ... 0x83:
		return apply_group(decoding, operation != 7 /* cmp */) &&
		       (is_disguised_move(decoding, operation) || needs_operands(decoding));
	case 0x84 ... 0x85: /* test */
		return apply(decoding, sized_by_opcode(decoding, SETS_NEITHER));
	case 0x88 ... 0x8b: /* mov */
		return move(decoding);
	case 0x8d: /* lea */
		effect->takes_address = true;
		return apply(decoding, (struct form){ SETS_REG });
	case 0x98: /* cltq */
		effect->copies[0] = (struct copy){ AX, AX, decoding->word / 2 };
		return needs(decoding, register_bit(AX)) && sets(decoding, register_bit(AX));
	case 0x99: /* cqto */
		return needs(decoding, register_bit(AX)) && sets(decoding, register_bit(DX));
	case 0xb0 ... 0xbf: /* mov */
		return sets(decoding,
			    register_in_opcode(decoding, decoding->opcode & 8 ? INTEGER : BYTE));
	case 0xc0 ... 0xc1: /* shifts */
	case 0xd0 ... 0xd3:
		return apply_group(decoding, true) && needs_operands(decoding);
	case 0xc6 ... 0xc7: /* mov */
		return !operation && apply_group(decoding, true);
	case 0xf6 ... 0xf7: /* test; not, neg; mul, div */
		return apply_group(decoding, operation / 2 == 1) && needs_operands(decoding) &&
		       sets(decoding, operation < 4 ? 0 : register_bit(AX) | register_bit(DX));
	case 0xfe ... 0xff: /* inc, dec; push */
		return (operation < 2 && apply_group(decoding, true) && needs_operands(decoding)) ||
		       (operation == 6 && push(decoding));
	default:
		return false;
	}
}

static bool move_vector(struct decoding *decoding, int result, unsigned int size)
{
	return apply(decoding, (struct form){ result, VECTOR, VECTOR, size, true });
}

/* Without a prefix, some of these are MMX, of which no copy is reported. */
static bool sse_effect(struct decoding *decoding)
{
	unsigned int number = decoding->rex & REX_W ? 8 : 4;
	u8 prefix = decoding->prefix, opcode = decoding->opcode;

	switch (opcode) {
	case 0x10 ... 0x11: /* movups, movss, movsd */
	case 0x28 ... 0x29: /* movaps */
		return move_vector(decoding, opcode & 1 ? SETS_RM : SETS_REG,
				   prefix < 0xf2 ? 16 : (prefix == 0xf2 ? 8 : 4));
	case 0x6f: /* movdqa, movdqu */
	case 0x7f:
		return prefix && move_vector(decoding, opcode == 0x7f ? SETS_RM : SETS_REG, 16);
	case 0xd6: /* movq */
		return prefix == 0x66 && move_vector(decoding, SETS_RM, 8);
	case 0x6e: /* movd, movq */
	case 0x7e:
		if (prefix == 0xf3)
			return move_vector(decoding, SETS_REG, 8);
		return prefix && apply(decoding, (struct form){ opcode == 0x6e ? SETS_REG : SETS_RM,
								VECTOR, INTEGER, number, true });
	case 0x13: /* movlps, movhps */
	case 0x17:
		return apply(decoding, (struct form){ SETS_RM, VECTOR, VECTOR, 8 });
	case 0x2c ... 0x2d: /* to an integer register; without a prefix, to an MMX one */
	case 0x50:
	case 0xc5:
	case 0xd7:
		return apply(decoding, (struct form){ SETS_REG, INTEGER, VECTOR, 8 });
	case 0x2e ... 0x2f: /* comparisons */
		return apply(decoding, (struct form){ SETS_NEITHER, VECTOR, VECTOR, 8 });
	case 0x71 ... 0x73: /* shifts */
		return apply(decoding, (struct form){ SETS_RM, .rm = VECTOR, .lacks_reg = true });
	case 0x2a: /* from an integer register */
	case 0xc4:
		return apply(decoding, (struct form){ SETS_REG, VECTOR, INTEGER, number });
	case 0x12:
	case 0x14 ... 0x16:
	case 0x51 ... 0x6d:
	case 0x70:
	case 0x74 ... 0x76:
	case 0xc2:
	case 0xc6:
	case 0xd1 ... 0xd5:
	case 0xd8 ... 0xe6:
	case 0xe8 ... 0xf6:
	case 0xf8 ... 0xfe:
		return apply(decoding, (struct form){ SETS_REG, VECTOR, VECTOR, 16 });
	default:
		return false;
	}
}

/* What follows 0x0f. */
static bool escaped_effect(struct decoding *decoding)
{
	u8 opcode = decoding->opcode;

	switch (opcode) {
	case 0x18:	    /* prefetch */
	case 0x1f:	    /* nop */
	case 0x80 ... 0x8f: /* jumps */
		return true;
	case 0x1e: /* endbr64 */
		return decoding->next < decoding->end && *decoding->next == 0xfa;
	case 0x40 ... 0x4f: /* cmov */
	case 0xaf:	    /* imul */
	case 0xb8:	    /* popcnt, bsf, bsr */
	case 0xbc ... 0xbd:
		return apply(decoding, (struct form){ SETS_REG, .size = decoding->word });
	case 0x90 ... 0x9f: /* set */
		return apply(decoding, (struct form){ SETS_RM, .rm = BYTE, 1, .lacks_reg = true });
	case 0xa3: /* bt */
		return apply(decoding, (struct form){ SETS_NEITHER, .size = decoding->word });
	case 0xb6 ... 0xb7: /* movzbl and its kin */
	case 0xbe ... 0xbf:
		return apply(decoding,
			     (struct form){ SETS_REG, INTEGER, opcode & 1 ? INTEGER : BYTE,
					    opcode & 1 ? 2 : 1, true });
	case 0xc8 ... 0xcf: /* bswap */
		return sets(decoding, register_in_opcode(decoding, INTEGER));
	default:
		return sse_effect(decoding);
	}
}

static bool describe(struct machine_code instruction, struct effect *effect)
{
	struct decoding decoding = { instruction, effect, instruction.bytes,
				     instruction.bytes + instruction.length };
	const u8 *last = decoding.end - 1;

	decoding.has_segment = decoding.next < last && (*decoding.next | 1) == 0x65;
	decoding.next += decoding.has_segment;
	if (decoding.next < last && (*decoding.next == 0x66 || (*decoding.next | 1) == 0xf3))
		decoding.prefix = *decoding.next++;
	if (decoding.next < last && (*decoding.next & 0xf0) == 0x40)
		decoding.rex = *decoding.next++;
	decoding.word = decoding.rex & REX_W ? 8 : (decoding.prefix == 0x66 ? 2 : 4);
	decoding.opcode = *decoding.next++;
	if (decoding.opcode != 0x0f || decoding.next == decoding.end)
		return plain_effect(&decoding);
	decoding.opcode = *decoding.next++;
	return escaped_effect(&decoding);
}

const struct effect_model x86_64_effects = {
	.integer_count = 16,
	.first_float = 17,
	.float_count = 16,
	.kept_by_calls = REGISTERS(3, 3) | REGISTERS(6, 7) | REGISTERS(12, 15),
	.describe = describe,
};
