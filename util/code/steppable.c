// SPDX-License-Identifier: GPL-2.0
/*
 * A uprobe runs the instruction that it covers from a copy, or imitates it. The kernel looks at
 * the instruction only when a process maps it, and if it cannot handle it, says nothing.
 *
 * On x86 it takes the opcode of an AVX instruction for the classic one of the same number. So it
 * passes over vmovd as "outs", and imitates vpbroadcastb as a conditional jump.
 */
#include "util/code/steppable.h"

#include "util/code/decoder.h"
#include "util/base/bytes.h"

#define MAX_X86_LENGTH 15
#define X86_HARMLESS_PREFIXES "\x64\x65\x66\x67\xf2\xf3" /* fs, gs, sizes and rep */
#define MAX_ATOMIC_INSTRUCTIONS 16
#define PPC_SAVED_REGISTERS (~0U << 14)

static const char unsupported[] = "is an instruction on which the kernel never lets a uprobe fire";
static const char misread[] = "is a vector instruction that the kernel would take for a jump";
static const char atomic[] = "is inside an atomic sequence, which a probe would make fail for ever";

static const char lost[] = "sets a register whose new value the kernel would lose under a uprobe";

static bool is_among(u8 byte, const char *set)
{
	return byte && strchr(set, byte);
}

static bool is_refused_opcode(u8 opcode, bool is_64_bit)
{
	/* Input and output, interrupts, privileged ones, and pops of segment registers. */
	if (is_among(opcode, "\x6c\x6d\x6e\x6f\xe4\xe5\xe6\xe7\xec\xed\xee\xef"
			     "\xcc\xcd\xce\xcf\xf1\xf4\xfa\xfb\x07\x17\x1f"))
		return true;
	/* Those that 64-bit mode has dropped. */
	return is_64_bit && is_among(opcode, "\x06\x0e\x16\x1e\x27\x2f\x37\x3f\x60\x61\x62"
					     "\x82\x9a\xd4\xd5\xd6\xea");
}

/* Those that the kernel imitates, or after which it does not set the instruction pointer back. */
static bool is_branch_opcode(u8 opcode)
{
	return (opcode & 0xf0) == 0x70 || is_among(opcode, "\x90\xe8\xe9\xeb\xc2\xc3\xca\xcb");
}

/* Whether it writes a general register or memory. */
static bool has_visible_result(unsigned int map, u8 opcode)
{
	if (map == 1)
		return is_among(opcode, "\x16\x17\x2f\x78\x79\x7e\x7f\xd6\xe7");
	return map == 3 ? is_among(opcode, "\x16\x17\x60\x61\x62") : opcode >= 0xe0;
}

static const char *explain_x86(const u8 *code, size_t size, bool is_64_bit, bool *can_be_passed)
{
	u8 bytes[MAX_X86_LENGTH + 8] = {}, opcode;
	unsigned int map;
	size_t at = 0;

	memcpy(bytes, code, size < MAX_X86_LENGTH ? size : MAX_X86_LENGTH);
	while (is_among(bytes[at], X86_HARMLESS_PREFIXES))
		at++;
	/* Long NOPs have a segment prefix, and so has a jump through a table under CET. */
	if (is_among(bytes[at], "\x26\x2e\x36\x3e\xf0")) {
		*can_be_passed = bytes[at + 1] == 0x0f && bytes[at + 2] == 0x1f;
		return unsupported;
	}
	at += is_64_bit && (bytes[at] & 0xf0) == 0x40;
	if (!is_among(bytes[at], "\x62\xc4\xc5") || (!is_64_bit && bytes[at + 1] < 0xc0))
		return is_refused_opcode(bytes[at], is_64_bit) ? unsupported : NULL;
	map = bytes[at] == 0xc5 ? 1 : bytes[at + 1] & 7;
	opcode = bytes[at + (bytes[at] == 0xc5 ? 2 : bytes[at] == 0xc4 ? 3 : 4)];
	*can_be_passed = !has_visible_result(map, opcode);
	if (is_branch_opcode(opcode))
		return misread;
	return is_refused_opcode(opcode, is_64_bit) ? unsupported : NULL;
}

enum reservation {
	RESERVATION_KEPT,
	RESERVATION_TAKEN,
	RESERVATION_ENDED
};

static enum reservation reservation_of(const struct arch *arch, u32 word)
{
	u32 extended = word >> 1 & 0x3ff;

	if (arch == &arch_arm64 && (word & 0x3fa00000) == 0x08000000) /* ldxr, stxr */
		return word & 1 << 22 ? RESERVATION_TAKEN : RESERVATION_ENDED;
	if (arch == &arch_arm64 && (word & 0xbfa00000) == 0x88200000) /* ldxp, stxp */
		return word & 1 << 22 ? RESERVATION_TAKEN : RESERVATION_ENDED;
	if (arch != &arch_ppc64le || word >> 26 != 31)
		return RESERVATION_KEPT;
	/* lwarx and stwcx., in all their sizes */
	if (extended == 20 || extended == 52 || extended == 84 || extended == 116 ||
	    extended == 276)
		return RESERVATION_TAKEN;
	if (extended == 150 || extended == 694 || extended == 214 || extended == 726 ||
	    extended == 182)
		return RESERVATION_ENDED;
	return RESERVATION_KEPT;
}

/* The nearest instruction that takes or ends a reservation, going by @step bytes from @site. */
static enum reservation nearest_reservation(const struct target *target, struct site site, int step)
{
	const struct symbol *function = symbols__at(target->symbols, site);

	for (int i = step < 0; i < MAX_ATOMIC_INSTRUCTIONS; i++) {
		enum reservation reservation;
		struct site other;

		if (!site__in_section(site.section, site.offset + (s64)i * step, &other))
			break;
		reservation = reservation_of(target->arch, instruction_word(target, other));
		if (reservation != RESERVATION_KEPT)
			return symbols__at(target->symbols, other) == function ? reservation :
										 RESERVATION_KEPT;
	}
	return RESERVATION_KEPT;
}

/* svc, brk, udf and the branches that authenticate on arm64; sc, scv and the traps on ppc64le. */
static bool is_refused_word(const struct arch *arch, u32 word)
{
	if (arch == &arch_arm64)
		return word >> 24 == 0xd4 || !(word >> 16) || (word & 0xfe1f0800) == 0xd61f0800;
	return word >> 26 == 17 || word >> 26 == 2 || word >> 26 == 3 || word == 0x7fe00008;
}

/* Linux 6.1 imitates these, and then returns to the program without reloading r14 to r31. */
static bool ppc_sets_saved_register(const u8 *code, size_t size)
{
	u32 word = load_number(code, 4, false);
	bool has_prefix = word >> 26 == 1 && size >= 8;

	if (has_prefix)
		word = load_number(code + 4, 4, false);
	/* lq, plq, pld and plwa. The other prefixed ones have the opcode of their short form. */
	if (word >> 26 == 56 || (has_prefix && (word >> 26 == 57 || word >> 26 == 41)))
		return 1U << (word >> 21 & 31) & PPC_SAVED_REGISTERS;
	return ppc_results(word) & PPC_SAVED_REGISTERS;
}

const char *explain_unsteppable(const struct target *target, struct site site, bool *can_be_passed)
{
	const struct arch *arch = target->arch;
	size_t size;
	const u8 *bytes = site__bytes(site, &target->layout, target->file, &size);
	u32 word;

	*can_be_passed = false;
	if (bytes && arch__is_x86(arch))
		return explain_x86(bytes, size, arch == &arch_x86_64, can_be_passed);
	if (!bytes || size < 4 || (arch != &arch_arm64 && arch != &arch_ppc64le))
		return NULL;
	word = load_number(bytes, 4, false);
	if (is_refused_word(arch, word))
		return unsupported;
	if (reservation_of(arch, word) != RESERVATION_KEPT ||
	    (nearest_reservation(target, site, -4) == RESERVATION_TAKEN &&
	     nearest_reservation(target, site, 4) == RESERVATION_ENDED))
		return atomic;
	*can_be_passed = arch == &arch_ppc64le && ppc_sets_saved_register(bytes, size);
	return *can_be_passed ? lost : NULL;
}

bool repeats_under_uprobe(const struct target *target, struct site site)
{
	size_t size, at = 0;
	const u8 *bytes = site__bytes(site, &target->layout, target->file, &size);
	bool has_rep = false;

	if (!bytes || !arch__is_x86(target->arch))
		return false;
	for (; at < size && is_among(bytes[at], X86_HARMLESS_PREFIXES); at++)
		has_rep |= bytes[at] >= 0xf2;
	at += target->arch == &arch_x86_64 && at < size && (bytes[at] & 0xf0) == 0x40;
	return has_rep && at < size &&
	       is_among(bytes[at], "\xa4\xa5\xa6\xa7\xaa\xab\xac\xad\xae\xaf");
}

/*
 * The ppc64le kernel turns its own kprobes into jumps, and imitates the covered instruction. While
 * such a probe is being disabled, or when its hit is missed, the imitation does not know its own
 * address, so a "bl" returns to nowhere. The call of _mcount is ftrace's, which works another way.
 */
static bool is_imitated_call(struct target *target, struct site site, u32 word)
{
	u64 destination = site__address(site).value + sign_extend(word & 0x03fffffc, 26);
	const struct symbol *mcount;

	if (target->kind != TARGET_KERNEL || (word & 0xfc000003) != 0x48000001)
		return false;
	mcount = symbols__named(target->symbols, "_mcount");
	return !mcount ||
	       destination != site__address(symbols__entry(target->symbols, mcount)).value;
}

/*
 * ppc64le masks interrupts with a byte that r13 leads to. A kprobe's trap sets and restores that
 * byte, so an "lbz" under it reads the trap's value and an "stb" is undone.
 */
static bool accesses_interrupt_mask(u32 word)
{
	return (word >> 26 == 34 || word >> 26 == 38) && (word >> 16 & 31) == 13;
}

const char *explain_fatal_kprobe(struct target *target, struct site site)
{
	u32 word;

	if (target->kind == TARGET_PROGRAM || target->arch != &arch_ppc64le)
		return NULL;
	word = instruction_word(target, site);
	if (accesses_interrupt_mask(word))
		return "uses the mask of interrupts, where a kprobe can crash a ppc64le kernel. Probe an instruction before it";
	if (is_imitated_call(target, site, word))
		return "is a call, on which a kprobe can crash a ppc64le kernel. Probe an instruction before it, or the callee";
	return NULL;
}
