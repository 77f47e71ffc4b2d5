// SPDX-License-Identifier: GPL-2.0
#include "util/code/effect.h"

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
