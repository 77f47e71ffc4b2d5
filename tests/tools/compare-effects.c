// SPDX-License-Identifier: GPL-2.0
/*
 * Usage: compare-effects PROGRAM <STEPS
 * Holds util/code/effect.h against a run of a static program. Each line of STEPS has the address
 * of an instruction and the integer registers before it, by DWARF number, all in hex. Prints each
 * fault, then how many steps, copies and loads it has checked.
 */
#include <stdio.h>

#include "util/code/effect.h"

#define SHADOW_SIZE 4096

struct state {
	u64 pc;
	u64 registers[FIRST_FLOAT_REGISTER];
};

struct run {
	struct target *target;
	struct state before, after;

	/* What the effects say is in memory, which each later load puts to the test. */
	struct shadow_byte {
		u64 address;
		u8 value;
	} shadow[SHADOW_SIZE];
	size_t steps, copies, loads, faults;
};

static bool read_state(struct state *state)
{
	char line[1024], *next = line;

	if (!fgets(line, sizeof(line), stdin))
		return false;
	state->pc = strtoull(next, &next, 16);
	for (size_t i = 0; i < ARRAY_SIZE(state->registers); i++)
		state->registers[i] = strtoull(next, &next, 16);
	return true;
}

static void require(struct run *run, bool holds, const char *what, unsigned int number)
{
	if (!holds && run->faults++ < 20)
		printf("%#llx: %s, register %u\n", (unsigned long long)run->before.pc, what,
		       number);
}

static u8 byte_of(const struct state *state, unsigned int number, unsigned int index)
{
	return state->registers[number] >> index * 8;
}

static void forget(struct run *run, u64 address, u64 size)
{
	for (u64 i = 0; i < size; i++)
		run->shadow[(address + i) % SHADOW_SIZE].address = 0;
}

static void check_copy(struct run *run, struct copy copy, u64 address)
{
	bool is_from_integer = copy.from < FIRST_FLOAT_REGISTER;
	bool is_to_integer = copy.to < FIRST_FLOAT_REGISTER;

	for (unsigned int i = 0; i < copy.size; i++, address++) {
		struct shadow_byte *known = &run->shadow[address % SHADOW_SIZE];

		if (is_from_integer && is_to_integer) {
			run->copies += !i;
			require(run,
				byte_of(&run->before, copy.from, i) ==
					byte_of(&run->after, copy.to, i),
				"no copy", copy.to);
		} else if (is_from_integer && copy.to == IN_MEMORY) {
			*known = (struct shadow_byte){ address,
						       byte_of(&run->before, copy.from, i) };
		} else if (is_to_integer && copy.from == IN_MEMORY && known->address == address) {
			run->loads += !i;
			require(run, known->value == byte_of(&run->after, copy.to, i),
				"not what was stored", copy.to);
		}
	}
}

static void check_effect(struct run *run, const struct effect *effect)
{
	const struct memory_access *access = &effect->access;
	u64 address = access->offset;

	for (unsigned int i = 0; i < FIRST_FLOAT_REGISTER; i++)
		require(run,
			effect->changed & register_bit(i) ||
				run->before.registers[i] == run->after.registers[i],
			"changed unseen", i);
	if (effect->changed == ALL_REGISTERS || (access->is_store && access->is_vague))
		return forget(run, 0, SHADOW_SIZE);
	run->steps++;
	if (access->base < FIRST_FLOAT_REGISTER)
		address += run->before.registers[access->base];
	if (access->is_store)
		forget(run, address, access->size);
	if (access->size && access->is_vague)
		return;
	check_copy(run, effect->copies[0], address);
	check_copy(run, effect->copies[1], address + access->size / 2);
}

static void check_step(struct run *run)
{
	const struct arch *arch = run->target->arch;
	struct instructions code = {};
	struct effect effect;
	struct site site;
	ARENA(scratch);

	/* The vDSO is not in the file. */
	if (!layout__code_at(&run->target->layout, (struct image_addr){ run->before.pc }, &site) ||
	    error__ignore(decode_instructions(&scratch, run->target, site, 1, &code)))
		return forget(run, 0, SHADOW_SIZE);
	/* The effect of a call is that of the whole callee. */
	if (code.items->kind == INSTRUCTION_CALL)
		return forget(run, run->after.registers[arch->stack_pointer], 8);
	effect = instruction__effect(code.items, arch);
	check_effect(run, &effect);
}

int main(int argc, char **argv)
{
	ARENA(arena);
	struct run *run = arena__new(&arena, struct run);
	struct context context;
	struct targets targets = { &context, .offline = true };

	context__init(&context, &arena);
	if (argc != 2 || error__ignore(targets__program(&targets, argv[1], &run->target)) ||
	    !read_state(&run->before)) {
		fputs("usage: compare-effects PROGRAM <STEPS\n", stderr);
		return 2;
	}
	for (; read_state(&run->after); run->before = run->after)
		check_step(run);
	printf("%zu %zu %zu\n", run->steps, run->copies, run->loads);
	return run->faults > 0;
}
