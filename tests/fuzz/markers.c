// SPDX-License-Identifier: GPL-2.0
/* SDT notes, and the assembler operands in them. */
#include "tests/fuzz/fuzz.h"
#include "util/place/sdt/note.h"
#include "util/place/sdt/operand.h"

static void parse_operands(struct arena *arena, const char *text)
{
	static const struct {
		unsigned int machine;
		bool is_64_bit, is_big_endian;
	} machines[] = {
		{ EM_X86_64, true }, { EM_386 },	 { EM_AARCH64, true },	  { EM_ARM },
		{ EM_PPC64, true },  { EM_RISCV, true }, { EM_S390, true, true },
	};

	for (size_t i = 0; i < ARRAY_SIZE(machines); i++) {
		struct sdt_operands operands = {};

		sdt_operands__parse(arena,
				    arch__from_elf(machines[i].machine, machines[i].is_64_bit,
						   machines[i].is_big_endian),
				    text, &operands);
		vec_for_each(operand, &operands) {
			touch_string(operand->text);
			touch_string(operand->symbol);
			REQUIRE(operand->kind != OPERAND_UNREADABLE || operand->obstacle);
		}
	}
}

void fuzz_sdt(struct context *context, char *bytes, size_t size)
{
	struct arena *arena = context->arena;

	parse_operands(arena, bytes);
	for (unsigned int pointer_size = 4; pointer_size <= 8; pointer_size += 4) {
		/* Without the NUL after the input, which would end a string that runs over. */
		struct note_reader reader = { memcpy(arena__alloc(arena, size, 1), bytes, size),
					      size, 4 };
		struct sdt_notes notes = {};

		sdt_notes__parse(arena, &reader, pointer_size, &notes);
		vec_for_each(note, &notes) {
			touch_string(note->provider);
			touch_string(note->name);
			parse_operands(arena, note->arguments);
		}
	}
}
