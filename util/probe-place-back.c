// SPDX-License-Identifier: GPL-2.0
#include "util/probe-place-back.h"

#include "util/code/effect.h"
#include "util/elf/bytes.h"

static bool may_store(const struct instruction *instruction, const struct effect *effect,
		      const struct arch *arch)
{
	u32 opcode;

	if (arch != &arch_ppc64le)
		return effect->access.is_store;
	/* Not compares, arithmetic and logic with a constant, rotates, or plain loads. */
	opcode = load_number(instruction->bytes, sizeof(opcode), false) >> 26;
	return !((effect->copies[0].size && !effect->access.size) ||
		 (opcode >= 7 && opcode <= 15) || (opcode >= 20 && opcode <= 30) ||
		 (opcode >= 32 && opcode <= 35) || (opcode >= 40 && opcode <= 43) || opcode == 58);
}

bool probe_place__step_back(struct probe_place *place)
{
	struct target *target = place->target;
	const struct instruction *before = NULL;
	struct instructions code = {};
	struct effect effect;
	ARENA(scratch);

	if (!place->symbol ||
	    site__compare(place->site, symbols__entry(target->symbols, place->symbol)) <= 0 ||
	    error__ignore(decode_instructions(&scratch, target, place->symbol->site,
					      place->symbol->size, &code)))
		return false;
	vec_for_each(instruction, &code) {
		if (instruction->has_destination &&
		    instruction->destination.value == site__address(place->site).value)
			return false;
		if (instruction->site.offset + instruction->length == place->site.offset)
			before = instruction;
	}
	if (!before || before->kind > INSTRUCTION_NOP)
		return false;
	effect = instruction__effect(before, target->arch);
	if (effect.changed & register_bit(target->arch->stack_pointer))
		return false;
	place->site = before->site;
	place->overwritten |= effect.changed;
	place->is_before_store = may_store(before, &effect, target->arch);
	return true;
}
