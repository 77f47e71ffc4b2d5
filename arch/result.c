// SPDX-License-Identifier: GPL-2.0
/* From each architecture's ELF ABI, and from Go's cmd/compile/abi-internal.md. */
#include "arch/result.h"

#define GO_REGISTERS(...) \
	.go_registers = { __VA_ARGS__ }, .go_register_count = sizeof((char[]){ __VA_ARGS__ })

static const struct result_convention conventions[] = {
	{
		&arch_x86_64,
		.registers = { 0, 1 },
		.address = 5,
		.returns_address = true,
		.floats = FLOATS_BY_WORD,
		GO_REGISTERS(0, 3, 2, 5, 4, 8, 9, 10, 11),
		.go_float_count = 15,
	},
	{
		&arch_arm64,
		.registers = { 0, 1 },
		.address = 8,
		.floats = FLOATS_IF_ALIKE,
		.float_limit = 4,
		GO_REGISTERS(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15),
		.go_float_count = 16,
	},
	{
		&arch_ppc64le,
		.registers = { 3, 4 },
		.address = 3,
		.floats = FLOATS_IF_ALIKE,
		.float_limit = 8,
		GO_REGISTERS(3, 4, 5, 6, 7, 8, 9, 10, 14, 15, 16, 17),
		.go_float_count = 12,
	},
	{
		&arch_riscv64,
		.registers = { 10, 11 },
		.address = 10,
		.floats = FLOATS_UNKNOWN,
		GO_REGISTERS(10, 11, 12, 13, 14, 15, 16, 17, 8, 9, 18, 19, 20, 21, 22, 23),
		.go_float_count = 16,
	},
};

const struct result_convention *arch__result_convention(const struct arch *arch)
{
	for (size_t i = 0; i < sizeof(conventions) / sizeof(*conventions); i++) {
		if (conventions[i].arch == arch)
			return &conventions[i];
	}
	return NULL;
}
