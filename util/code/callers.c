// SPDX-License-Identifier: GPL-2.0
/*
 * Decoding a whole program would take seconds. So the processor's find_leads() tries every position
 * as a distance that leads to the wanted address, and only the functions around the few matches
 * are decoded.
 */
#include "util/code/callers.h"

#include <sys/param.h>

#include "arch/idioms.h"
#include "util/base/string.h"
#include "util/code/region.h"
#include "util/code/relocation.h"

struct branch_scan {
	struct target *target;
	struct lead_search search;
	const struct section *section;
	struct machine_code contents; /* of the section */
	struct region region;	      /* the one that was last decoded */
	struct instructions code;
};

/* In a module, branches between sections are left for the loader, and on ppc64le all calls. */
static void find_relocated_leads(struct branch_scan *scan)
{
	struct target *target = scan->target;
	ARENA(scratch);
	struct relocation_reader reader =
		relocation_reader__open(&scratch, target, scan->section->name);
	u64 skipped = target->arch->decoder->counts_from_end ? 4 : 0;
	struct module_relocation field;

	while (scan->contents.length >= 4 && relocation_reader__next(&reader, &field)) {
		enum lead_kind kind = LEAD_NONE;

		if (field.offset <= scan->contents.length - 4)
			kind = target->arch->idioms->branch_at(scan->contents.bytes, field.offset);
		if (kind && relocation_reader__resolve(&reader, &field) && field.home &&
		    lead_search__wants(&scan->search, module_relocation__address(&field) + skipped))
			lead_search__add(&scan->search, field.offset, kind);
	}
}

/* Sets the leads to those of @section between two addresses. False if it cannot be read. */
static bool scan_section(struct branch_scan *scan, const struct section *section, u64 low, u64 high)
{
	const struct idioms *idioms = scan->target->arch->idioms;
	u64 base = section->start.value;
	struct site start;

	scan->section = section;
	scan->search.leads->count = 0;
	if (!site__in_section(section, 0, &start))
		return false;
	scan->contents = code_at(scan->target, start);
	scan->search.from = low - MIN(low, base);
	scan->search.to = MIN(high - MIN(high, base), scan->contents.length);
	if (section->is_code && idioms->find_leads)
		idioms->find_leads(&scan->search, scan->contents);
	if (section->is_code && idioms->branch_at && scan->target->layout.is_relocatable)
		find_relocated_leads(scan);
	return scan->contents.bytes;
}

/* The instruction that holds the byte at @offset; NULL if that cannot be told. */
static const struct instruction *instruction_around(struct branch_scan *scan, u64 offset)
{
	struct site site;

	if (!site__in_section(scan->section, offset, &site))
		return NULL;
	if (!scan->code.count || !region__contains(&scan->region, site__address(site))) {
		scan->code.count = 0;
		if (!region_at(scan->target, site, &scan->region) ||
		    error__ignore(region__decode(&scan->region, scan->search.arena, scan->target,
						 &scan->code)))
			return NULL;
	}
	vec_for_each(instruction, &scan->code) {
		if (offset - instruction->site.offset < instruction->length)
			return instruction->kind == INSTRUCTION_UNKNOWN ? NULL : instruction;
	}
	return NULL;
}

/* The branch that @lead stands for; NULL if it is chance, or cannot be decoded. */
static const struct instruction *confirm(struct branch_scan *scan, const struct lead *lead)
{
	const struct instruction *branch = NULL;
	struct instructions word = {};
	struct site site;

	/* Only where a library is needed to tell lengths is it in doubt what starts where. */
	if (scan->target->arch->decoder->open)
		branch = instruction_around(scan, lead->offset);
	else if (site__in_section(scan->section, lead->offset, &site) &&
		 !error__ignore(
			 decode_instructions(scan->search.arena, scan->target, site, 1, &word)))
		branch = word.items;
	if (!branch || !branch->has_destination ||
	    !lead_search__wants(&scan->search, branch->destination.value))
		return NULL;
	return branch;
}

static bool is_within_reach(const struct branch_scan *scan)
{
	u64 first = scan->section->start.value, last = first + scan->contents.length;

	/* The large code model calls through registers. */
	if (starts_with(scan->section->name, ".ltext"))
		return false;
	return scan->target->layout.is_relocatable ||
	       MAX(last, scan->search.first) - MIN(first, scan->search.first) <
		       scan->target->arch->idioms->branch_reach;
}

static bool read_call(struct branch_scan *scan, const struct symbol *function,
		      const struct lead *lead, struct direct_call *call)
{
	*call = (struct direct_call){};
	if (lead->kind == LEAD_ADDRESS ||
	    !site__in_section(scan->section, lead->offset, &call->site) ||
	    site__address(call->site).value - scan->search.first < function->size)
		return false;
	if (lead->kind == LEAD_CALL)
		return site__advance(call->site, 4, &call->next);
	return lead->kind == LEAD_JUMP || confirm(scan, lead);
}

bool find_direct_calls(struct arena *arena, struct target *target, const struct symbol *function,
		       u64 distance, struct direct_calls *calls)
{
	u64 start = site__address(function->site).value;
	u64 entry = site__address(symbols__entry(target->symbols, function)).value;
	u64 low = start - MIN(start, distance), high = start + MIN(distance, UINT64_MAX - start);
	struct leads leads = {};
	struct branch_scan scan = { target, { arena, &leads, start, entry } };
	struct direct_call call;
	bool is_complete = true;

	if (!target->arch->idioms->branch_at)
		return false;
	vec_for_each(section, &target->layout.sections) {
		if (!section->is_code || !section->size)
			continue;
		if (!scan_section(&scan, section, low, high))
			return false;
		is_complete &= section->start.value >= low &&
			       section->start.value + scan.contents.length <= high &&
			       is_within_reach(&scan);
		vec_for_each(lead, &leads) {
			if (read_call(&scan, function, lead, &call))
				vec__push(arena, calls, call);
		}
	}
	return is_complete;
}

/* Pointers in data, the addends of relocations, exported symbols and immediates all hold it so. */
static bool holds_address(const struct branch_scan *scan)
{
	bool is_short = scan->target->file->header.e_type == ET_EXEC && !(scan->search.first >> 32);
	u64 pattern = htole64(scan->search.first);

	return memmem(scan->contents.bytes, scan->contents.length, &pattern,
		      is_short ? sizeof(u32) : sizeof(u64));
}

void find_mentions(struct arena *arena, struct target *target, struct site first, struct site last,
		   struct mentions *mentions)
{
	struct leads leads = {};
	struct branch_scan scan = {
		target, { arena, &leads, site__address(first).value, site__address(last).value }
	};
	GElf_Shdr got = {};

	elf_file__section(target->file, ".got", &got);
	scan.search.got = got.sh_addr;
	*mentions = (struct mentions){ .has_others = !target->arch->idioms->track_reference };
	vec_for_each(section, &target->layout.by_address) {
		if (starts_with((*section)->name, ".eh_frame") ||
		    !scan_section(&scan, *section, 0, UINT64_MAX))
			continue;
		mentions->has_others |= holds_address(&scan);
		vec_for_each(lead, &leads) {
			const struct instruction *branch =
				lead->kind == LEAD_ADDRESS ? NULL : confirm(&scan, lead);

			if (branch)
				vec__push(arena, &mentions->branches, *branch);
			else if (lead->kind != LEAD_SHORT_BRANCH)
				mentions->has_others = true;
		}
	}
}
