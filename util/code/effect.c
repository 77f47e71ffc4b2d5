// SPDX-License-Identifier: GPL-2.0
/* Capstone 4 does not say reliably whether an operand is written, and is loaded only for x86. */
#include "util/code/effect.h"

#include "util/code/decoder.h"
#include "util/base/bytes.h"

#define REGISTERS(first, last) ((~0ULL << (first)) & (~0ULL >> (63 - (last))))
#define FLOATS(first, last) (REGISTERS(first, last) << FIRST_FLOAT_REGISTER)

static const struct register_file {
	const struct arch *arch;
	unsigned int integer_count;
	unsigned int first_float, float_count; /* by DWARF number */
	u64 kept_by_calls;
} register_files[] = {
	{ &arch_x86_64, 16, 17, 16, REGISTERS(3, 3) | REGISTERS(6, 7) | REGISTERS(12, 15) },
	{ &arch_arm64, 32, 64, 32, REGISTERS(19, 29) | REGISTERS(31, 31) | FLOATS(8, 15) },
	{ &arch_ppc64le, 32, 32, 32, REGISTERS(1, 1) | REGISTERS(13, 31) | FLOATS(14, 31) },
};

static const struct register_file *register_file_of(const struct arch *arch)
{
	for (size_t i = 0; i < ARRAY_SIZE(register_files); i++) {
		if (register_files[i].arch == arch)
			return &register_files[i];
	}
	return NULL;
}

unsigned int register_from_dwarf(const struct arch *arch, u64 dwarf_number)
{
	const struct register_file *file = register_file_of(arch);

	if (file && dwarf_number - file->first_float < file->float_count)
		return FIRST_FLOAT_REGISTER + dwarf_number - file->first_float;
	return register_from_name(arch, arch__register_name(arch, dwarf_number));
}

unsigned int register_from_name(const struct arch *arch, const char *name)
{
	const struct register_file *file = register_file_of(arch);

	for (unsigned int i = 0; name && file && i < file->integer_count; i++) {
		if (arch__register_name(arch, i) == name)
			return i;
	}
	return NO_REGISTER;
}

struct effect instruction__effect(const struct instruction *instruction, const struct arch *arch)
{
	const struct register_file *file = register_file_of(arch);
	struct effect effect = {};
	bool is_known = false;

	if (instruction->kind == INSTRUCTION_NOP)
		return effect;
	if (file && instruction->kind == INSTRUCTION_CALL)
		return (struct effect){ ~file->kept_by_calls };
	if (arch == &arch_x86_64)
		is_known = x86_64_effect(instruction, &effect);
	else if (arch == &arch_arm64 && instruction->length == 4)
		is_known = arm64_effect(load_number(instruction->bytes, 4, false), &effect);
	else if (arch == &arch_ppc64le && instruction->length == 4)
		is_known = ppc64le_effect(load_number(instruction->bytes, 4, false), &effect);
	return is_known ? effect : (struct effect){ ALL_REGISTERS };
}
