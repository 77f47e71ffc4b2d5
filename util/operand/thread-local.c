// SPDX-License-Identifier: GPL-2.0
#include "util/operand/thread-local.h"

#include <errno.h>

#include "util/base/string.h"

static bool has_thread_local_symbol(const struct elf_file *file, unsigned int table,
				    const char *name)
{
	struct elf_symtab symtab;
	GElf_Sym symbol;
	size_t section;

	if (!elf_symtab__open(&symtab, file, table))
		return false;
	for (size_t i = 1; i < symtab.count; i++) {
		if (elf_symtab__get(&symtab, i, &symbol, &section) &&
		    GELF_ST_TYPE(symbol.st_info) == STT_TLS &&
		    streq(symtab.names + symbol.st_name, name))
			return true;
	}
	return false;
}

struct error *check_not_thread_local(const struct target *target, const char *name)
{
	/* These are macros that call libc, so they leave neither a symbol nor debug info. */
	bool is_from_libc = streq(name, "errno") || streq(name, "h_errno");

	if (target->kind != TARGET_PROGRAM ||
	    !(is_from_libc || has_thread_local_symbol(target->file, SHT_SYMTAB, name) ||
	      has_thread_local_symbol(target->file, SHT_DYNSYM, name)))
		return NULL;
	return error__new(
		ENODATA,
		"Failed to read '%s': it is thread-local, and probes cannot find a thread's storage.",
		name);
}
