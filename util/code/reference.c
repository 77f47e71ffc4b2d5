// SPDX-License-Identifier: GPL-2.0
#include "util/code/reference.h"

#include "util/base/string.h"
#include "util/code/decoder.h"
#include "util/base/bytes.h"
#include "util/elf/slot.h"

#define MAX_STUB_SIZE 16
#define PPC_ENTRY_REGISTER 12

/* Fixed-size instructions make an address in two steps, so the registers are followed. */
struct tracker {
	struct arena *arena;
	struct references *references;
	u64 registers[FIRST_FLOAT_REGISTER];
};

static void add(struct tracker *tracker, u64 address, bool is_read)
{
	vec__push(tracker->arena, tracker->references, (struct reference){ { address }, is_read });
}

/* lea and mov relative to the next instruction, calls and jumps through such a place, mov $N. */
static void track_x86_64(struct tracker *tracker, const struct instruction *instruction)
{
	const u8 *end = instruction->bytes + instruction->length;
	u64 next = site__address(instruction->site).value + instruction->length, number;

	if (instruction->length < 5)
		return;
	number = load_number(end - 4, 4, false);
	if (instruction->length >= 6 && (end[-5] & 0xc7) == 0x05 &&
	    (end[-6] == 0x8d || end[-6] == 0x8b || end[-6] == 0xff ||
	     (instruction->length >= 7 && end[-7] == 0x0f && (end[-6] & 0xf0) == 0x40)))
		add(tracker, next + sign_extend(number, 32), end[-6] != 0x8d);
	else if ((instruction->length <= 6 && (end[-5] & 0xf8) == 0xb8) ||
		 (instruction->length >= 7 && end[-6] == 0xc7))
		add(tracker, number, false);
}

static void track_arm64(struct tracker *tracker, const struct instruction *instruction)
{
	u64 pc = site__address(instruction->site).value,
	    word = load_number(instruction->bytes, 4, false);
	u64 *result = &tracker->registers[word & 31], base = tracker->registers[word >> 5 & 31];
	u64 distance = sign_extend((word >> 3 & 0x1ffffc) | (word >> 29 & 3), 21);
	u64 offset = word >> 10 & 0xfff;

	if ((word & 0x9f000000) == 0x90000000) /* adrp */
		*result = (pc & ~0xfffULL) + (distance << 12);
	else if ((word & 0x9f000000) == 0x10000000) /* adr */
		add(tracker, pc + distance, false);
	else if ((word & 0xffc00000) == 0x91000000) /* add */
		add(tracker, base + offset, false);
	else if ((word & 0xffc00000) == 0xf9400000) /* ldr */
		add(tracker, base + offset * 8, true);
}

static void track_ppc64le(struct tracker *tracker, const struct instruction *instruction)
{
	u64 word = load_number(instruction->bytes, 4, false),
	    offset = sign_extend(word & 0xffff, 16);
	u64 result = word >> 21 & 31, source = word >> 16 & 31;
	u64 base = source ? tracker->registers[source] : 0;

	if (word >> 26 == 15) /* addis */
		tracker->registers[result] = base + (offset << 16);
	else if (word >> 26 == 14 && result == 2) /* addi, which completes the TOC pointer */
		tracker->registers[result] = base + offset;
	else if (word >> 26 == 14)
		add(tracker, base + offset, false);
	else if (word >> 26 == 58 && !(word & 3)) /* ld */
		add(tracker, base + offset, true);
}

bool find_references(struct arena *arena, const struct target *target,
		     const struct instructions *code, struct references *references)
{
	struct tracker tracker = { arena, references };

	if (target->arch == &arch_ppc64le && code->count)
		tracker.registers[PPC_ENTRY_REGISTER] = site__address(code->items->site).value;
	vec_for_each(instruction, code) {
		if (instruction->kind == INSTRUCTION_UNKNOWN)
			break;
		if (target->arch == &arch_x86_64)
			track_x86_64(&tracker, instruction);
		else if (target->arch == &arch_arm64)
			track_arm64(&tracker, instruction);
		else if (target->arch == &arch_ppc64le)
			track_ppc64le(&tracker, instruction);
		else
			return false;
	}
	return true;
}

static const char *name_in_first_slot(struct target *target, const struct instructions *code)
{
	struct references references = {};
	struct pointer_slot slot;
	ARENA(scratch);

	find_references(&scratch, target, code, &references);
	vec_for_each(reference, &references) {
		if (reference->is_read)
			return read_pointer_slot(target->file, &target->layout, reference->address,
						 &slot) ?
				       slot.symbol :
				       NULL;
	}
	return NULL;
}

const char *callee_name(struct target *target, const struct instruction *call)
{
	struct instruction copy = *call;
	struct instructions stub = {};
	const struct symbol *symbol;
	struct site site;
	ARENA(scratch);

	if (call->kind != INSTRUCTION_CALL && call->kind != INSTRUCTION_JUMP)
		return NULL;
	if (!call->has_destination)
		return name_in_first_slot(target, &(struct instructions){ &copy, 1 });
	if (!layout__code_at(&target->layout, call->destination, &site))
		return NULL;
	if (starts_with(site.section->name, ".plt"))
		return error__ignore(
			       decode_instructions(&scratch, target, site, MAX_STUB_SIZE, &stub)) ?
			       NULL :
			       name_in_first_slot(target, &stub);
	symbol = symbols__at(target->symbols, site);
	if (symbol && strstr(symbol->name, ".plt_call."))
		return strstr(symbol->name, ".plt_call.") + strlen(".plt_call.");
	return symbol && site__compare(site, symbols__entry(target->symbols, symbol)) <= 0 ?
		       symbol->name :
		       NULL;
}
