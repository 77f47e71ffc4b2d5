// SPDX-License-Identifier: GPL-2.0
#include "util/place/return/unwinders.h"

#include "util/base/string.h"
#include "util/place/go.h"
#include "util/place/libraries.h"
#include "util/target/program.h"

static bool matches_any(const char *name, const char *const *globs, size_t count)
{
	for (size_t i = 0; i < count; i++) {
		if (symbol_name__matches(name, (struct name_pattern){ globs[i], true }))
			return true;
	}
	return false;
}

bool is_unwinder(const char *name)
{
	static const char *const globs[] = {
		"_Unwind_*",	  "__cxa_*throw*", "__g??_personality*",
		"unw_*",	  "_U*_step",	   "backtrace",
		"*_fcontext",	  "swapcontext",   "setcontext",
		"makecontext",	  "sigaltstack",   "thrd_exit",
		"pthread_cancel", "pthread_exit",  "dlopen",
		"dlmopen",	  "dlsym",	   "dlvsym",
	};

	return matches_any(name, globs, ARRAY_SIZE(globs));
}

static bool is_signal_stack(const char *name)
{
	return streq(name, "sigaltstack");
}

static bool imports(const struct elf_file *file, bool (*is_wanted)(const char *name))
{
	struct elf_symtab symtab;
	GElf_Sym symbol;
	size_t section;

	if (!elf_symtab__open(&symtab, file, SHT_DYNSYM))
		return false;
	for (size_t i = 0; i < symtab.count; i++) {
		if (elf_symtab__get(&symtab, i, &symbol, &section) && !section &&
		    is_wanted(symtab.names + symbol.st_name))
			return true;
	}
	return false;
}

static bool is_longjmp(const char *name)
{
	return strstr(name, "longjmp");
}

static bool is_switch(const char *name)
{
	return ends_with(name, "context");
}

bool jumps_within_one_stack(const struct target *target)
{
	return imports(target->file, is_longjmp) && !imports(target->file, is_switch);
}

bool uses_signal_stack(const struct target *target)
{
	GElf_Shdr header;

	return imports(target->file, is_signal_stack) ||
	       (!elf_file__section(target->file, ".interp", &header) &&
		symbols__named(target->symbols, "sigaltstack"));
}

static bool has_unwinder(struct target *target)
{
	GElf_Shdr header;

	return elf_file__section(target->file, ".gcc_except_table", &header) ||
	       is_go_program(target) || imports(target->file, is_unwinder) ||
	       symbols__named(target->symbols, "_Unwind_RaiseException");
}

bool links_no_unwinder(struct target *target)
{
	struct strings needed = {}, own_name = {};
	GElf_Shdr header;
	ARENA(scratch);

	read_dynamic_names(&scratch, target->file, DT_SONAME, &own_name);
	if (own_name.count || !elf_file__section(target->file, ".interp", &header) ||
	    has_unwinder(target))
		return false;
	read_dynamic_names(&scratch, target->file, DT_NEEDED, &needed);
	for (size_t i = 0; i < needed.count; i++) {
		struct target *library;

		/* These hold unwinders, but use them only when another file asks. */
		if (names_c_library(needed.items[i]))
			continue;
		if (i == MAX_LIBRARIES ||
		    error__ignore(
			    targets__named_program(target->owner, needed.items[i], &library)) ||
		    library->arch != target->arch || has_unwinder(library))
			return false;
		read_dynamic_names(&scratch, library->file, DT_NEEDED, &needed);
	}
	return true;
}
