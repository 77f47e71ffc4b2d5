// SPDX-License-Identifier: GPL-2.0
#include "arch/idioms.h"

#define GO_SCRATCH_REGISTER 27
#define FRAME_POINTER 29
#define LINK_REGISTER 30
#define XPACLRI 0xd50320ff

/* For how many bytes of code a register may still hold the page that adrp gave it. */
#define PAGE_MEMORY 65536

enum address_step {
	STEP_NONE,
	STEP_ADRP,
	STEP_ADR,
	STEP_ADD,
	STEP_LDR
};

/* *@operand is the address that adrp or adr gives, or what add or ldr adds to its base. */
static inline enum address_step address_step(u32 word, u64 pc, u64 *operand)
{
	u64 distance = sign_extend((word >> 3 & 0x1ffffc) | (word >> 29 & 3), 21);

	if ((word & 0x1f000000) == 0x10000000) {
		*operand = word >> 31 ? (pc & ~0xfffULL) + (distance << 12) : pc + distance;
		return word >> 31 ? STEP_ADRP : STEP_ADR;
	}
	*operand = bits_at(word, 10, 12);
	if ((word & 0xffc00000) == 0x91000000)
		return STEP_ADD;
	*operand *= 8;
	return (word & 0xffc00000) == 0xf9400000 ? STEP_LDR : STEP_NONE;
}

static enum reference_kind track_reference(struct reference_tracker *tracker,
					   struct machine_code code)
{
	u32 word = first_word(code);
	enum address_step step = address_step(word, code.address, &tracker->address);

	if (step == STEP_ADRP)
		tracker->registers[word & 31] = tracker->address;
	if (step == STEP_ADRP || step == STEP_NONE)
		return REFERENCE_NONE;
	if (step != STEP_ADR)
		tracker->address += tracker->registers[word >> 5 & 31];
	return step == STEP_LDR ? REFERENCE_READ : REFERENCE_ADDRESS;
}

/* b, bl */
static enum lead_kind branch_at(const u8 *section, u64 offset)
{
	u32 word = load_number(section + offset, 4, false);

	if ((word & 0x7c000000) != 0x14000000)
		return LEAD_NONE;
	return word >> 31 ? LEAD_CALL : LEAD_JUMP;
}

static void find_leads(struct lead_search *search, struct machine_code section)
{
	u64 page_taken_at = 0;

	for (u64 at = search->from & ~3ULL; at < search->to && at + 4 <= section.length; at += 4) {
		struct machine_code code = { section.bytes + at, 4, section.address + at };
		struct decoded branch = {};
		u64 operand;
		enum address_step step = address_step(first_word(code), code.address, &operand);

		if (step == STEP_ADRP && operand >> 12 == search->first >> 12)
			page_taken_at = code.address;
		if ((step == STEP_ADR && lead_search__wants(search, operand)) ||
		    (step == STEP_ADD && operand == (search->first & 0xfff) && page_taken_at &&
		     code.address - page_taken_at < PAGE_MEMORY))
			lead_search__add(search, at, LEAD_ADDRESS);
		if ((first_word(code) & 0x1c000000) == 0x14000000) /* the class of branches */
			arm64_decoder.decode(NULL, code, &branch);
		if (branch.has_destination &&
		    lead_search__wants(search, code.address + branch.distance))
			lead_search__add(search, at,
					 branch_at(section.bytes, at) ?: LEAD_SHORT_BRANCH);
	}
}

/* "add xN, BASE, ENTRY; br xN" */
static enum idiom_match jumps_by_table(struct machine_code before, struct machine_code jump,
				       u64 *table __maybe_unused)
{
	u32 word = first_word(before);

	return word >> 24 == 0x8b && (word & 31) == (first_word(jump) >> 5 & 31) ? IDIOM_PRESENT :
										   IDIOM_ABSENT;
}

/* svc */
static bool enters_kernel(struct machine_code code)
{
	return (first_word(code) & 0xffe0001f) == 0xd4000001;
}

static enum idiom_match reads_return_address(struct machine_code code, const struct effect *effect)
{
	const struct copy *copy = effect->copies;

	if (first_word(code) == XPACLRI ||
	    (copy->size && copy->from == LINK_REGISTER && copy->to != IN_MEMORY))
		return IDIOM_PRESENT;
	return IDIOM_ABSENT;
}

/*
 * A goroutine that is preempted between an instruction that sets the scratch register and the one
 * that uses it goes back to the first. A signal often arrives just after a probe.
 */
static bool go_restarts_at(u32 word)
{
	/* Data processing with an immediate: adrp, add, orr, movz, movk and the like. */
	return (word & 0x1c00001f) == (0x10000000 | GO_SCRATCH_REGISTER);
}

const struct idioms arm64_idioms = {
	.track_reference = track_reference,
	.find_leads = find_leads,
	.branch_at = branch_at,
	.branch_reach = 128 << 20,
	.jumps_by_table = jumps_by_table,
	.switch_lead = 1,
	.enters_kernel = enters_kernel,
	.frame_pointer = FRAME_POINTER,
	.reads_return_address = reads_return_address,
	.go_restarts_at = go_restarts_at,
};
