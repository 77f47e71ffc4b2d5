// SPDX-License-Identifier: GPL-2.0
#include "arch/effect.h"

unsigned int register_from_dwarf(const struct arch *arch, u64 dwarf_number)
{
	const struct effect_model *model = arch->effects;
	u64 number = arch__plain_register(arch, dwarf_number);

	if (!model)
		return NO_REGISTER;
	if (number - model->first_float < model->float_count)
		return FIRST_FLOAT_REGISTER + number - model->first_float;
	return number < model->integer_count ? number : NO_REGISTER;
}
