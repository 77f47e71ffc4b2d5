/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_ARCH_ARCH_H
#define PERF_ARCH_ARCH_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/*
 * One table for each architecture, chosen by the traced file and never by the host, so that any
 * machine can prepare probes for any other.
 */

enum relocation_operation {
	RELOCATION_UNKNOWN,
	RELOCATION_NONE,
	RELOCATION_SET,	     /* place = symbol + addend */
	RELOCATION_ADD,	     /* place += symbol + addend */
	RELOCATION_SUBTRACT, /* place -= symbol + addend */
};

/* A type of relocation that occurs in debug sections. */
struct relocation_kind {
	enum relocation_operation operation;
	unsigned int bits; /* 6, 8, 16, 32 or 64; 0 for a ULEB128 */
};

struct arch {
	const char *name; /* as uname -m has it */
	unsigned int pointer_size;

	/* The kernel's names, by DWARF number; NULL for a register that it cannot read. */
	const char *const *registers;
	size_t register_count;
	unsigned int register_aliases; /* if not 0, the first 32 have numbers from here too */
	unsigned int stack_pointer;    /* its DWARF number */
	const char *other_registers;   /* more names that the kernel takes, each between spaces */

	/* The words of struct pt_regs, with '=' between two names of one. NULL without BPF. */
	const char *saved_registers;

	/* The same for the bits of a sample's registers, with "-" for one that cannot be had. */
	const char *sampled_registers;

	/* If not 0, the DWARF number of the one that points at its saved self and a caller. */
	unsigned int frame_pointer;
	unsigned int
		link_register; /* in which a call leaves its return address, unless it pushes */

	/* At an entry, ftrace has the arguments and the stack pointer as a kprobe does. */
	bool links_entries;

	/* Where the kernel has the preempt_count that tells an interrupt from a task. */
	struct kernel_variable {
		const char *per_cpu; /* its symbol; NULL for the task's struct thread_info */
		unsigned int offset;
	} preempt_counts[2]; /* the first that exists */

	/* The kernel's name for it, or NULL if probes cannot read it. */
	const char *instruction_pointer;

	/* The DWARF numbers of those that bring a C function its first integer arguments. */
	unsigned char argument_registers[8];
	unsigned int argument_register_count;
	bool floats_use_argument_slots; /* a floating-point argument uses one of them up */

	/* The DWARF number of the one that holds a C function's integer result. */
	unsigned int result_register;
	unsigned int
		high_result_register; /* has the upper half of one of two words; 0 if unknown */

	/* The kernel's operand for the return address, at an entry and at a return instruction. */
	const char *return_address;

	/* The kernel's name for the one that holds a Go function's first result, or NULL. */
	const char *go_result_register;

	/* Bytes from the CFA to the first argument that the caller passes on the stack. */
	unsigned int stack_arguments;

	/* Indexed by ELF relocation type. */
	const struct relocation_kind *relocations;
	size_t relocation_count;

	/* Every instruction starts at a multiple of this. */
	unsigned int instruction_alignment;

	/* The symbol that sites in a running vmlinux are counted from. */
	const char *kernel_anchor;

	/* Whether kernels are usually built with variables in kallsyms. */
	bool kallsyms_has_data;

	/* Optional: bytes from a function's symbol to the first instruction of every call. */
	unsigned int (*entry_offset)(unsigned char st_other);

	/* The same for a function known only from kallsyms, which has no st_other. */
	unsigned int usual_entry_offset;

	/* Bit 0 of a function symbol's value marks Thumb code and is no part of its address. */
	bool has_thumb_bit;

	/* Bytes that a call pushes, and from the stack pointer at a function's entry to the CFA. */
	unsigned int call_pushes, entry_cfa;

	/* Bytes below the stack pointer that a trap in the kernel leaves alone. */
	unsigned int kernel_red_zone;

	/* The kernel's operand for the register that holds the running goroutine, or NULL. */
	const char *goroutine;

	const struct arch *also_runs; /* another one whose programs its kernel runs, or NULL */
	bool tags_pointers;	      /* a program's pointer may have a tag in its top byte */
	bool has_one_address_range;   /* the kernel's addresses look like a program's */

	bool has_unsigned_char;
	bool widens_floats;	/* a float in a register has the format of a double */
	bool clears_upper_half; /* of a register, when it writes 32 bits */
	bool names_globals;	/* an instruction reaches a global without a register */

	/* Optional: what a call changes; @usual unless @callee is outside the convention. */
	uint64_t (*changed_by_helper)(const char *callee, uint64_t usual);

	/* Optional: whether a jump to @callee only restores registers and returns. */
	bool (*is_epilogue)(const char *callee);

	/* The rest has headers of its own. */
	const struct decoder *decoder;
	const struct stepping *stepping;
	const struct idioms *idioms;
	const struct operand_syntax *syntax;
	const struct effect_model *effects;	       /* NULL if no instruction's are known */
	const struct operation_model *operations;      /* NULL if its code cannot be replayed */
	const struct calling_convention *calls;	       /* NULL where types do not tell */
	const struct syscall_convention *syscalls;     /* NULL if they have no wrappers */
	const struct thread_storage *thread_storage;   /* NULL if it is not known */
	const struct data_references *data_references; /* NULL if no field holds a whole address */
	const struct result_convention *results; /* NULL where only the kernel's $retval is known */
};

extern const struct arch arch_x86_64, arch_i386, arch_ppc64le, arch_arm64, arch_riscv64, arch_s390x,
	arch_arm;

/* NULL for one that is not supported. */
const struct arch *arch__from_elf(unsigned int e_machine, bool is_64_bit, bool is_big_endian);
const struct arch *arch__from_uname(const char *machine);

/* The usual number of a register that may have two. */
uint64_t arch__plain_register(const struct arch *arch, uint64_t dwarf_number);

/* NULL if probes cannot read it, as for floating-point and vector registers. */
const char *arch__register_name(const struct arch *arch, uint64_t dwarf_number);

/* Where struct pt_regs has the register that the kernel calls @name, in bytes; or -1. */
int arch__saved_offset(const struct arch *arch, const char *name);
size_t arch__saved_size(const struct arch *arch);

/* The registers to ask of the kernel, as sample_regs_user; and whose those are, or NULL. */
uint64_t arch__sampled_mask(const struct arch *arch);
const struct arch *arch__from_sampled_mask(uint64_t mask);

/* Where such a sample has the register, in bytes; or -1. */
int arch__sampled_offset(const struct arch *arch, const char *name);

#define ARCH_REGISTERS(table) \
	.registers = (table), .register_count = sizeof(table) / sizeof(*(table))
#define ARCH_RELOCATIONS(table) \
	.relocations = (table), .relocation_count = sizeof(table) / sizeof(*(table))

#endif
