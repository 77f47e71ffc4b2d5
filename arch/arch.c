// SPDX-License-Identifier: GPL-2.0
#include "arch/arch.h"

#include <elf.h>
#include <string.h>
#include <fnmatch.h>

static const struct {
	const struct arch *arch;
	unsigned int e_machine;
	bool is_big_endian;
	const char *uname_pattern;
} known[] = {
	{ &arch_x86_64, EM_X86_64, false, "x86_64" },
	{ &arch_i386, EM_386, false, "i[3-6]86" },
	{ &arch_ppc64le, EM_PPC64, false, "ppc64le" },
	{ &arch_arm64, EM_AARCH64, false, "aarch64" },
	{ &arch_riscv64, EM_RISCV, false, "riscv64" },
	{ &arch_s390x, EM_S390, true, "s390x" },
	{ &arch_arm, EM_ARM, false, "arm*l" },
};

#define KNOWN_COUNT (sizeof(known) / sizeof(known[0]))

const struct arch *arch__from_elf(unsigned int e_machine, bool is_64_bit, bool is_big_endian)
{
	for (size_t i = 0; i < KNOWN_COUNT; i++) {
		if (known[i].e_machine == e_machine && known[i].is_big_endian == is_big_endian &&
		    (known[i].arch->pointer_size == 8) == is_64_bit)
			return known[i].arch;
	}
	return NULL;
}

const struct arch *arch__from_uname(const char *machine)
{
	for (size_t i = 0; i < KNOWN_COUNT; i++) {
		if (!fnmatch(known[i].uname_pattern, machine, 0))
			return known[i].arch;
	}
	return NULL;
}

uint64_t arch__plain_register(const struct arch *arch, uint64_t dwarf_number)
{
	return dwarf_number - arch->register_aliases < 32 ? dwarf_number - arch->register_aliases :
							    dwarf_number;
}

const char *arch__register_name(const struct arch *arch, uint64_t dwarf_number)
{
	dwarf_number = arch__plain_register(arch, dwarf_number);
	return dwarf_number < arch->register_count ? arch->registers[dwarf_number] : NULL;
}

/* Words that are "-" do not count. */
static int offset_in(const char *words, const char *name)
{
	int offset = 0;

	for (const char *next = words; next && *next;) {
		size_t length = strcspn(next, " =");

		if (length == strlen(name) && !strncmp(next, name, length))
			return offset;
		if (next[length] == ' ' && *next != '-')
			offset += sizeof(uint64_t);
		next += length + !!next[length];
	}
	return -1;
}

int arch__saved_offset(const struct arch *arch, const char *name)
{
	return offset_in(arch->saved_registers, name);
}

size_t arch__saved_size(const struct arch *arch)
{
	return arch__saved_offset(arch, strrchr(arch->saved_registers, ' ') + 1) + sizeof(uint64_t);
}

int arch__sampled_offset(const struct arch *arch, const char *name)
{
	return offset_in(arch->sampled_registers, name);
}

uint64_t arch__sampled_mask(const struct arch *arch)
{
	uint64_t mask = 0, bit = 1;

	for (const char *word = arch->sampled_registers; word; bit <<= 1) {
		mask |= *word == '-' ? 0 : bit;
		word = strchr(word, ' ');
		word = word ? word + 1 : NULL;
	}
	return mask;
}

const struct arch *arch__from_sampled_mask(uint64_t mask)
{
	static const struct arch *const all[] = { &arch_x86_64, &arch_arm64, &arch_ppc64le };

	for (size_t i = 0; i < sizeof(all) / sizeof(all[0]); i++) {
		if (arch__sampled_mask(all[i]) == mask)
			return all[i];
	}
	return NULL;
}
