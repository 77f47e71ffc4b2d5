/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_SYMBOL_KALLSYMS_H
#define PERF_SYMBOL_KALLSYMS_H

#include "util/base/context.h"
#include "util/symbol/symbol.h"

struct kallsym {
	u64 address; /* at run time; 0 under kptr_restrict */
	const char *name;
	const char *module; /* NULL in vmlinux */
	char type;
};

/* The running kernel's symbols. Reading them takes the kernel tens of milliseconds. */
DEFINE_VEC(kallsyms, struct kallsym);

/* Does nothing if they have been read. */
struct error *kallsyms__read(struct context *context, struct kallsyms *kallsyms);

bool kallsym__is_code(const struct kallsym *kallsym);

/*
 * Stands in for the file of vmlinux (@module is NULL) or of a module. Where the kernel hides
 * addresses, the symbols get made-up ones, far apart, and *@has_addresses is false. Those of
 * vmlinux stay the same until the next boot, so they come from an index and @kallsyms may stay
 * unread.
 */
struct error *kallsyms__to_symbols(struct kallsyms *kallsyms, struct context *context,
				   const char *module, const struct arch *arch,
				   struct layout *layout, struct symbols *symbols,
				   bool *has_addresses);

#endif
