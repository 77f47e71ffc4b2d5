// SPDX-License-Identifier: GPL-2.0
#include "util/code/instruction.h"

#include <errno.h>

#include "util/code/decoder.h"
#include "util/base/bytes.h"

/* The largest functions in the kernel and in browsers have some hundred kilobytes. */
#define MAX_CODE_SIZE (4 << 20)

typedef void decoder_t(struct instruction *instruction, size_t left);

u32 instruction_word(const struct target *target, struct site site)
{
	size_t size;
	const u8 *bytes = site__bytes(site, &target->layout, target->file, &size);

	return bytes && size >= 4 ? load_number(bytes, 4, false) : 0;
}

/* NULL where Capstone does the work. */
static decoder_t *decoder_of(const struct arch *arch)
{
	if (arch == &arch_arm64)
		return decode_arm64;
	if (arch == &arch_ppc64le)
		return decode_ppc64le;
	if (arch == &arch_riscv64)
		return decode_riscv64;
	return arch == &arch_s390x ? decode_s390x : NULL;
}

/* Until a module is loaded, a branch that has a relocation leads to itself or just past itself. */
static bool awaits_relocation(const struct target *target, const struct instruction *instruction)
{
	u64 distance = instruction->destination.value - site__address(instruction->site).value;

	if (!target->layout.is_relocatable)
		return false;
	if (arch__is_x86(target->arch))
		return instruction->length >= 5 && distance <= instruction->length;
	return !distance;
}

struct error *decode_instructions(struct arena *arena, struct target *target, struct site start,
				  u64 size, struct instructions *instructions)
{
	const struct symbol *symbol = symbols__at(target->symbols, start);
	decoder_t *decode = decoder_of(target->arch);
	struct capstone *capstone = NULL;
	const u8 *bytes;
	size_t left;

	bytes = site__bytes(start, &target->layout, target->file, &left);
	if (!bytes)
		return error__new(ENODATA, "There is no file with the code of %s.", target->name);
	size = size < left ? size : left;
	if (size > MAX_CODE_SIZE)
		return error__new(E2BIG, "A function of %s has more than %d MiB of code.",
				  target->name, MAX_CODE_SIZE >> 20);
	if (!decode)
		TRY(capstone__open(arena, target->arch, symbol && symbol->is_thumb, &capstone));
	for (u64 offset = 0; offset < size;) {
		struct instruction next = { .bytes = bytes + offset };

		if (!site__advance(start, offset, &next.site))
			break;
		if (decode)
			decode(&next, left - offset);
		else
			capstone__decode(capstone, &next, left - offset);
		if (!next.length)
			next = (struct instruction){ next.site, next.bytes, size - offset,
						     INSTRUCTION_UNKNOWN };
		if (next.has_destination && awaits_relocation(target, &next))
			next.has_destination = false;
		vec__push(arena, instructions, next);
		offset += next.length;
	}
	return NULL;
}

void expect_decoding(struct arena *arena, const struct target *target)
{
	if (target->file && !decoder_of(target->arch))
		capstone__preload(arena);
}

static bool is_short_x86_jump(u8 opcode)
{
	return (opcode & 0xf0) == 0x70 || (opcode & 0xfc) == 0xe0 || opcode == 0xeb;
}

/* Loading Capstone takes longer than a whole query, so every byte is tried as a jump first. */
bool may_jump_to(struct target *target, struct site start, u64 size, struct site destination)
{
	s64 wanted = (s64)(site__address(destination).value - site__address(start).value);
	size_t left;
	const u8 *bytes = site__bytes(start, &target->layout, target->file, &left);

	if (!bytes || !arch__is_x86(target->arch))
		return bytes;
	size = size < left ? size : left;
	for (u64 i = 0; i + 2 <= size; i++) {
		bool is_near = bytes[i] == 0xe9 ||
			       (i && bytes[i - 1] == 0x0f && (bytes[i] & 0xf0) == 0x80);

		if (is_short_x86_jump(bytes[i]) &&
		    (s64)i + 2 + sign_extend(bytes[i + 1], 8) == wanted)
			return true;
		if (is_near && i + 5 <= size &&
		    (s64)i + 5 + sign_extend(load_number(bytes + i + 1, 4, false), 32) == wanted)
			return true;
	}
	return false;
}
