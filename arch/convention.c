// SPDX-License-Identifier: GPL-2.0
#include "arch/convention.h"

#include <string.h>

static const struct syscall_alias aliases_of_64_bits[] = {
	{ "sys_fstat", "sys_newfstat" },
	{ "sys_lstat", "sys_newlstat" },
	{ "sys_sendfile", "sys_sendfile64" },
	{ "sys_stat", "sys_newstat" },
	{ "sys_umount2", "sys_umount" },
	{ "sys_uname", "sys_newuname" },
	{},
};

static uint64_t round_up(uint64_t value, uint64_t unit)
{
	return (value + unit - 1) / unit * unit;
}

bool argument_cursor__init(struct argument_cursor *cursor, const struct arch *arch,
			   const struct argument_shape *result)
{
	const struct calling_convention *convention = arch->calls;

	if (!convention)
		return false;
	*cursor = (struct argument_cursor){
		.arch = arch,
		.next_register = result->is_record && result->size > convention->largest_result,
		.next_stack = convention->stack_start,
		.is_lost = result->is_record && result->is_irregular,
	};
	return true;
}

static void take_registers(struct argument_cursor *cursor, uint64_t words, bool is_overaligned,
			   struct argument_home *home)
{
	const struct calling_convention *convention = cursor->arch->calls;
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
	const struct calling_convention *convention = cursor->arch->calls;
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

static const char *find_alias(const struct syscall_alias *alias, const char *name)
{
	while (alias->call && strcmp(alias->call, name) != 0)
		alias++;
	return alias->function;
}

const char *syscall_function(const struct arch *arch, const char *name)
{
	const char *function;

	if (!arch->syscalls || arch->pointer_size != sizeof(uint64_t))
		return name;
	function =
		find_alias(arch->syscalls->aliases, name) ?: find_alias(aliases_of_64_bits, name);
	return function ?: name;
}

bool syscall_clears_registers(const char *function)
{
	return !strcmp(function, "sys_execve") || !strcmp(function, "sys_execveat");
}
