// SPDX-License-Identifier: GPL-2.0
#include "arch/effect.h"

unsigned int register_from_dwarf(const struct arch *arch, u64 dwarf_number)
{
	const struct effect_model *model = arch->effects;

	if (model && dwarf_number - model->first_float < model->float_count)
		return FIRST_FLOAT_REGISTER + dwarf_number - model->first_float;
	return register_from_name(arch, arch__register_name(arch, dwarf_number));
}

unsigned int register_from_name(const struct arch *arch, const char *name)
{
	const struct effect_model *model = arch->effects;

	for (unsigned int i = 0; name && model && i < model->integer_count; i++) {
		if (arch__register_name(arch, i) == name)
			return i;
	}
	return NO_REGISTER;
}
