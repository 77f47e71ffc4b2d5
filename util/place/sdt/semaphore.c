// SPDX-License-Identifier: GPL-2.0
/*
 * The kernel knows a semaphore by its file offset, and sets it in the first writable mapping of
 * that page. lld and mold let two writable segments share a page of the file, so it gets the wrong
 * copy. Once the loader has made the first segment read-only, the right one is found.
 */
#include "util/place/sdt/semaphore.h"

#include <errno.h>
#include <unistd.h>

#include "util/kernel/kernel.h"

static bool has_earlier_copy(struct context *context, const struct elf_file *file, u64 offset)
{
	GElf_Phdr segment;

	for (int i = 0; gelf_getphdr(file->elf, i, &segment); i++) {
		/* Another machine's pages may be as large as the linker has allowed for. */
		u64 page = file->arch == kernel__arch(context) ? (u64)sysconf(_SC_PAGESIZE) :
			   segment.p_align		       ?:
								 1;

		if (segment.p_type != PT_LOAD || !(segment.p_flags & PF_W) || !segment.p_filesz)
			continue;
		if (offset - segment.p_offset < segment.p_filesz)
			return false;
		if (offset / page >= segment.p_offset / page &&
		    offset / page <= (segment.p_offset + segment.p_filesz - 1) / page)
			return true;
	}
	return false;
}

struct error *check_semaphore(struct context *context, const struct elf_file *file,
			      const struct definition *definition)
{
	struct error *error;

	if (!definition->counter_offset ||
	    !has_earlier_copy(context, file, definition->counter_offset))
		return NULL;
	error = error__new(
		ENOEXEC,
		"%s:%s would not fire in a process that starts later: the kernel would set the wrong copy of its semaphore.",
		definition->group, definition->event);
	error__hint(
		error,
		"Two writable segments of %s share that page of the file, as lld and mold lay them out.",
		file->path);
	return error__hint(
		error,
		"Name a running process with -p, or link with -Wl,-z,separate-loadable-segments.");
}
