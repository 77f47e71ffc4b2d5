// SPDX-License-Identifier: GPL-2.0
#include "util/target.h"

#include <errno.h>

#include "util/base/memory.h"

struct error *targets__program(struct targets *targets, const char *path, struct target **result)
{
	struct arena *arena = targets->context->arena;
	char *absolute __free = NULL;
	struct elf_file *file;

	*result = strmap__get(&targets->programs, path);
	if (*result)
		return NULL;
	absolute = realpath(path, NULL);
	if (!absolute)
		return error__errno(errno, "Failed to get the absolute path of %s", path);
	TRY(elf_file__open(arena, absolute, &file));
	if (file->was_compressed ||
	    (file->header.e_type != ET_EXEC && file->header.e_type != ET_DYN))
		return error__new(
			ENOEXEC,
			"%s is not a program or a shared library. For a kernel module, use -m.",
			path);
	*result = target__from_file(targets, TARGET_PROGRAM, file->path, file);
	strmap__set(arena, &targets->programs, arena__strdup(arena, path), *result);
	return NULL;
}
