// SPDX-License-Identifier: GPL-2.0
#include "util/code/effect.h"

#include <sys/param.h>

#define MAX_SIMPLE_CALLEE 256 /* bytes */

struct effect instruction__effect(const struct instruction *instruction, const struct arch *arch)
{
	const struct effect_model *model = arch->effects;
	struct effect effect = {};

	if (instruction->kind == INSTRUCTION_NOP)
		return effect;
	if (model && instruction->kind == INSTRUCTION_CALL)
		return (struct effect){ ~model->kept_by_calls };
	if (model && model->describe(instruction__code(instruction), &effect))
		return effect;
	return (struct effect){ ALL_REGISTERS };
}

bool instruction__may_store(const struct instruction *instruction, const struct effect *effect,
			    const struct arch *arch)
{
	if (arch->effects && arch->effects->may_store)
		return arch->effects->may_store(instruction__code(instruction), effect);
	return effect->access.is_store;
}

bool call_may_store(struct target *target, const struct instruction *call)
{
	const struct symbol *callee = destination_symbol(target, call);
	struct instructions code = {};
	ARENA(scratch);

	if (!callee || site__address(callee->site).value != call->destination.value ||
	    error__ignore(decode_instructions(&scratch, target, callee->site,
					      MIN(callee->size, MAX_SIMPLE_CALLEE), &code)))
		return true;
	vec_for_each(instruction, &code) {
		struct effect effect = instruction__effect(instruction, target->arch);

		if (instruction->kind > INSTRUCTION_NOP)
			return instruction->kind != INSTRUCTION_RETURN ||
			       instruction->is_conditional;
		if (instruction__may_store(instruction, &effect, target->arch))
			break;
	}
	return true;
}
