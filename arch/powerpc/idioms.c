// SPDX-License-Identifier: GPL-2.0
#include "arch/idioms.h"

#define TOC_REGISTER 2
#define ENTRY_REGISTER 12 /* holds the function's address at its global entry */
#define TOC_BIAS 0x8000	  /* from .got to where the TOC register points */

static enum reference_kind track_reference(struct reference_tracker *tracker,
					   struct machine_code code)
{
	u64 word = first_word(code), offset = sign_extend(word, 16);
	u64 result = word >> 21 & 31, source = word >> 16 & 31, base;

	if (code.address == tracker->function)
		tracker->registers[ENTRY_REGISTER] = code.address;
	base = source ? tracker->registers[source] : 0;
	tracker->address = base + offset;
	if (word >> 26 == 15) /* addis */
		tracker->registers[result] = base + (offset << 16);
	else if (word >> 26 == 14 && result == TOC_REGISTER) /* addi */
		tracker->registers[result] = base + offset;
	else if (word >> 26 == 14)
		return REFERENCE_ADDRESS;
	return word >> 26 == 58 && !(word & 3) ? REFERENCE_READ : REFERENCE_NONE; /* ld */
}

/* b, bl */
static enum lead_kind branch_at(const u8 *section, u64 offset)
{
	u32 word = load_number(section + offset, 4, false);

	if ((word & 0xfc000002) != 0x48000000)
		return LEAD_NONE;
	return word & 1 ? LEAD_CALL : LEAD_JUMP;
}

static void find_leads(struct lead_search *search, struct machine_code section)
{
	for (u64 at = search->from & ~3ULL; at < search->to && at + 4 <= section.length; at += 4) {
		struct machine_code code = { section.bytes + at, 4, section.address + at };
		struct decoded branch = {};
		u32 word = first_word(code);

		if (word >> 26 == 14 &&
		    (u16)word == (u16)(search->first - search->got - TOC_BIAS)) /* addi */
			lead_search__add(search, at, LEAD_ADDRESS);
		if (word >> 26 == 16 || word >> 26 == 18) /* bc, b */
			ppc64le_decoder.decode(NULL, code, &branch);
		if (branch.has_destination &&
		    lead_search__wants(search, code.address + branch.distance))
			lead_search__add(search, at,
					 branch_at(section.bytes, at) ?: LEAD_SHORT_BRANCH);
	}
}

/* "add; mtctr; bctr" */
static enum idiom_match jumps_by_table(struct machine_code before,
				       struct machine_code jump __maybe_unused,
				       u64 *table __maybe_unused)
{
	return (first_word(before) & 0xfc0007ff) == 0x7c000214 ? IDIOM_PRESENT : IDIOM_ABSENT;
}

/* sc, scv */
static bool enters_kernel(struct machine_code code)
{
	return first_word(code) >> 26 == 17;
}

static bool is_mflr(u32 word)
{
	return (word & 0xfc1fffff) == 0x7c0802a6;
}

/* Prologues and epilogues move it through r0, so only another register counts. */
static enum idiom_match reads_return_address(struct machine_code code, const struct effect *effect)
{
	const struct copy *copy = effect->copies;

	if (!(effect->changed & ~register_bit(0)))
		return IDIOM_ABSENT;
	if (is_mflr(first_word(code)) || (copy->size && !copy->from))
		return IDIOM_PRESENT;
	if (!copy->size || copy->from != IN_MEMORY || copy->to == 1)
		return IDIOM_ABSENT;
	return effect->access.base == 1 && !effect->access.offset ? IDIOM_PRESENT : IDIOM_DEPENDS;
}

/* The BO and BI fields, under the opcode. */
static u32 return_condition(struct machine_code code)
{
	return first_word(code) >> 16;
}

static bool is_return_taken(u32 condition, u64 condition_register, u64 counter)
{
	unsigned int options = condition >> 5 & 31, bit = condition & 31;
	bool is_set = condition_register >> (31 - bit) & 1;

	return (options & 16 || is_set == !!(options & 8)) &&
	       (options & 4 || (counter == 1) == !!(options & 2));
}

const struct idioms ppc64le_idioms = {
	.track_reference = track_reference,
	.find_leads = find_leads,
	.branch_at = branch_at,
	.branch_reach = 32 << 20,
	.jump_tables = TABLES_BEHIND_JUMP,
	.jumps_by_table = jumps_by_table,
	.switch_lead = 2,
	.enters_kernel = enters_kernel,
	.frame_pointer = 31,
	.reads_return_address = reads_return_address,
	.return_slot = 16,
	.return_condition = return_condition,
	.is_return_taken = is_return_taken,
	.flags_operand = "%ccr",
	.counter_operand = "%ctr",
	/* The kernel imitates "mflr r31" and then loses the register, the return address. */
	.go_entry_skips = is_mflr,
};
