// SPDX-License-Identifier: GPL-2.0
#include "util/code/region.h"

#include <dwarf.h>

#include "util/elf/unwind-index.h"

bool region_at(struct target *target, struct site site, struct region *region)
{
	const struct symbol *symbol = symbols__at(target->symbols, site);
	struct unwind_range range;

	if (symbol && symbol->size)
		*region = (struct region){ symbol->site, symbol->size, symbol };
	else if (unwind_index__range_at(target->file, &target->layout, site, &range))
		*region = (struct region){ range.start, range.size };
	else
		return false;
	return true;
}

struct error *region__decode(const struct region *region, struct arena *arena,
			     struct target *target, struct instructions *code)
{
	TRY(decode_instructions(arena, target, region->start, region->size, code));
	for (size_t i = 0; target->arch->decoder->zero_ends_code && i < code->count; i++) {
		if (!first_word(code_at(target, code->items[i].site)))
			code->count = i + 1;
	}
	return NULL;
}

enum rule_kind {
	RULE_ABSENT,
	RULE_SIMPLE,
	RULE_INVOLVED
};

static enum rule_kind read_rule(const struct arch *arch, Dwarf_Frame *frame,
				struct entry_stack *stack)
{
	Dwarf_Op *rule;
	size_t count;

	if (!frame || dwarf_frame_cfa(frame, &rule, &count) || !count)
		return RULE_ABSENT;
	*stack = (struct entry_stack){ rule->number, (s64)rule->number2 - arch->entry_cfa };
	return count == 1 && rule->atom == DW_OP_bregx ? RULE_SIMPLE : RULE_INVOLVED;
}

static enum rule_kind find_rule(struct target *target, struct site site, struct entry_stack *stack)
{
	Dwarf_CFI *cfi = dwarf_getcfi_elf(target->file->elf);
	struct debuginfo *debuginfo = NULL;
	enum rule_kind kind;
	Dwarf_Frame *frame;

	if (dwarf_cfi_addrframe(cfi, site__address(site).value, &frame)) {
		error__ignore(target__debuginfo(target, &debuginfo));
		frame = debuginfo ? debuginfo__frame_at(debuginfo, site__address(site)) : NULL;
	}
	kind = read_rule(target->arch, frame, stack);
	free(frame);
	dwarf_cfi_end(cfi);
	return kind;
}

bool find_entry_stack(struct target *target, struct site site, struct entry_stack *stack)
{
	return find_rule(target, site, stack) == RULE_SIMPLE;
}

bool has_frame_at(struct target *target, struct site site)
{
	struct entry_stack stack;
	enum rule_kind kind = find_rule(target, site, &stack);

	return kind == RULE_INVOLVED ||
	       (kind == RULE_SIMPLE &&
		(stack.base != target->arch->stack_pointer || stack.offset > 0));
}
