// SPDX-License-Identifier: GPL-2.0
#include "util/index/unpacked.h"

#include "util/elf/rebuild.h"
#include "util/elf/unpack.h"
#include "util/index/index.h"

/* Less is unpacked in a millisecond. More would push most other files out of the folder. */
#define MIN_SIZE_TO_SAVE (256U << 10)
#define MAX_SIZE_TO_SAVE (128U << 20)

struct error *unpack_sections_once(struct context *context, struct elf_file *file,
				   struct elf_file **result)
{
	const struct index_source source = { "unpacked", { file } };
	struct index *saved;
	void *bytes;
	size_t size;

	*result = file;
	if (!elf_file__has_packed_sections(file))
		return NULL;
	saved = index__open_saved(context->arena, context, &source);
	bytes = saved ? index__content(saved, &size) : NULL;
	if (bytes && !error__ignore(elf_file__open_copy(file, context->arena, bytes, size, result)))
		return NULL;
	TRY(elf_file__unpack_sections(file, context->arena, result));
	size = (*result)->size;
	if (size >= MIN_SIZE_TO_SAVE && size <= MAX_SIZE_TO_SAVE)
		index__keep(context, &source, (*result)->bytes, size);
	return NULL;
}
