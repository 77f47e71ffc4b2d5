// SPDX-License-Identifier: GPL-2.0
#include "util/kprobe-harm.h"

#include "util/code/effect.h"
#include "util/code/steppable.h"
#include "util/elf/bytes.h"

#define PPC_WORD 4

/* Compares, arithmetic and logic with a constant, rotates, and plain loads. */
static bool cannot_store(const struct instruction *instruction, const struct effect *effect)
{
	u32 opcode = load_number(instruction->bytes, PPC_WORD, false) >> 26;

	return (effect->copies[0].size && !effect->access.size) || (opcode >= 7 && opcode <= 15) ||
	       (opcode >= 20 && opcode <= 30) || (opcode >= 32 && opcode <= 35) ||
	       (opcode >= 40 && opcode <= 43) || opcode == 58;
}

/* Only where nothing else leads to the place does the instruction before it run just as often. */
static bool step_back(struct probe_place *place)
{
	struct target *target = place->target;
	const struct instruction *before = NULL;
	struct instructions code = {};
	struct effect effect;
	ARENA(scratch);

	if (!place->symbol ||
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
	if (!before || before->kind > INSTRUCTION_NOP || before->length != PPC_WORD ||
	    explain_fatal_kprobe(target, before->site))
		return false;
	effect = instruction__effect(before, target->arch);
	if (effect.changed & register_bit(target->arch->stack_pointer))
		return false;
	place->site = before->site;
	place->overwritten |= effect.changed;
	place->is_before_store = !cannot_store(before, &effect);
	return true;
}

const char *kprobe_obstacle(struct probe_place *place, bool is_explicit)
{
	const char *reason = explain_fatal_kprobe(place->target, place->site);
	struct probe_place wanted = *place;

	if (!reason || is_explicit || !step_back(place))
		return reason;
	context__note(place->target->context,
		      "Warning: A kprobe at %s could crash the kernel, so the probe is at %s.",
		      probe_place__describe(&wanted), probe_place__describe(place));
	return NULL;
}
