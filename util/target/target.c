// SPDX-License-Identifier: GPL-2.0
#include "util/target/target.h"

#include <errno.h>

#include "util/base/log.h"
#include "util/kernel/kernel.h"
#include "util/symbol-elf.h"
#include "util/symbol/go.h"

static struct target *target__new(struct targets *targets, enum target_kind kind, const char *name,
				  const struct arch *arch)
{
	struct arena *arena = targets->context->arena;
	struct target *target = arena__new(arena, struct target);

	*target = (struct target){
		.context = targets->context,
		.owner = targets,
		.kind = kind,
		.name = name,
		.arch = arch,
		.symbols = symbols__new(arena),
		.has_addresses = true,
		.search = targets__new_search(targets),
	};
	return target;
}

struct target *target__from_file(struct targets *targets, enum target_kind kind, const char *name,
				 struct elf_file *file)
{
	struct target *target = target__new(targets, kind, name, file->arch);
	struct arena *arena = target->context->arena;

	target->file = file;
	target__find_debug_file(target);
	pr_debug("Using %s for %s, with debug info from %s\n", file->path, name,
		 target->debug_file ? target->debug_file->path : "nowhere");
	layout__from_elf(&target->layout, arena, file);
	symbols__add_elf(target->symbols, target->context, &target->layout, file, false);
	if (target->debug_file && target->debug_file != file)
		symbols__add_elf(target->symbols, target->context, &target->layout,
				 target->debug_file, true);
	else if (kind == TARGET_PROGRAM)
		symbols__add_go(target->symbols, &target->layout, file);
	symbols__finish(target->symbols);
	return target;
}

struct error *targets__kallsyms(struct targets *targets, const struct kallsyms **result)
{
	TRY(kallsyms__read(targets->context, &targets->kallsyms));
	*result = &targets->kallsyms;
	return NULL;
}

struct error *target__from_kallsyms(struct targets *targets, const char *module,
				    struct target **result)
{
	struct target *target = target__new(targets, module ? TARGET_MODULE : TARGET_KERNEL,
					    module ?: "kernel", kernel__arch(targets->context));

	if (!target->arch)
		return error__new(ENOTSUP, "This machine's architecture is not supported.");
	pr_debug("Using kallsyms for %s\n", target->name);
	TRY(kallsyms__to_symbols(&targets->kallsyms, target->context, module, target->arch,
				 &target->layout, target->symbols, &target->has_addresses));
	symbols__finish(target->symbols);
	target->is_running = true;
	*result = target;
	return NULL;
}

void target__function_names(struct target *target, struct strings *names)
{
	target__functions_matching(target, (struct name_pattern){ "*", true }, names);
}

void target__functions_matching(struct target *target, struct name_pattern pattern,
				struct strings *names)
{
	symbols__function_names(target->symbols, pattern, names);
}

const char *target_kind__name(enum target_kind kind)
{
	static const char *const names[] = {
		[TARGET_KERNEL] = "kernel",
		[TARGET_MODULE] = "module",
		[TARGET_PROGRAM] = "program",
	};

	return names[kind];
}
