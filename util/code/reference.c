// SPDX-License-Identifier: GPL-2.0
#include "util/code/reference.h"

#include "arch/idioms.h"
#include "util/base/string.h"
#include "util/elf/slot.h"

#define MAX_STUB_SIZE 16

bool find_references(struct arena *arena, const struct target *target,
		     const struct instructions *code, struct references *references)
{
	const struct idioms *idioms = target->arch->idioms;
	struct reference_tracker tracker = { code->count ? site__address(code->items->site).value :
							   0 };

	vec_for_each(instruction, code) {
		enum reference_kind kind;

		if (instruction->kind == INSTRUCTION_UNKNOWN)
			break;
		if (!idioms->track_reference)
			return false;
		kind = idioms->track_reference(&tracker, instruction__code(instruction));
		if (kind != REFERENCE_NONE)
			vec__push(
				arena, references,
				(struct reference){ { tracker.address }, kind == REFERENCE_READ });
	}
	return true;
}

static const char *name_in_first_slot(struct target *target, const struct instructions *code)
{
	struct references references = {};
	struct pointer_slot slot;
	ARENA(scratch);

	find_references(&scratch, target, code, &references);
	vec_for_each(reference, &references) {
		if (reference->is_read)
			return read_pointer_slot(target->file, &target->layout, reference->address,
						 &slot) ?
				       slot.symbol :
				       NULL;
	}
	return NULL;
}

const char *callee_name(struct target *target, const struct instruction *call)
{
	struct instruction copy = *call;
	struct instructions stub = {};
	const struct symbol *symbol;
	struct site site;
	ARENA(scratch);

	if (call->kind != INSTRUCTION_CALL && call->kind != INSTRUCTION_JUMP)
		return NULL;
	if (!call->has_destination)
		return name_in_first_slot(target, &(struct instructions){ &copy, 1 });
	if (!layout__code_at(&target->layout, call->destination, &site))
		return NULL;
	if (starts_with(site.section->name, ".plt"))
		return error__ignore(
			       decode_instructions(&scratch, target, site, MAX_STUB_SIZE, &stub)) ?
			       NULL :
			       name_in_first_slot(target, &stub);
	symbol = symbols__at(target->symbols, site);
	if (symbol && strstr(symbol->name, ".plt_call."))
		return strstr(symbol->name, ".plt_call.") + strlen(".plt_call.");
	return symbol && site__compare(site, symbols__entry(target->symbols, symbol)) <= 0 ?
		       symbol->name :
		       NULL;
}
