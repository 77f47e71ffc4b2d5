// SPDX-License-Identifier: GPL-2.0
/* All but exclusive, atomic and structure loads and stores, system instructions and SVE. */
#include "arch/effect.h"

/* As an operand this is the stack pointer in a few instructions, and zero in the rest. */
#define SP 31

static u8 register_at(u32 word, unsigned int shift, bool is_float)
{
	u8 number = word >> shift & 31;

	if (is_float)
		return FIRST_FLOAT_REGISTER + number;
	return number == SP ? NO_REGISTER : number;
}

static void add_transfer(struct effect *effect, int index, u8 number, unsigned int size)
{
	bool is_store = effect->access.is_store;

	effect->needed |= register_bit(effect->access.base);
	if (is_store)
		effect->needed |= (u32)register_bit(number);
	else
		effect->changed |= register_bit(number);
	if (number != NO_REGISTER && size <= 8)
		effect->copies[index] = (struct copy){ is_store ? number : IN_MEMORY,
						       is_store ? IN_MEMORY : number, size };
}

static void update_base(struct effect *effect)
{
	effect->changed |= register_bit(effect->access.base);
	effect->access.is_vague = true;
}

static bool pair_effect(u32 word, struct effect *effect)
{
	bool is_float = word >> 26 & 1;
	unsigned int size = 4U << (is_float ? word >> 30 : word >> 31);

	effect->access =
		(struct memory_access){ 2 * size, word >> 5 & 31, sign_extend(word >> 15, 7) * size,
					.is_store = !(word >> 22 & 1) };
	add_transfer(effect, 0, register_at(word, 0, is_float), size);
	add_transfer(effect, 1, register_at(word, 10, is_float), size);
	if (word >> 23 & 1)
		update_base(effect);
	return (word & 0xc4400000) != 0x40000000; /* stgp */
}

static bool single_effect(u32 word, struct effect *effect)
{
	bool is_float = word >> 26 & 1, is_scaled = word >> 24 & 1;
	unsigned int operation = word >> 22 & 3;
	unsigned int size = is_float && operation >= 2 ? 16 : 1U << (word >> 30);

	if (!is_float && size == 8 && operation >= 2) /* prfm, and the authenticated loads */
		return is_scaled;
	effect->access =
		(struct memory_access){ size, word >> 5 & 31,
					is_scaled ? (s64)(word >> 10 & 0xfff) * size :
						    sign_extend(word >> 12, 9),
					.is_store = !(is_float ? operation & 1 : operation) };
	add_transfer(effect, 0, register_at(word, 0, is_float), size);
	if (!is_scaled && word >> 21 & 1) {
		effect->access.is_vague = true;
		effect->needed |= register_bit(register_at(word, 16, false));
		return (word >> 10 & 3) == 2; /* an index; the rest are atomic */
	}
	if (!is_scaled && word >> 10 & 1)
		update_base(effect);
	return true;
}

static bool may_set_sp(u32 word)
{
	return (word & 0x3f000000) == 0x11000000 /* add, sub */ ||
	       (word & 0x3fe00000) == 0x0b200000 /* the same with an extended register */ ||
	       ((word & 0x1f800000) == 0x12000000 && (word >> 29 & 3) != 3) /* and, orr, eor */;
}

static u64 integer_sources(u32 word)
{
	u64 first = register_bit(register_at(word, 5, false));

	if ((word & 0x1f000000) == 0x10000000 /* adr */ ||
	    (word & 0x1f800000) == 0x12800000 /* movz and its kin */)
		return 0;
	if ((word & 0x1c000000) == 0x10000000 /* with an immediate */ ||
	    (word & 0x1fe00800) == 0x1a400800 /* ccmp with one */)
		return first;
	if ((word & 0x5fe00000) == 0x5ac00000) /* of one source; the rest sign pointers */
		return word >> 16 & 31 ? 0 : first;
	return first | register_bit(register_at(word, 16, false)) |
	       ((word & 0x1f000000) == 0x1b000000 ? register_bit(register_at(word, 10, false)) : 0);
}

static bool integer_effect(u32 word, struct effect *effect)
{
	u8 to = register_at(word, 0, false), from = register_at(word, 5, false);
	unsigned int is_wide = word >> 31, last_bit = word >> 10 & 63, size = 0;

	effect->needed = integer_sources(word);
	effect->width = is_wide ? 8 : 4;
	if ((word & 0x1fe00000) == 0x1a400000) /* ccmp */
		return true;
	effect->changed = register_bit(may_set_sp(word) ? word & 31 : to);
	if ((word & 0xbfc00000) == 0x91000000) { /* add, sub */
		s64 distance = word >> 10 & 0xfff;

		effect->takes_address = true;
		effect->access.base = word >> 5 & 31;
		effect->access.offset = word >> 30 & 1 ? -distance : distance;
	} else if ((word & 0x7fe0ffe0) == 0x2a0003e0) { /* mov */
		from = register_at(word, 16, false);
		size = is_wide ? 8 : 4;
	} else if ((word & 0x3fbf0000) == 0x13000000 /* sxtw and its kin */ ||
		   (word & 0x7fbf0000) == 0x12000000 /* and */) {
		if ((word >> 22 & 1) == is_wide && last_bit < 32U << is_wide)
			size = (last_bit + 1) / 8;
	}
	if (size && from != NO_REGISTER && to != NO_REGISTER)
		effect->copies[0] = (struct copy){ from, to, size };
	return true;
}

static bool float_effect(u32 word, struct effect *effect)
{
	static const struct {
		u32 opcode;
		bool from_float, to_float;
		u8 size;
	} moves[] = {
		{ 0x9e660000, true, false, 8 }, { 0x9e670000, false, true, 8 },
		{ 0x1e260000, true, false, 4 }, { 0x1e270000, false, true, 4 },
		{ 0x1e604000, true, true, 8 },	{ 0x1e204000, true, true, 4 },
	};
	bool may_set_integer = (word & 0x5f20fc00) == 0x1e200000 /* conversions */ ||
			       (word & 0x5f200000) == 0x1e000000 /* of fixed point */ ||
			       (word & 0xbfe0ec00) == 0x0e002c00 /* smov, umov */;

	effect->changed = register_bit(register_at(word, 0, true)) |
			  (may_set_integer ? register_bit(register_at(word, 0, false)) : 0);
	for (size_t i = 0; i < ARRAY_SIZE(moves); i++) {
		struct copy copy = { register_at(word, 5, moves[i].from_float),
				     register_at(word, 0, moves[i].to_float), moves[i].size };

		if ((word & 0xfffffc00) != moves[i].opcode)
			continue;
		effect->changed = register_bit(copy.to);
		if (copy.from != NO_REGISTER && copy.to != NO_REGISTER)
			effect->copies[0] = copy;
	}
	if ((word & 0xbfe0fc00) == 0x0ea01c00 && (word >> 5 & 31) == (word >> 16 & 31)) /* mov */
		effect->copies[0] =
			(struct copy){ register_at(word, 5, true), register_at(word, 0, true), 8 };
	return true;
}

static bool control_effect(u32 word, struct effect *effect)
{
	if ((word & 0xfffff01f) == 0xd503201f) /* hints, of which some sign a pointer */
		effect->changed = register_bit(17) | register_bit(30);
	else if ((word & 0xfff00000) == 0xd5300000) /* mrs */
		effect->changed = register_bit(register_at(word, 0, false));
	else if ((word & 0x7c000000) == 0x34000000) /* cbz, tbz and their opposites */
		effect->needed = register_bit(register_at(word, 0, false));
	return effect->changed || (word & 0xfe000000) != 0xd4000000;
}

/* The stores of memory tags, and "dc", which clears whole lines of the cache. */
static bool is_block_store(u32 word)
{
	return ((word & 0xff200000) == 0xd9200000 && word >> 10 & 3) ||
	       (word & 0xffffff00) == 0xd50b7400;
}

static bool word_effect(u32 word, struct effect *effect)
{
	if (is_block_store(word)) {
		effect->access =
			(struct memory_access){ 16, (word >> 24 == 0xd9 ? word >> 5 : word) & 31,
						.is_store = true, .is_vague = true };
		if (word >> 24 == 0xd9 && word >> 10 & 1)
			update_base(effect);
		return true;
	}
	if ((word & 0x1c000000) == 0x10000000 || (word & 0x0e000000) == 0x0a000000)
		return integer_effect(word, effect);
	if ((word & 0x1c000000) == 0x14000000)
		return control_effect(word, effect);
	if ((word & 0x0e000000) == 0x0e000000)
		return float_effect(word, effect);
	if ((word & 0x3a000000) == 0x28000000)
		return pair_effect(word, effect);
	return (word & 0x3a000000) == 0x38000000 && single_effect(word, effect);
}

static bool describe(struct machine_code instruction, struct effect *effect)
{
	return instruction.length == 4 && word_effect(first_word(instruction), effect);
}

const struct effect_model arm64_effects = {
	.integer_count = 32,
	.first_float = 64,
	.float_count = 32,
	.kept_by_calls = REGISTERS(19, 29) | REGISTERS(31, 31) | FLOATS(8, 15),
	.describe = describe,
};
