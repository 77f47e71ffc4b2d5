// SPDX-License-Identifier: GPL-2.0
#include "arch/idioms.h"

#include "arch/x86/opcode.h"

#define BP 6
#define SP 7

/* lea and mov relative to the next instruction, calls and jumps through such a place, mov $N. */
static enum reference_kind track_reference(struct reference_tracker *tracker,
					   struct machine_code code)
{
	const u8 *end = code.bytes + code.length;

	if (code.length >= 6 && (end[-5] & 0xc7) == 0x05 &&
	    (end[-6] == 0x8d || end[-6] == 0x8b || end[-6] == 0xff ||
	     (code.length >= 7 && end[-7] == 0x0f && (end[-6] & 0xf0) == 0x40))) {
		tracker->address = near_destination(code, code.length - 4);
		return end[-6] == 0x8d ? REFERENCE_ADDRESS : REFERENCE_READ;
	}
	if (code.length < 5 || (code.length <= 6 ? (end[-5] & 0xf8) != 0xb8 : end[-6] != 0xc7))
		return REFERENCE_NONE;
	tracker->address = load_number(end - 4, 4, false);
	return REFERENCE_ADDRESS;
}

static inline enum lead_kind branch_at(const u8 *section, u64 offset)
{
	if (offset && section[offset - 1] == 0xe8)
		return LEAD_CALL;
	return offset && follows_near_jump(section, offset) ? LEAD_JUMP : LEAD_NONE;
}

/* Every position is tried as a distance: of a branch, or of an operand that counts from %rip. */
static void find_leads(struct lead_search *search, struct machine_code section)
{
	for (u64 at = search->from ?: 1; at < search->to; at++) {
		u8 opcode = section.bytes[at - 1];
		enum lead_kind kind = LEAD_NONE;

		if (at + 4 <= section.length &&
		    lead_search__wants(search, near_destination(section, at)))
			kind = (opcode & 0xc7) == 0x05 ? LEAD_ADDRESS :
							 branch_at(section.bytes, at);
		if (!kind && lead_search__wants(search, short_destination(section, at)) &&
		    is_short_jump(opcode))
			kind = LEAD_SHORT_BRANCH;
		if (kind)
			lead_search__add(search, at, kind);
	}
}

/* It ends with the operand TABLE(,%reg,8). */
static bool indexes_table(struct machine_code code, u64 *table)
{
	const u8 *end = code.bytes + code.length;

	if (code.length < 7 || (end[-6] & 0xc7) != 0x04 || (end[-5] & 0xc7) != 0xc5)
		return false;
	*table = sign_extend(load_number(end - 4, 4, false), 32);
	return true;
}

/* "notrack jmp", "add %base,%reg; jmp *%reg", or "jmp *TABLE(,%reg,8)". */
static enum idiom_match jumps_by_table(struct machine_code before, struct machine_code jump,
				       u64 *table)
{
	const u8 *end = jump.bytes + jump.length;

	if (*jump.bytes == 0x3e)
		return IDIOM_PRESENT;
	if (jump.length >= 7 && end[-6] == 0x24) {
		*table = load_number(end - 4, 4, false);
		return IDIOM_DEPENDS;
	}
	return end[-2] == 0xff && end[-1] >= 0xe0 && before.length == 3 &&
			       (before.bytes[0] & 0xf8) == 0x48 && before.bytes[1] == 0x01 &&
			       (before.bytes[2] & 7) == (end[-1] & 7) ?
		       IDIOM_PRESENT :
		       IDIOM_ABSENT;
}

/* "jmp *SLOT(%rip)" */
static bool jumps_to_import(struct machine_code code)
{
	return code.length == 6 && code.bytes[0] == 0xff && code.bytes[1] == 0x25;
}

/* "call 1f; 0: pause; lfence; jmp 0b; 1:", and then the return address is dropped or replaced. */
static enum instruction_kind retpoline_at(struct machine_code code)
{
	static const u8 trap[] = { 0xf3, 0x90, 0x0f, 0xae, 0xe8, 0xeb, 0xf9 };
	u64 label;

	if (code.length < 5 + sizeof(trap) || *code.bytes != 0xe8 ||
	    memcmp(code.bytes + 5, trap, sizeof(trap)))
		return INSTRUCTION_OTHER;
	label = 5 + load_number(code.bytes + 1, 4, false);
	return label + 2 <= code.length && memchr(code.bytes + label, 0x8d, 2) ?
		       INSTRUCTION_RETURN :
		       INSTRUCTION_JUMP;
}

/* syscall, int $0x80 */
static bool enters_kernel(struct machine_code code)
{
	return code.length == 2 &&
	       (!memcmp(code.bytes, "\x0f\x05", 2) || !memcmp(code.bytes, "\xcd\x80", 2));
}

static enum idiom_match reads_return_address(struct machine_code code __maybe_unused,
					     const struct effect *effect)
{
	return effect->changed & register_bit(SP) ? IDIOM_ABSENT : IDIOM_DEPENDS;
}

const struct idioms x86_64_idioms = {
	.track_reference = track_reference,
	.find_leads = find_leads,
	.branch_at = branch_at,
	.branch_reach = UINT64_MAX,
	.jump_tables = TABLES_IN_DATA,
	.indexes_table = indexes_table,
	.jumps_by_table = jumps_by_table,
	.switch_lead = 1,
	.jumps_to_import = jumps_to_import,
	.retpoline_at = retpoline_at,
	.enters_kernel = enters_kernel,
	.has_cold_parts = true,
	.frame_pointer = BP,
	.reads_return_address = reads_return_address,
};

const struct idioms i386_idioms = {
	.find_leads = find_leads,
	.jumps_by_table = jumps_by_table,
	.switch_lead = 1,
	.retpoline_at = retpoline_at,
	.enters_kernel = enters_kernel,
	.has_cold_parts = true,
};
