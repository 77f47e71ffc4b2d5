/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_REPLAY_MACHINE_H
#define PERF_REPLAY_MACHINE_H

#include "util/replay/invocation.h"
#include "util/replay/knowledge.h"

/*
 * Runs instructions on words that are known in part. Of memory it has the thread's stack and a
 * program's constants. All else may change at any moment, and is never known.
 */

#define MACHINE_SLOTS 24

/* What is the same all through the replay of one call. */
struct machine_setting {
	const struct code_body *body;
	u64 position, bias;
	u64 result; /* what the call returned, in @result_size bytes */
	unsigned int result_size;
	VEC(const struct invocation *) helpers; /* callees whose result is not their own */
	const struct invocation *call;
};

struct machine_slot {
	u64 address;
	u8 size;
	struct word word;
};

struct machine_flags {
	enum flags_use use; /* FLAGS_KEPT stands for the @recorded ones */
	u8 size;
	u32 line; /* that set them */
	struct word left, right;
	u64 recorded;
};

struct replay_machine {
	const struct machine_setting *setting;
	struct word registers[REPLAYED_REGISTERS];
	struct machine_flags flags;
	bool has_observed; /* else it knows only what the code says, and where words come from */

	/* What has been stored on the stack, oldest first, over what the last probe found there. */
	struct machine_slot slots[MACHINE_SLOTS];
	unsigned int slot_count;
	const struct snapshot_of_thread *stack;
	u64 stack_end;	 /* that is out of date from here up */
	u64 lowest_lent; /* the code has taken this address, so a callee may write from here up */
};

/* At the entry, knowing only the stack pointer. */
void machine__begin(struct replay_machine *machine, const struct machine_setting *setting);

/* Takes in what a probe has found. False if it knows better. */
bool machine__observe(struct replay_machine *machine, const struct snapshot_of_thread *snapshot);

/* 1, 0, or -1 if it cannot say. */
int machine__test(const struct replay_machine *machine, enum machine_test test);

struct word machine__read(const struct replay_machine *machine,
			  const struct machine_operand *operand);
struct word machine__load(const struct replay_machine *machine, u64 address, unsigned int size);

/* @holds is the outcome of its test, if it has one. */
void machine__run(struct replay_machine *machine, u32 line, bool holds);

/* All that the call at @line does. It has no bits of the @result unless that has. */
void machine__call(struct replay_machine *machine, u32 line, struct word result);

/* Forgets the registers of @mask, but never the stack pointer. */
void machine__forget(struct replay_machine *machine, u64 mask, u32 line);

/* Keeps what holds of both. True if @machine has changed. */
bool machine__join(struct replay_machine *machine, const struct replay_machine *other);

/* Hashes: of the words that could become the call's error, and of all known bits. */
u64 machine__hash_errors(const struct replay_machine *machine);
u64 machine__hash_bits(const struct replay_machine *machine);

/* Whether any register or slot has a word that has come @from there. */
bool machine__holds(const struct replay_machine *machine, struct provenance from);

#endif
