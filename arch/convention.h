/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_ARCH_CONVENTION_H
#define PERF_ARCH_CONVENTION_H

#include "arch/arch.h"

/*
 * Where a kernel function finds its arguments at its first instruction, going by their types. Only
 * what kernel code needs: integers, pointers, and structures of them.
 */

#define ANY_SIZE UINT32_MAX

struct calling_convention {
	unsigned int stack_start;    /* from the stack pointer at the entry */
	unsigned int largest_direct; /* beyond it an argument leaves the registers */
	unsigned int largest_result; /* beyond it a record's address takes the first register */
	bool large_is_indirect;
	bool can_split;
	bool refills_registers;
	bool aligns_registers;
	bool records_are_irregular;
};

struct argument_shape {
	uint64_t size;
	unsigned int alignment;
	bool is_record;
	bool is_irregular; /* holds floating point, or is packed or aligned out of the ordinary */
};

struct argument_home {
	/* Its first bytes are in these, counted in arch->argument_registers. */
	unsigned int first_register;
	unsigned int register_count;

	/* The rest, if any, is this far above the stack pointer. */
	bool uses_stack;
	uint64_t stack_offset;

	bool is_indirect; /* what lies there is the argument's address */
};

/* Hands out registers and stack to one function's arguments, in order. */
struct argument_cursor {
	const struct arch *arch;
	unsigned int next_register;
	uint64_t next_stack;
	bool is_lost; /* after an argument that could not be placed */
};

/* @result has no size for void. False where types alone do not tell, as on i386. */
bool argument_cursor__init(struct argument_cursor *cursor, const struct arch *arch,
			   const struct argument_shape *result);

/* False if this argument cannot be placed. No later one can then. */
bool argument_cursor__next(struct argument_cursor *cursor, const struct argument_shape *shape,
			   struct argument_home *home);

/* How system calls enter: by a wrapper that is given the registers saved in a struct pt_regs. */
#define MAX_SYSCALL_ARGUMENTS 6

struct syscall_alias {
	const char *call;
	const char *function;
};

struct syscall_convention {
	const char *wrapper_prefix; /* goes before "sys_" */
	unsigned short
		saved_at[MAX_SYSCALL_ARGUMENTS]; /* as ptrace shows them, so they never change */
	struct syscall_alias aliases[5]; /* besides those of all 64-bit kernels; ends in NULL */
};

/* The function that serves the call @name. A function called @name may serve only old programs. */
const char *syscall_function(const struct arch *arch, const char *name);

/* Whether the saved registers may no longer hold the arguments when it returns. */
bool syscall_clears_registers(const char *function);

#endif
