/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_ARCH_STORAGE_H
#define PERF_ARCH_STORAGE_H

#include "arch/arch.h"

/* Where thread-local variables are, from each processor's ELF ABI. */
struct thread_storage {
	/* The member of struct task_struct that has the thread pointer, or else its register. */
	const char *saved_in;
	unsigned int pointer;

	/* Optional: the thread pointer is the base of the segment whose descriptor is saved. */
	bool is_segment;

	bool is_below;	 /* the executable's variables end at the thread pointer */
	int first_block; /* else they start this far above it, or as their alignment demands */
	int bias;	 /* by which the thread pointer is higher than that says */

	int vector;	/* from the thread pointer to glibc's pointer to each library's block */
	int block_bias; /* by which the loader lowers an offset into such a block */

	/* The loader's relocations: an offset from the thread pointer, a library's number, both. */
	unsigned int offset_type, module_type, descriptor_type;

	/*
	 * Optional: that of the word after a number. The loader may then give the number 0, and an
	 * offset from the thread pointer in that word.
	 */
	unsigned int second_type;
};

/* The relocations by which a module's code holds the address of its data in 32 signed bits. */
struct data_references {
	unsigned int absolute_type, relative_type;
};

#endif
