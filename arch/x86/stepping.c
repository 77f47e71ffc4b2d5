// SPDX-License-Identifier: GPL-2.0
/*
 * The kernel takes the opcode of an AVX instruction for the classic one of the same number. So it
 * passes over vmovd as "outs", and imitates vpbroadcastb as a conditional jump.
 */
#include "arch/stepping.h"

#define MAX_LENGTH 15
#define HARMLESS_PREFIXES "\x64\x65\x66\x67\xf2\xf3" /* fs, gs, sizes and rep */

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

static enum step_fault uprobe_fault(struct machine_code code, bool is_64_bit, bool *can_be_passed)
{
	u8 bytes[MAX_LENGTH + 8] = {}, opcode;
	unsigned int map;
	size_t at = 0;

	memcpy(bytes, code.bytes, code.length < MAX_LENGTH ? code.length : MAX_LENGTH);
	while (is_among(bytes[at], HARMLESS_PREFIXES))
		at++;
	/* Long NOPs have a segment prefix, and so has a jump through a table under CET. */
	if (is_among(bytes[at], "\x26\x2e\x36\x3e\xf0")) {
		*can_be_passed = bytes[at + 1] == 0x0f && bytes[at + 2] == 0x1f;
		return STEP_UNSUPPORTED;
	}
	at += is_64_bit && (bytes[at] & 0xf0) == 0x40;
	if (!is_among(bytes[at], "\x62\xc4\xc5") || (!is_64_bit && bytes[at + 1] < 0xc0))
		return is_refused_opcode(bytes[at], is_64_bit) ? STEP_UNSUPPORTED : STEP_WORKS;
	map = bytes[at] == 0xc5 ? 1 : bytes[at + 1] & 7;
	opcode = bytes[at + (bytes[at] == 0xc5 ? 2 : bytes[at] == 0xc4 ? 3 : 4)];
	*can_be_passed = !has_visible_result(map, opcode);
	if (is_branch_opcode(opcode))
		return STEP_MISREAD;
	return is_refused_opcode(opcode, is_64_bit) ? STEP_UNSUPPORTED : STEP_WORKS;
}

/* A string instruction with "rep". */
static bool repeats(struct machine_code code, bool is_64_bit)
{
	bool has_rep = false;
	size_t at = 0;

	for (; at < code.length && is_among(code.bytes[at], HARMLESS_PREFIXES); at++)
		has_rep |= code.bytes[at] >= 0xf2;
	at += is_64_bit && at < code.length && (code.bytes[at] & 0xf0) == 0x40;
	return has_rep && at < code.length &&
	       is_among(code.bytes[at], "\xa4\xa5\xa6\xa7\xaa\xab\xac\xad\xae\xaf");
}

static enum step_fault uprobe_fault_64(struct machine_code code, bool *can_be_passed)
{
	return uprobe_fault(code, true, can_be_passed);
}

static bool repeats_64(struct machine_code code)
{
	return repeats(code, true);
}

const struct stepping x86_64_stepping = { uprobe_fault_64, .repeats = repeats_64 };

static enum step_fault uprobe_fault_32(struct machine_code code, bool *can_be_passed)
{
	return uprobe_fault(code, false, can_be_passed);
}

static bool repeats_32(struct machine_code code)
{
	return repeats(code, false);
}

const struct stepping i386_stepping = { uprobe_fault_32, .repeats = repeats_32 };
