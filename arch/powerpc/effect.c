// SPDX-License-Identifier: GPL-2.0
#include "arch/effect.h"
#include "arch/powerpc/opcode.h"

#define IS_ONE_OF(value, ...) \
	is_one_of(value, (const u16[]){ __VA_ARGS__ }, sizeof((u16[]){ __VA_ARGS__ }) / sizeof(u16))

static bool is_one_of(u32 value, const u16 *set, size_t count)
{
	while (count && set[count - 1] != value)
		count--;
	return count;
}

/* Arithmetic, loads and moves from special registers put their result in the first field. */
static bool sets_first_field(u32 word)
{
	u32 extended = word >> 1 & 0x3ff;

	if (word >> 26 == 4) /* maddhd, maddhdu, maddld */
		return IS_ONE_OF(word & 0x3f, 48, 49, 51);
	if (word >> 26 == 19) /* addpcis */
		return (extended & 31) == 2;
	if (word >> 26 != 31)
		return IS_ONE_OF(word >> 26, 7, 8, 12, 13, 14, 15, 32, 33, 34, 35, 40, 41, 42, 43,
				 58);
	return (extended & 31) == 15 ||
	       IS_ONE_OF(extended & 0x1ff, 8, 9, 10, 11, 40, 73, 75, 104, 136, 138, 200, 202, 232,
			 233, 234, 235, 265, 266, 267, 393, 425, 457, 459, 489, 491) ||
	       IS_ONE_OF(extended, 19, 21, 23, 53, 55, 87, 119, 128, 279, 311, 339, 341, 343, 373,
			 375, 532, 534, 755, 790);
}

/* Logic, shifts, and the loads and stores that update their base put it in the second. */
static bool sets_second_field(u32 word)
{
	if (word >> 26 == 58 || word >> 26 == 62)
		return (word & 3) == 1;
	if (word >> 26 != 31)
		return IS_ONE_OF(word >> 26, 20, 21, 23, 24, 25, 26, 27, 28, 29, 30, 33, 35, 37, 39,
				 41, 43, 45, 49, 51, 53, 55);
	return IS_ONE_OF(word >> 1 & 0x3ff, 24, 26, 27, 28, 53, 55, 58, 60, 119, 122, 124, 154, 181,
			 183, 186, 247, 252, 284, 311, 316, 373, 375, 378, 412, 439, 444, 476, 506,
			 508, 536, 538, 539, 567, 570, 631, 695, 759, 792, 794, 824, 826, 827, 890,
			 891, 922, 954, 986);
}

static u32 field_at(u32 word, unsigned int shift)
{
	return 1U << (word >> shift & 31);
}

u32 ppc_results(u32 word)
{
	return (sets_first_field(word) ? field_at(word, 21) : 0) |
	       (sets_second_field(word) ? field_at(word, 16) : 0);
}

/* Comparisons, branches, stores, floating point and moves to special registers. */
static bool sets_none(u32 word)
{
	if (word >> 26 == 31)
		return IS_ONE_OF(word >> 1 & 0x3ff, 0, 32, 144, 149, 151, 215, 231, 396, 407, 467,
				 716, 727, 908, 972);
	return IS_ONE_OF(word >> 26, 10, 11, 16, 18, 36, 38, 44, 48, 50, 52, 54, 59, 60, 62, 63);
}

/* A prefix, a system call, or a load of several registers. */
static bool sets_unnamed(u32 word)
{
	if (word >> 26 == 31)
		return IS_ONE_OF(word >> 1 & 0x3ff, 276, 333, 533, 597, 791);
	return IS_ONE_OF(word >> 26, 1, 6, 17, 46, 56, 57);
}

static bool may_set_float(u32 word)
{
	if (word >> 26 == 31)
		return IS_ONE_OF(word >> 1 & 0x3ff, 567, 631) ||
		       !(ppc_results(word) || sets_none(word));
	return IS_ONE_OF(word >> 26, 48, 49, 50, 51, 59, 60, 61, 63);
}

/* Between registers. A float is kept in the format of a double, so only doubles are copied. */
static struct copy copy_of(u32 word)
{
	u8 first = word >> 21 & 31, second = word >> 16 & 31, third = word >> 11 & 31;
	u8 cleared = word >> 6 & 31, floats = FIRST_FLOAT_REGISTER;

	switch (word & 0xfc0007ff) {
	case 0x7c000378 ... 0x7c000379: /* mr */
		return (struct copy){ first, second, first == third ? 8 : 0 };
	case 0x7c0007b4 ... 0x7c0007b5: /* extsw */
		return (struct copy){ first, second, 4 };
	case 0x7c000734 ... 0x7c000735: /* extsh */
		return (struct copy){ first, second, 2 };
	case 0x7c000774 ... 0x7c000775: /* extsb */
		return (struct copy){ first, second, 1 };
	case 0x7c000066: /* mffprd */
		return (struct copy){ floats + first, second, 8 };
	case 0x7c000166: /* mtfprd */
		return (struct copy){ second, floats + first, 8 };
	case 0xfc000090: /* fmr */
		return (struct copy){ floats + third, floats + first, 8 };
	case 0xf0000490: /* xxlor */
	case 0xf0000580: /* xscpsgndp */
		return (struct copy){ floats + second, floats + first, second == third ? 8 : 0 };
	}
	if ((word & 0xfc00f81e) == 0x78000000) /* clrldi */
		return (struct copy){ first, second, (64 - cleared - (word & 32)) / 8 };
	if ((word & 0xfc00f83e) == 0x5400003e) /* clrlwi */
		return (struct copy){ first, second, (32 - cleared) / 8 };
	return (struct copy){};
}

/* Of integers, floats and vectors, with or without a condition or an update; and dcbz. */
static bool stores_by_index(u32 word)
{
	return word >> 26 == 31 &&
	       IS_ONE_OF(word >> 1 & 0x3ff, 135, 140, 149, 150, 151, 167, 181, 182, 183, 199, 214,
			 215, 231, 247, 396, 397, 407, 429, 439, 487, 652, 660, 661, 662, 663, 694,
			 695, 710, 716, 725, 726, 727, 742, 759, 908, 909, 918, 919, 940, 941, 972,
			 983, 1004, 1014);
}

/* How many bytes it stores at a register plus a constant. */
static unsigned int size_of_store(u32 word)
{
	/* stw, stb, sth, stfs and stfd, each also with an update */
	static const u8 sizes[32] = { [18] = 4, [19] = 1, [22] = 2, [26] = 4, [27] = 8 };
	/* stfdp, lxv or stxv, stxsd, stxssp */
	static const u8 vector_sizes[8] = { 16, 0, 8, 4, 16, 16, 8, 4 };

	switch (word >> 26) {
	case 47: /* stmw */
		return 4 * (32 - (word >> 21 & 31));
	case 61:
		return vector_sizes[word & 7];
	case 62: /* std, stdu, stq */
		return word & 2 ? 16 : 8;
	}
	return sizes[word >> 27];
}

static void read_store(u32 word, struct effect *effect)
{
	unsigned int opcode = word >> 26, size = size_of_store(word);
	u8 source = (opcode == 54 ? FIRST_FLOAT_REGISTER : 0) + (word >> 21 & 31);
	u8 base = word >> 16 & 31, index = word >> 11 & 31;
	u32 form_bits = opcode < 61 ? 0 : opcode == 61 && (word & 7) == 5 ? 15 : 3;

	if (stores_by_index(word))
		effect->access = (struct memory_access){ 16, !base || index == 1 ? index : base,
							 .is_store = true, .is_vague = true };
	if (size)
		effect->access =
			(struct memory_access){ size, base, sign_extend(word & ~form_bits, 16),
						.is_store = true };
	if (IS_ONE_OF(opcode, 36, 38, 44, 54) || (opcode == 62 && !(word & 3)))
		effect->copies[0] = (struct copy){ source, IN_MEMORY, size };
}

static void read_load(u32 word, struct effect *effect)
{
	/* lwz, lbz, lhz, lha, lfd, and ld or lwa, by primary opcode */
	static const u8 sizes[64] = { [32] = 4, [34] = 1, [40] = 2, [42] = 2, [50] = 8, [58] = 8 };
	unsigned int opcode = word >> 26, form = opcode == 58 ? word & 3 : 0;
	u8 size = form ? 4 : sizes[opcode];

	if (!size || form & 1 || !(word >> 16 & 31))
		return;
	effect->access =
		(struct memory_access){ size, word >> 16 & 31, sign_extend(word - form, 16) };
	effect->copies[0] = (struct copy){
		IN_MEMORY, (opcode == 50 ? FIRST_FLOAT_REGISTER : 0) + (word >> 21 & 31), size
	};
}

static u32 sources_of(u32 word)
{
	u32 first = field_at(word, 21), second = field_at(word, 16), third = field_at(word, 11);
	u32 extended = word >> 1 & 0x3ff;

	if (IS_ONE_OF(word >> 26, 7, 8, 10, 11, 12, 13, 14, 15, 32, 33, 34, 35, 40, 41, 42, 43, 58))
		return second; /* arithmetic, comparisons and loads with a constant */
	if (IS_ONE_OF(word >> 26, 36, 37, 38, 39, 44, 45, 62))
		return first | second; /* stores */
	if (IS_ONE_OF(word >> 26, 20, 21, 23, 24, 25, 26, 27, 28, 29, 30))
		return first; /* logic and rotations */
	if (word >> 26 != 31 || IS_ONE_OF(extended, 19, 128, 339, 755))
		return 0; /* among others, moves from special registers */
	if (sets_first_field(word) || IS_ONE_OF(extended, 0, 32))
		return second | third;
	if (IS_ONE_OF(extended, 24, 27, 28, 60, 124, 149, 151, 215, 316, 407, 444, 536, 539))
		return first | third;
	return IS_ONE_OF(extended, 26, 58, 467, 824, 826, 827, 922, 954, 986) ? first : 0;
}

static bool word_effect(u32 word, struct effect *effect)
{
	/* r0 is the number 0 in many instructions, and fills unused fields. */
	effect->needed = sources_of(word) & ~1U;
	effect->copies[0] = copy_of(word);
	if (effect->copies[0].size) {
		effect->changed = register_bit(effect->copies[0].to);
		return true;
	}
	effect->changed = ppc_results(word);
	if (!effect->changed && !sets_none(word))
		effect->changed = field_at(word, 21) | field_at(word, 16);
	if (may_set_float(word))
		effect->changed |= (u64)field_at(word, 21) << FIRST_FLOAT_REGISTER;
	effect->takes_address = word >> 26 == 14 && word >> 16 & 31; /* addi */
	if (effect->takes_address)
		effect->access =
			(struct memory_access){ 0, word >> 16 & 31, sign_extend(word, 16) };
	read_store(word, effect);
	read_load(word, effect);
	return !sets_unnamed(word);
}

static bool describe(struct machine_code instruction, struct effect *effect)
{
	return instruction.length == 4 && word_effect(first_word(instruction), effect);
}

/* Not compares, arithmetic and logic with a constant, rotates, or plain loads. */
static bool may_store(struct machine_code instruction, const struct effect *effect)
{
	u32 opcode = first_word(instruction) >> 26;

	return !((effect->copies[0].size && !effect->access.size) ||
		 (opcode >= 7 && opcode <= 15) || (opcode >= 20 && opcode <= 30) ||
		 (opcode >= 32 && opcode <= 35) || (opcode >= 40 && opcode <= 43) || opcode == 58);
}

const struct effect_model ppc64le_effects = {
	.integer_count = 32,
	.first_float = 32,
	.float_count = 32,
	.kept_by_calls = REGISTERS(1, 1) | REGISTERS(13, 31) | FLOATS(14, 31),
	.describe = describe,
	.may_store = may_store,
};
