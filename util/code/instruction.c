// SPDX-License-Identifier: GPL-2.0
#include "util/code/instruction.h"

#include <errno.h>

/* The largest functions in the kernel and in browsers have some hundred kilobytes. */
#define MAX_CODE_SIZE (4 << 20)

struct machine_code code_at(const struct target *target, struct site site)
{
	size_t size;
	const u8 *bytes = site__bytes(site, &target->layout, target->file, &size);

	return (struct machine_code){ bytes, bytes ? size : 0, site__address(site).value };
}

static bool awaits_relocation(const struct target *target, const struct decoded *branch)
{
	const struct decoder *decoder = target->arch->decoder;

	if (!target->layout.is_relocatable)
		return false;
	return decoder->awaits_relocation ? decoder->awaits_relocation(branch) : !branch->distance;
}

static struct instruction decode_one(const struct target *target, void *library, struct site site,
				     struct machine_code code)
{
	struct decoded found = {};

	target->arch->decoder->decode(library, code, &found);
	return (struct instruction){
		.site = site,
		.bytes = code.bytes,
		.length = found.length,
		.kind = found.kind,
		.is_conditional = found.is_conditional,
		.is_indirect = found.is_indirect,
		.moves_vector = found.moves_vector,
		.has_destination = found.has_destination && !awaits_relocation(target, &found),
		.destination = { found.has_destination ? code.address + found.distance : 0 },
	};
}

struct error *decode_code(struct arena *arena, struct target *target, struct site start,
			  struct machine_code code, u64 size, struct instructions *instructions)
{
	const struct symbol *symbol = symbols__at(target->symbols, start);
	const struct decoder *decoder = target->arch->decoder;
	void *library = NULL;
	struct site site;

	if (!code.bytes)
		return error__new(ENODATA, "There is no file with the code of %s.", target->name);
	size = size < code.length ? size : code.length;
	if (size > MAX_CODE_SIZE)
		return error__new(E2BIG, "A function of %s has more than %d MiB of code.",
				  target->name, MAX_CODE_SIZE >> 20);
	if (decoder->open)
		TRY(decoder->open(arena, symbol && symbol->is_thumb, &library));
	for (u64 offset = 0; offset < size && site__advance(start, offset, &site);) {
		struct machine_code rest = { code.bytes + offset, code.length - offset,
					     code.address + offset };
		struct instruction next = decode_one(target, library, site, rest);

		if (!next.length)
			next = (struct instruction){ site, rest.bytes, size - offset,
						     INSTRUCTION_UNKNOWN };
		vec__push(arena, instructions, next);
		offset += next.length;
	}
	return NULL;
}

struct error *decode_instructions(struct arena *arena, struct target *target, struct site start,
				  u64 size, struct instructions *instructions)
{
	return decode_code(arena, target, start, code_at(target, start), size, instructions);
}

const struct symbol *destination_symbol(struct target *target, const struct instruction *branch)
{
	struct site site;

	if (!branch->has_destination ||
	    !layout__code_at(&target->layout, branch->destination, &site))
		return NULL;
	return symbols__at(target->symbols, site);
}

bool may_jump_to(struct target *target, struct site start, u64 size, struct site destination)
{
	const struct decoder *decoder = target->arch->decoder;
	struct machine_code code = code_at(target, start);

	if (!code.bytes || !decoder->may_jump_to)
		return code.bytes;
	code.length = size < code.length ? size : code.length;
	return decoder->may_jump_to(code, site__address(destination).value);
}
