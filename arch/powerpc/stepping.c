// SPDX-License-Identifier: GPL-2.0
#include "arch/stepping.h"

#include "arch/powerpc/opcode.h"

#define SAVED_REGISTERS (~0U << 14)

/* Linux 6.1 imitates these, and then returns to the program without reloading r14 to r31. */
static bool sets_saved_register(struct machine_code code)
{
	u32 word = first_word(code);
	bool has_prefix = word >> 26 == 1 && code.length >= 8;

	if (has_prefix)
		word = load_number(code.bytes + 4, 4, false);
	/* lq, plq, pld and plwa. The other prefixed ones have the opcode of their short form. */
	if (word >> 26 == 56 || (has_prefix && (word >> 26 == 57 || word >> 26 == 41)))
		return 1U << (word >> 21 & 31) & SAVED_REGISTERS;
	return ppc_results(word) & SAVED_REGISTERS;
}

static enum step_fault uprobe_fault(struct machine_code code, bool *can_be_passed)
{
	u32 word = first_word(code);

	/* sc, scv and the traps */
	if (word >> 26 == 17 || word >> 26 == 2 || word >> 26 == 3 || word == 0x7fe00008)
		return STEP_UNSUPPORTED;
	*can_be_passed = sets_saved_register(code);
	return *can_be_passed ? STEP_LOSES_REGISTER : STEP_WORKS;
}

/* lwarx and stwcx., in all their sizes. */
static enum reservation reservation(u32 word)
{
	u32 extended = word >> 26 == 31 ? word >> 1 & 0x3ff : 0;

	if (extended == 20 || extended == 52 || extended == 84 || extended == 116 ||
	    extended == 276)
		return RESERVATION_TAKEN;
	if (extended == 150 || extended == 694 || extended == 214 || extended == 726 ||
	    extended == 182)
		return RESERVATION_ENDED;
	return RESERVATION_KEPT;
}

/*
 * The kernel masks interrupts with a byte that r13 leads to. A kprobe's trap sets and restores that
 * byte, so an "lbz" under it reads the trap's value and an "stb" is undone.
 */
static const char *explain_fatal_kprobe(struct machine_code code)
{
	u32 word = first_word(code);

	if ((word >> 26 == 34 || word >> 26 == 38) && (word >> 16 & 31) == 13)
		return "uses the mask of interrupts, where a kprobe can crash a ppc64le kernel. Probe an instruction before it";
	return NULL;
}

/*
 * The kernel turns its own kprobes into jumps, and imitates the covered instruction. While such a
 * probe is being disabled, or when its hit is missed, the imitation does not know its own address,
 * so a "bl" returns to nowhere.
 */
static const char *explain_fatal_call(struct machine_code code, u64 *callee)
{
	u32 word = first_word(code);

	if ((word & 0xfc000003) != 0x48000001)
		return NULL;
	*callee = code.address + sign_extend(word & 0x03fffffc, 26);
	return "is a call, on which a kprobe can crash a ppc64le kernel. Probe an instruction before it, or the callee";
}

const struct stepping ppc64le_stepping = {
	.uprobe_fault = uprobe_fault,
	.passing_changes_register = true,
	.reservation = reservation,
	.explain_fatal_kprobe = explain_fatal_kprobe,
	.explain_fatal_call = explain_fatal_call,
};
