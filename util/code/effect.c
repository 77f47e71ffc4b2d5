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
