// SPDX-License-Identifier: GPL-2.0
/*
 * Only what kernel code needs: integers, pointers, and structures of them.
 *
 *   x86-64   Up to 16 bytes go in registers if all fit; else on the stack, and later arguments
 *            may still take the registers that are left.
 *   arm64    Up to 16 bytes likewise, but the stack is final. More go by address.
 *   riscv64  As arm64, but an argument may be split between the last register and the stack.
 *   ppc64le  Arguments are laid out in doublewords, whatever their size, and the first eight of
 *            those travel in registers. The stack keeps room for these too.
 *   arm      As ppc64le with four words, and no room kept.
 *   s390x    One register or stack slot each; whatever does not fill one exactly goes by address.
 *
 * An i386 kernel passes arguments in registers unless the function is asmlinkage or variadic, and
 * no type shows the former.
 */
#include "arch/convention.h"

#define NO_LIMIT UINT32_MAX
#define COUNT(array) (sizeof(array) / sizeof(*(array)))

struct calling_convention {
	const struct arch *arch;
	unsigned int stack_start;    /* from the stack pointer at the entry */
	unsigned int largest_direct; /* beyond it an argument leaves the registers */
	unsigned int largest_result; /* beyond it a record's address takes the first register */
	bool large_is_indirect;
	bool can_split;
	bool refills_registers;
	bool aligns_registers;
	bool records_are_irregular;
};

static const struct calling_convention conventions[] = {
	{ &arch_x86_64, 8, 16, 16, .refills_registers = true },
	{ &arch_arm64, 0, 16, NO_LIMIT, .large_is_indirect = true, .aligns_registers = true },
	{ &arch_riscv64, 0, 16, 16, .large_is_indirect = true, .can_split = true },
	{ &arch_ppc64le, 96, NO_LIMIT, 16, .can_split = true, .aligns_registers = true },
	{ &arch_arm, 0, NO_LIMIT, 4, .can_split = true, .aligns_registers = true },
	{ &arch_s390x, 160, 8, 0, .large_is_indirect = true, .records_are_irregular = true },
};

static uint64_t round_up(uint64_t value, uint64_t unit)
{
	return (value + unit - 1) / unit * unit;
}

bool argument_cursor__init(struct argument_cursor *cursor, const struct arch *arch,
			   const struct argument_shape *result)
{
	for (size_t i = 0; i < COUNT(conventions); i++) {
		if (conventions[i].arch != arch)
			continue;
		*cursor = (struct argument_cursor){
			.arch = arch,
			.convention = &conventions[i],
			.next_register =
				result->is_record && result->size > conventions[i].largest_result,
			.next_stack = conventions[i].stack_start,
			.is_lost = result->is_record && result->is_irregular,
		};
		return true;
	}
	return false;
}

static void take_registers(struct argument_cursor *cursor, uint64_t words, bool is_overaligned,
			   struct argument_home *home)
{
	const struct calling_convention *convention = cursor->convention;
	unsigned int total = cursor->arch->argument_register_count, left;

	if (is_overaligned && convention->aligns_registers && cursor->next_register < total)
		cursor->next_register = round_up(cursor->next_register, 2);
	left = total - cursor->next_register;
	home->first_register = cursor->next_register;
	if (words <= left)
		home->register_count = words;
	else if (convention->can_split)
		home->register_count = left;
	cursor->next_register += home->register_count;
	if (words > left && !convention->refills_registers)
		cursor->next_register = total;
}

bool argument_cursor__next(struct argument_cursor *cursor, const struct argument_shape *shape,
			   struct argument_home *home)
{
	const struct calling_convention *convention = cursor->convention;
	uint64_t word = cursor->arch->pointer_size, words = round_up(shape->size, word) / word;
	bool is_large = shape->size > convention->largest_direct;
	bool is_overaligned = shape->alignment > word;

	cursor->is_lost |=
		shape->is_irregular || (shape->is_record && convention->records_are_irregular);
	if (cursor->is_lost)
		return false;
	*home = (struct argument_home){ .is_indirect = is_large && convention->large_is_indirect };
	if (home->is_indirect) {
		words = 1;
		is_overaligned = false;
	}
	if (!is_large || home->is_indirect)
		take_registers(cursor, words, is_overaligned, home);
	if (home->register_count == words)
		return true;
	if (is_overaligned && !home->register_count)
		cursor->next_stack =
			convention->stack_start +
			round_up(cursor->next_stack - convention->stack_start, 2 * word);
	home->uses_stack = true;
	home->stack_offset = cursor->next_stack;
	cursor->next_stack += (words - home->register_count) * word;
	return true;
}

/* The offsets are those of the structure that ptrace shows too, so they do not change. */
static const struct syscall_convention syscall_conventions[] = {
	{ &arch_x86_64, "__x64_", { 112, 104, 96, 56, 72, 64 } },      /* di si dx r10 r8 r9 */
	{ &arch_i386, "__ia32_", { 0, 4, 8, 12, 16, 20 } },	       /* bx cx dx si di bp */
	{ &arch_arm64, "__arm64_", { 0, 8, 16, 24, 32, 40 } },	       /* x0 to x5 */
	{ &arch_ppc64le, "", { 24, 32, 40, 48, 56, 64 } },	       /* r3 to r8 */
	{ &arch_riscv64, "__riscv_", { 280, 88, 96, 104, 112, 120 } }, /* orig_a0, a1 to a5 */
	{ &arch_s390x, "__s390x_", { 152, 48, 56, 64, 72, 80 } },      /* orig_gpr2, r3 to r7 */
};

const struct syscall_convention *arch__syscall_convention(const struct arch *arch)
{
	for (size_t i = 0; i < COUNT(syscall_conventions); i++) {
		if (syscall_conventions[i].arch == arch)
			return &syscall_conventions[i];
	}
	return NULL;
}
