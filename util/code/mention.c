// SPDX-License-Identifier: GPL-2.0
/*
 * Decoding a whole program would take seconds. So every position is tried as a displacement that
 * leads to the wanted address, and only the functions around the few matches are decoded.
 */
#include "util/code/mention.h"

#include "util/base/string.h"
#include "util/code/decoder.h"
#include "util/code/region.h"
#include "util/base/bytes.h"

#define PPC_TOC_BIAS 0x8000

/* For how many bytes of code a register may still hold the page that adrp gave it. */
#define ARM64_PAGE_MEMORY 65536

struct mention_search {
	struct arena *arena;
	struct target *target;
	u64 first, last;
	struct mentions *mentions;
	struct region region; /* the one that was last decoded */
	struct instructions code;
	u64 page_taken_at; /* on arm64, the last instruction that found the wanted page */
};

static bool is_wanted(const struct mention_search *search, u64 address)
{
	return address - search->first <= search->last - search->first;
}

/* The instruction that holds the byte at @offset; NULL if that cannot be told. */
static const struct instruction *instruction_around(struct mention_search *search,
						    const struct section *section, u64 offset)
{
	struct site site;

	if (!site__in_section(section, offset, &site))
		return NULL;
	if (!search->code.count || !region__contains(&search->region, site__address(site))) {
		search->code.count = 0;
		if (!region_at(search->target, site, &search->region) ||
		    error__ignore(region__decode(&search->region, search->arena, search->target,
						 &search->code)))
			return NULL;
	}
	vec_for_each(instruction, &search->code) {
		if (offset - instruction->site.offset < instruction->length)
			return instruction->kind == INSTRUCTION_UNKNOWN ? NULL : instruction;
	}
	return NULL;
}

/* @may_be_chance says that nothing but a branch has a displacement of this form. */
static void examine(struct mention_search *search, const struct section *section, u64 offset,
		    bool may_be_chance)
{
	const struct instruction *instruction = instruction_around(search, section, offset);

	if (instruction && instruction->has_destination &&
	    is_wanted(search, instruction->destination.value))
		vec__push(search->arena, &search->mentions->branches, *instruction);
	else if (!may_be_chance)
		search->mentions->has_others = true;
}

/* Whether the bytes before @at can be a call, a jump, or an operand that counts from %rip. */
static bool precedes_displacement(const u8 *at)
{
	return (at[-1] & 0xfe) == 0xe8 || (at[-2] == 0x0f && (at[-1] & 0xf0) == 0x80) ||
	       (at[-1] & 0xc7) == 0x05;
}

static void scan_x86(struct mention_search *search, const struct section *section, const u8 *bytes,
		     size_t size)
{
	for (size_t at = 0; at < size; at++) {
		u64 address = section->start.value + at;

		if (at >= 2 && at + 4 <= size && precedes_displacement(bytes + at) &&
		    is_wanted(search, address + 4 + (s32)load_number(bytes + at, 4, false)))
			examine(search, section, at, false);
		else if (is_wanted(search, address + 1 + (int8_t)bytes[at]))
			examine(search, section, at, true);
	}
}

/* Whether @word could be the step that completes the address. */
static bool builds_address(struct mention_search *search, u32 word, u64 pc, u64 toc)
{
	u64 distance = sign_extend((word >> 3 & 0x1ffffc) | (word >> 29 & 3), 21);

	if (search->target->arch == &arch_ppc64le)
		return word >> 26 == 14 && (u16)word == (u16)(search->first - toc);
	if ((word & 0x9f000000) == 0x90000000 && (pc >> 12) + distance == search->first >> 12)
		search->page_taken_at = pc;    /* adrp */
	if ((word & 0xffc00000) == 0x91000000) /* add */
		return (word >> 10 & 0xfff) == (search->first & 0xfff) && search->page_taken_at &&
		       pc - search->page_taken_at < ARM64_PAGE_MEMORY;
	return (word & 0x9f000000) == 0x10000000 && is_wanted(search, pc + distance); /* adr */
}

static void scan_words(struct mention_search *search, const struct section *section,
		       const u8 *bytes, size_t size)
{
	GElf_Shdr got = {};

	elf_file__section(search->target->file, ".got", &got);
	for (size_t at = 0; at + 4 <= size; at += 4) {
		struct instruction instruction = { { section, at }, bytes + at };

		(search->target->arch == &arch_arm64 ? decode_arm64 : decode_ppc64le)(&instruction,
										      4);
		if (instruction.has_destination && is_wanted(search, instruction.destination.value))
			vec__push(search->arena, &search->mentions->branches, instruction);
		search->mentions->has_others |=
			builds_address(search, load_number(bytes + at, 4, false),
				       section->start.value + at, got.sh_addr + PPC_TOC_BIAS);
	}
}

/* Pointers in data, the addends of relocations, exported symbols and immediates all hold it so. */
static bool holds_address(const struct mention_search *search, const u8 *bytes, size_t size)
{
	bool is_short = search->target->file->header.e_type == ET_EXEC && !(search->first >> 32);
	u64 pattern = htole64(search->first);

	return memmem(bytes, size, &pattern, is_short ? sizeof(u32) : sizeof(u64));
}

void find_mentions(struct arena *arena, struct target *target, struct site first, struct site last,
		   struct mentions *mentions)
{
	struct mention_search search = { arena, target, site__address(first).value,
					 site__address(last).value, mentions };
	bool has_words = target->arch == &arch_arm64 || target->arch == &arch_ppc64le;

	*mentions = (struct mentions){ .has_others = !has_words && target->arch != &arch_x86_64 };
	vec_for_each(section, &target->layout.by_address) {
		const u8 *bytes = NULL;
		struct site start;
		size_t size;

		if (site__in_section(*section, 0, &start))
			bytes = site__bytes(start, &target->layout, target->file, &size);
		if (!bytes || starts_with((*section)->name, ".eh_frame"))
			continue;
		mentions->has_others |= holds_address(&search, bytes, size);
		if ((*section)->is_code && arch__is_x86(target->arch))
			scan_x86(&search, *section, bytes, size);
		else if ((*section)->is_code && has_words)
			scan_words(&search, *section, bytes, size);
	}
}
