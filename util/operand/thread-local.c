// SPDX-License-Identifier: GPL-2.0
#include "util/operand/thread-local.h"

#include <errno.h>

#include "util/base/string.h"
#include "util/elf/loader.h"

const char *thread_local_of_libc(const char *name)
{
	return streq(name, "errno") ? name : streq(name, "h_errno") ? "__h_errno" : NULL;
}

struct error *check_not_thread_local(const struct target *target, const char *name)
{
	GElf_Sym symbol;

	if (target->kind != TARGET_PROGRAM ||
	    !(thread_local_of_libc(name) || find_thread_local_symbol(target->file, name, &symbol)))
		return NULL;
	return error__new(
		ENODATA,
		"Failed to read '%s': it is thread-local, and probes cannot find a thread's storage.",
		name);
}
