// SPDX-License-Identifier: GPL-2.0
/* Capstone 4 does not say reliably whether an operand is written, and is loaded only for x86. */
#include "util/code/store.h"

#include "util/code/decoder.h"
#include "util/elf/bytes.h"

#define REX_W 8
#define REX_R 4
#define REX_X 2
#define REX_B 1

static const char *x86_register(unsigned int field, bool is_extended)
{
	static const u8 dwarf_numbers[] = { 0, 2, 1, 3, 7, 6, 4, 5, 8, 9, 10, 11, 12, 13, 14, 15 };

	return arch__register_name(&arch_x86_64, dwarf_numbers[(field & 7) + 8 * is_extended]);
}

/* How many bytes a one-byte opcode writes through its ModRM byte; 0 if none. */
static unsigned int x86_plain_size(u8 opcode, unsigned int operation, unsigned int word)
{
	bool writes = (opcode < 0x38 && (opcode & 6) == 0) || opcode == 0x88 || opcode == 0x89 ||
		      opcode == 0xc6 || opcode == 0xc7 || opcode == 0xc0 || opcode == 0xc1 ||
		      (opcode >= 0xd0 && opcode <= 0xd3) ||
		      (opcode >= 0x80 && opcode <= 0x83 && operation != 7 /* cmp */) ||
		      ((opcode | 1) == 0xf7 && (operation | 1) == 3 /* not, neg */) ||
		      ((opcode | 1) == 0xff && operation < 2 /* inc, dec */);

	return writes ? (opcode & 1 ? word : 1) : 0;
}

/* The same after 0x0f: setcc and SSE moves. */
static unsigned int x86_escaped_size(u8 opcode, u8 prefix, u8 rex)
{
	if ((opcode & 0xf0) == 0x90)
		return 1;
	if (opcode == 0x11 && prefix >= 0xf2)
		return prefix == 0xf2 ? 8 : 4;
	if (opcode == 0x7e && prefix == 0x66)
		return rex & REX_W ? 8 : 4;
	if (opcode == 0x11 || opcode == 0x29 || opcode == 0x7f)
		return 16;
	return opcode == 0xd6 || opcode == 0x13 || opcode == 0x17 ? 8 : 0;
}

static bool x86_address(const struct instruction *instruction, const u8 *next, u8 rex,
			struct store *store)
{
	const u8 *end = instruction->bytes + instruction->length;
	unsigned int mode = *next >> 6, base = *next & 7;
	bool is_relative = !mode && base == 5;
	size_t bytes = mode == 2 || is_relative ? 4 : mode;

	next++;
	if (mode == 3 || (base == 4 && (next == end || (*next & 0x3f) != 0x24 || rex & REX_X)))
		return false;
	next += base == 4;
	if ((size_t)(end - next) < bytes)
		return false;
	store->offset = bytes ? sign_extend(load_number(next, bytes, false), bytes * 8) : 0;
	if (is_relative)
		store->offset = (s64)(store->offset + site__address(instruction->site).value +
				      instruction->length);
	else
		store->base = x86_register(base, rex & REX_B);
	return true;
}

static bool x86_store(const struct instruction *instruction, struct store *store)
{
	const u8 *next = instruction->bytes, *end = next + instruction->length;
	u8 prefix = 0, rex = 0;

	if (next < end && (*next == 0x66 || *next == 0xf2 || *next == 0xf3))
		prefix = *next++;
	if (next < end && (*next & 0xf0) == 0x40)
		rex = *next++;
	if (end - next < 2 || (*next == 0x0f && end - next < 3))
		return false;
	/* Without a REX prefix, byte registers 4 to 7 are the second bytes of others. */
	if (*next == 0x89 || (*next == 0x88 && (rex || !(next[1] & 0x20))))
		store->sources[0] = x86_register(next[1] >> 3, rex & REX_R);
	if (*next == 0x0f)
		store->size = x86_escaped_size(*++next, prefix, rex);
	else
		store->size = x86_plain_size(next[0], next[1] >> 3 & 7,
					     rex & REX_W ? 8 : (prefix == 0x66 ? 2 : 4));
	return store->size && x86_address(instruction, next + 1, rex, store);
}

static bool arm64_store(u32 word, struct store *store)
{
	bool is_vector = word >> 26 & 1;
	unsigned int scale = word >> 30;

	store->base = arch__register_name(&arch_arm64, word >> 5 & 31);
	store->sources[0] = is_vector ? NULL : arch__register_name(&arch_arm64, word & 31);
	if ((word & 0x3bc00000) == 0x29000000) { /* stp */
		store->sources[1] =
			is_vector ? NULL : arch__register_name(&arch_arm64, word >> 10 & 31);
		scale = 2 + (is_vector ? scale : scale / 2);
		store->size = 2U << scale;
		store->offset = sign_extend(word >> 15, 7) * (1 << scale);
		return true;
	}
	if (word >> 23 & 1 && !is_vector)
		return false;
	scale = word >> 23 & 1 ? 4 : scale;
	store->size = 1U << scale;
	store->offset =
		word >> 24 & 1 ? (s64)(word >> 10 & 0xfff) << scale : sign_extend(word >> 12, 9);
	return (word & 0x3b400000) == 0x39000000 /* str */ ||
	       (word & 0x3b600c00) == 0x38000000 /* stur */;
}

static bool ppc64le_store(u32 word, struct store *store)
{
	/* stw, stb, sth, stfs, stfd and std, by primary opcode */
	static const u8 sizes[64] = { [36] = 4, [38] = 1, [44] = 2, [52] = 4, [54] = 8, [62] = 8 };

	store->base = arch__register_name(&arch_ppc64le, word >> 16 & 31);
	store->size = sizes[word >> 26];
	if (word >> 26 != 52 && word >> 26 != 54)
		store->sources[0] = arch__register_name(&arch_ppc64le, word >> 21 & 31);
	store->offset = sign_extend(word, 16);
	return store->size && (word >> 26 != 62 || !(word & 3));
}

bool instruction__store(const struct instruction *instruction, const struct arch *arch,
			struct store *store)
{
	*store = (struct store){};
	if (arch == &arch_x86_64)
		return x86_store(instruction, store);
	if (instruction->length != 4)
		return false;
	if (arch == &arch_arm64)
		return arm64_store(load_number(instruction->bytes, 4, false), store);
	return arch == &arch_ppc64le &&
	       ppc64le_store(load_number(instruction->bytes, 4, false), store);
}

enum x86_destination {
	X86_NOWHERE,
	X86_IN_OPCODE,
	X86_IN_REG,
	X86_IN_RM,
	X86_UNKNOWN,
};

static enum x86_destination x86_plain_destination(u8 opcode, unsigned int operation)
{
	if ((opcode & 0xf8) == 0x50 /* push */ || (opcode >= 0x38 && opcode <= 0x3d) /* cmp */ ||
	    (opcode | 1) == 0x85 /* test */ ||
	    (opcode >= 0x80 && opcode <= 0x83 && operation == 7) ||
	    ((opcode | 1) == 0xf7 && !operation))
		return X86_NOWHERE;
	if ((opcode & 0xf8) == 0x58 /* pop */ || (opcode & 0xf8) == 0xb8 /* mov */)
		return X86_IN_OPCODE;
	if (x86_plain_size(opcode, operation, 1))
		return X86_IN_RM;
	if ((opcode < 0x38 && (opcode & 6) == 2) || (opcode | 1) == 0x8b || opcode == 0x8d ||
	    opcode == 0x63 || (opcode | 2) == 0x6b)
		return X86_IN_REG;
	return X86_UNKNOWN;
}

static enum x86_destination x86_escaped_destination(u8 opcode)
{
	if (opcode == 0x1e) /* endbr64 */
		return X86_NOWHERE;
	if ((opcode & 0xf8) == 0xc8) /* bswap */
		return X86_IN_OPCODE;
	return x86_escaped_size(opcode, 0x66, 0) || ((opcode & 0xf0) == 0xa0 && opcode != 0xaf) ?
		       X86_IN_RM :
		       X86_IN_REG;
}

static bool x86_may_change(const struct instruction *instruction, const char *name)
{
	const u8 *next = instruction->bytes, *last = next + instruction->length - 1;
	enum x86_destination destination;
	bool is_escaped;
	u8 rex, modrm;

	next += next < last && (*next == 0x66 || *next == 0xf2 || *next == 0xf3);
	rex = next < last && (*next & 0xf0) == 0x40 ? *next++ : 0;
	is_escaped = next < last && *next == 0x0f;
	next += is_escaped;
	modrm = next < last ? next[1] : 0;
	destination = is_escaped ? x86_escaped_destination(*next) :
				   x86_plain_destination(*next, modrm >> 3 & 7);
	switch (destination) {
	case X86_IN_OPCODE:
		return x86_register(*next, rex & REX_B) == name;
	case X86_IN_REG:
		return x86_register(modrm >> 3, rex & REX_R) == name;
	case X86_IN_RM:
		return modrm >> 6 == 3 && x86_register(modrm, rex & REX_B) == name;
	default:
		return destination == X86_UNKNOWN;
	}
}

static bool names_register(const struct arch *arch, u32 word, unsigned int shift, const char *name)
{
	return arch__register_name(arch, word >> shift & 31) == name;
}

bool instruction__may_change(const struct instruction *instruction, const struct arch *arch,
			     const char *name)
{
	struct store store;
	u32 word;

	if (instruction->kind == INSTRUCTION_NOP || instruction__store(instruction, arch, &store))
		return false;
	if (arch == &arch_x86_64)
		return x86_may_change(instruction, name);
	if (instruction->length != 4 || (arch != &arch_arm64 && arch != &arch_ppc64le))
		return true;
	/* Every field that is a destination in some instruction. */
	word = load_number(instruction->bytes, 4, false);
	if (arch == &arch_ppc64le)
		return names_register(arch, word, 21, name) || names_register(arch, word, 16, name);
	return names_register(arch, word, 0, name) ||
	       ((word & 0x0a000000) == 0x08000000 /* loads and stores */ &&
		(names_register(arch, word, 5, name) || names_register(arch, word, 10, name)));
}
