/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_ARCH_IDIOMS_H
#define PERF_ARCH_IDIOMS_H

#include "arch/effect.h"
#include "util/base/vec.h"

/*
 * What compilers write for one processor, and how to recognize it. Every hook is optional, and is
 * given one instruction unless it says otherwise.
 */

enum idiom_match {
	IDIOM_ABSENT,
	IDIOM_PRESENT,
	IDIOM_DEPENDS, /* on something that the caller must look up */
};

enum reference_kind {
	REFERENCE_NONE,
	REFERENCE_ADDRESS, /* it computes the address */
	REFERENCE_READ,	   /* it loads a pointer from there */
};

/* Instructions of one size make an address in two steps, so the registers are followed. */
struct reference_tracker {
	u64 function; /* the address of the first instruction */
	u64 registers[FIRST_FLOAT_REGISTER];
	u64 address; /* that of the last reference */
};

/* Bytes that look as if they led to a wanted address. */
struct lead {
	u64 offset; /* of the four bytes that hold the distance, or of a short branch's */
	enum lead_kind {
		LEAD_NONE,
		LEAD_CALL,
		LEAD_JUMP,
		LEAD_SHORT_BRANCH, /* so few bits match that it is often chance */
		LEAD_ADDRESS,	   /* a step in computing it */
	} kind;
};

DEFINE_VEC(leads, struct lead);

struct lead_search {
	struct arena *arena;
	struct leads *leads;
	u64 first, last; /* the wanted addresses */
	u64 from, to;	 /* the offsets to search */
	u64 got;	 /* the address of .got */
};

static inline bool lead_search__wants(const struct lead_search *search, u64 address)
{
	return address - search->first <= search->last - search->first;
}

static inline void lead_search__add(struct lead_search *search, u64 offset, enum lead_kind kind)
{
	vec__push(search->arena, search->leads, (struct lead){ offset, kind });
}

struct idioms {
	/* Is given a function's instructions in order. */
	enum reference_kind (*track_reference)(struct reference_tracker *tracker,
					       struct machine_code code);

	/* Appends those in a whole @section, without a library. */
	void (*find_leads)(struct lead_search *search, struct machine_code section);

	/* LEAD_CALL or LEAD_JUMP if the four bytes at @offset hold the distance of one. */
	enum lead_kind (*branch_at)(const u8 *section, u64 offset);
	u64 branch_reach; /* beyond it, the linker puts in stubs that jump through a register */

	/* Where the tables of a switch lie. Their entries of 4 bytes count from their start. */
	enum {
		TABLES_UNKNOWN,
		TABLES_IN_DATA, /* at an address that the function computes */
		TABLES_BEHIND_JUMP,
	} jump_tables;

	/* Whether it reads from a *@table of 8-byte addresses. */
	bool (*indexes_table)(struct machine_code code, u64 *table);

	/*
	 * Whether an indirect @jump is a switch, going by the instruction @switch_lead places
	 * before. It may depend on whether the first entry of *@table leads into the function.
	 */
	enum idiom_match (*jumps_by_table)(struct machine_code before, struct machine_code jump,
					   u64 *table);
	unsigned int switch_lead;

	bool (*jumps_to_import)(struct machine_code code); /* a tail call through the GOT */

	/* Is given all code from a site on. Says what a retpoline that starts there stands for. */
	enum instruction_kind (*retpoline_at)(struct machine_code code);

	bool (*enters_kernel)(struct machine_code code);
	bool has_cold_parts; /* gcc splits them off unasked */
	unsigned int frame_pointer;

	/*
	 * Whether it is __builtin_return_address(). That may depend on whether it reaches the word
	 * that lies @return_slot bytes above the entry's stack pointer.
	 */
	enum idiom_match (*reads_return_address)(struct machine_code code,
						 const struct effect *effect);
	unsigned int return_slot;

	/* A conditional return's test, never 0, and whether it holds for the two operands below. */
	u32 (*return_condition)(struct machine_code code);
	bool (*is_return_taken)(u32 condition, u64 flags, u64 counter);
	const char *flags_operand, *counter_operand;

	/* In Go code, whether a probe must go behind this word: anywhere, or at an entry. */
	bool (*go_restarts_at)(u32 word);
	bool (*go_entry_skips)(u32 word);
};

extern const struct idioms x86_64_idioms, i386_idioms, arm64_idioms, ppc64le_idioms;

#endif
