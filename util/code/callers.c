// SPDX-License-Identifier: GPL-2.0
#include "util/code/callers.h"

#include <sys/param.h>

#include "util/base/string.h"
#include "util/code/decoder.h"
#include "util/base/bytes.h"

#define X86_CALL 0xe8
#define X86_JUMP 0xe9
#define X86_SHORT_JUMP 0xeb
#define X86_SHORT_REACH 130

/* Beyond the reach of a branch, the linker puts in stubs that jump through a register. */
#define PPC_BRANCH_REACH (32ULL << 20)
#define ARM64_BRANCH_REACH (128ULL << 20)

struct call_search {
	struct arena *arena;
	struct target *target;
	const struct symbol *function;
	u64 start, entry; /* they differ on ppc64le */
	struct direct_calls *calls;
	const struct section *section;
	const u8 *bytes;
	size_t size;
};

struct branch {
	bool exists, is_call;
	s64 distance; /* from the field that holds it */
};

/* If the four bytes at @at are the distance of a branch on x86-64, or a branch elsewhere. */
static inline struct branch branch_at(const struct call_search *search, u64 at)
{
	const struct arch *arch = search->target->arch;
	const u8 *field = search->bytes + at;
	u32 word;

	if (arch == &arch_x86_64 &&
	    !(at && ((field[-1] | 1) == X86_JUMP ||
		     ((field[-1] & 0xf0) == 0x80 && at > 1 && field[-2] == 0x0f))))
		return (struct branch){};
	word = load_number(field, 4, false);
	if (arch == &arch_x86_64)
		return (struct branch){ true, field[-1] == X86_CALL, (s32)word + 4LL };
	if (arch == &arch_arm64)
		return (struct branch){ (word & 0x7c000000) == 0x14000000, word >> 31,
					sign_extend(word, 26) * 4 };
	return (struct branch){ (word & 0xfc000002) == 0x48000000, word & 1,
				sign_extend(word & ~3U, 26) };
}

static void consider(struct call_search *search, u64 at, bool is_call, u64 destination)
{
	struct direct_call call = {};

	if ((destination != search->start && destination != search->entry) ||
	    !site__in_section(search->section, at, &call.site) ||
	    site__address(call.site).value - search->start < search->function->size ||
	    (is_call && !site__advance(call.site, 4, &call.next)))
		return;
	vec__push(search->arena, search->calls, call);
}

static void scan_bytes(struct call_search *search, u64 first, u64 end)
{
	unsigned int step = search->target->arch->instruction_alignment;
	u64 base = search->section->start.value;

	for (u64 at = first - first % step; at < end && at + 4 <= search->size; at += step) {
		struct branch branch = branch_at(search, at);

		if (branch.exists)
			consider(search, at, branch.is_call, base + at + branch.distance);
	}
}

/* Two bytes often look like a short jump, so the function that holds them is decoded. */
static bool starts_instruction(struct call_search *search, u64 at)
{
	struct instructions code = {};
	const struct symbol *holder;
	struct site site;
	ARENA(scratch);

	if (!site__in_section(search->section, at, &site))
		return false;
	holder = symbols__at(search->target->symbols, site);
	return holder && holder != search->function &&
	       !error__ignore(decode_instructions(&scratch, search->target, holder->site,
						  at + 2 - holder->site.offset, &code)) &&
	       code.count && site__equal(code.items[code.count - 1].site, site);
}

static void scan_short_jumps(struct call_search *search)
{
	u64 start = search->function->site.offset;

	for (u64 at = start - MIN(start, X86_SHORT_REACH);
	     at < start + X86_SHORT_REACH && at + 2 <= search->size; at++) {
		const u8 *jump = search->bytes + at;

		if ((*jump == X86_SHORT_JUMP || (*jump & 0xf0) == 0x70) &&
		    at + 2 + sign_extend(jump[1], 8) == start && starts_instruction(search, at))
			consider(search, at, false, search->start);
	}
}

/* In a module, branches between sections are left for the loader, and on ppc64le all calls. */
static void scan_relocations(struct call_search *search)
{
	struct target *target = search->target;
	ARENA(scratch);
	struct section_map map = layout__map_sections(&target->layout, &scratch, target->file);
	Elf_Data *relocations = elf_file__section_data(
		target->file, arena__printf(&scratch, ".rela%s", search->section->name));
	u64 skipped = target->arch == &arch_x86_64 ? 4 : 0;
	struct elf_symtab symtab;
	GElf_Rela relocation;

	if (!relocations || !elf_symtab__open(&symtab, target->file, SHT_SYMTAB))
		return;
	for (int i = 0; search->size >= 4 && gelf_getrela(relocations, i, &relocation); i++) {
		u64 at = relocation.r_offset;
		const struct section *home;
		GElf_Sym symbol;
		size_t index;

		if (at > search->size - 4 || !branch_at(search, at).exists ||
		    !elf_symtab__get(&symtab, GELF_R_SYM(relocation.r_info), &symbol, &index))
			continue;
		home = section_map__get(&map, index);
		if (home)
			consider(search, at, branch_at(search, at).is_call,
				 home->start.value + symbol.st_value + relocation.r_addend +
					 skipped);
	}
}

static bool is_within_reach(const struct call_search *search)
{
	const struct arch *arch = search->target->arch;
	u64 first = search->section->start.value, last = first + search->size;
	u64 reach = arch == &arch_arm64 ? ARM64_BRANCH_REACH : PPC_BRANCH_REACH;

	/* On x86-64 the large code model calls through registers. */
	if (arch == &arch_x86_64)
		return !starts_with(search->section->name, ".ltext");
	return search->target->layout.is_relocatable ||
	       MAX(last, search->start) - MIN(first, search->start) < reach;
}

bool find_direct_calls(struct arena *arena, struct target *target, const struct symbol *function,
		       u64 distance, struct direct_calls *calls)
{
	u64 start = site__address(function->site).value;
	u64 low = start - MIN(start, distance), high = start + MIN(distance, UINT64_MAX - start);
	struct call_search search = {
		arena,
		target,
		function,
		start,
		site__address(symbols__entry(target->symbols, function)).value,
		calls
	};
	bool is_complete = true;

	if (target->arch != &arch_x86_64 && target->arch != &arch_arm64 &&
	    target->arch != &arch_ppc64le)
		return false;
	vec_for_each(section, &target->layout.sections) {
		u64 base = section->start.value;
		struct site site;

		if (!section->is_code || !site__in_section(section, 0, &site))
			continue;
		search.section = section;
		search.bytes = site__bytes(site, &target->layout, target->file, &search.size);
		if (!search.bytes)
			return false;
		is_complete &=
			base >= low && base + search.size <= high && is_within_reach(&search);
		scan_bytes(&search, low - MIN(low, base), high - MIN(high, base));
		if (target->arch == &arch_x86_64 && section == function->site.section)
			scan_short_jumps(&search);
		if (target->layout.is_relocatable)
			scan_relocations(&search);
	}
	return is_complete;
}
