// SPDX-License-Identifier: GPL-2.0
/* Checks that a plan fits this machine. That needs neither symbols nor debug info. */
#include "util/plan/operands.h"
#include "util/plan/saved.h"

#include <errno.h>

#include "util/base/file.h"
#include "util/base/string.h"
#include "util/kernel/kernel.h"
#include "util/place/sdt/semaphore.h"
#include "util/target/locate.h"
#include "util/target/module-path.h"
#include "util/tracefs/link.h"

static struct error *check_build(const struct saved_target *target, const char *what,
				 const struct arch *arch, const char *build_id)
{
	if (arch != target->arch)
		return error__hint(error__new(ENOEXEC, "The plan is for %s, but %s is for %s.",
					      target->arch->name, what,
					      arch ? arch->name : "another architecture"),
				   "Export one from the files that this machine runs.");
	if (streq_or_null(build_id, target->build_id))
		return NULL;
	return error__hint(
		error__new(
			ESTALE,
			"The plan is for another build of %s: the build ID is %s here and %s in the plan.",
			what, build_id ?: "missing", target->build_id),
		"Export one from the files that this machine runs.");
}

static struct error *verify_module(const struct saved_target *target, struct context *context)
{
	struct kallsyms kallsyms = {};
	struct elf_file *file;
	const char *path;

	vec_for_each(probe, &target->probes)
		TRY(check_module_operands(context, &kallsyms, &probe->definition));
	if (kernel__has_module(context, target->name))
		return check_build(target,
				   arena__printf(context->arena, "the module %s", target->name),
				   kernel__arch(context), kernel__build_id(context, target->name));
	TRY(find_module_path(context, target->name, &path));
	TRY(elf_file__open(context->arena, path, &file));
	TRY(check_build(target, path, file->arch, file->build_id));
	context__warn(context, "%s is not loaded. Its probes take effect when it is.",
		      target->name);
	return NULL;
}

/* Tools that rewrite a program keep its build ID, and may still move its code in the file. */
static struct error *verify_program(struct saved_target *target, struct context *context)
{
	struct layout layout = {};
	struct elf_file *file;
	struct error *error = elf_file__open(context->arena, target->name, &file);

	if (error)
		return error__hint(error, "If the program is elsewhere here, say where with -x.");
	TRY(check_build(target, target->name, file->arch, file->build_id));
	layout__from_elf(&layout, context->arena, file);
	vec_for_each(probe, &target->probes) {
		struct file_offset offset = { probe->definition.offset };
		struct site site;

		if (file->was_compressed || !layout__code_at_file_offset(&layout, offset, &site) ||
		    site__address(site).value != probe->address.value)
			return error__hint(
				error__new(
					ESTALE,
					"%s does not have the code of %s at file offset 0x%llx, although its build ID is right.",
					target->name, probe->definition.event, offset.value),
				"Export the plan from this very file.");
		TRY(check_semaphore(context, file, &probe->definition));
	}
	target->program = file;
	return NULL;
}

struct error *saved_plan__verify(struct saved_plan *saved, struct context *context)
{
	vec_for_each(target, &saved->targets) {
		if (target->kind == TARGET_PROGRAM)
			TRY(verify_program(target, context));
		else if (target->kind == TARGET_MODULE)
			TRY(verify_module(target, context));
		else
			TRY(check_build(target, "the running kernel", kernel__arch(context),
					kernel__build_id(context, NULL)));
	}
	return NULL;
}

struct error *saved_plan__move_program(struct saved_plan *saved, struct context *context,
				       const char *name, int pid)
{
	struct saved_target *target = saved->targets.items;
	struct program_path located;

	if (saved->targets.count != 1 || target->kind != TARGET_PROGRAM)
		return error__new(
			EINVAL,
			"-x and --target-ns are for a plan whose only target is a program.");
	target->name = name ?: target->name;
	/* A program may be gone by the time that its probes are undone. */
	if (!pid && *target->name == '/' && !file__exists(target->name))
		return NULL;
	TRY(locate_program(context, pid, target->name, &located));
	target->name = located.path;
	return NULL;
}

struct error *saved_plan__probes(const struct saved_plan *saved, struct context *context,
				 struct probe_plan *plan)
{
	vec_for_each(target, &saved->targets) {
		const char *path = NULL;

		if (target->kind == TARGET_PROGRAM)
			TRY(path_for_tracefs(context, target->name, &path));
		vec_for_each(saved_probe, &target->probes) {
			struct probe probe = { .definition = saved_probe->definition,
					       .program = target->program };

			probe.definition.path = path;
			probe.wanted_event = probe.definition.event;
			vec__push(context->arena, &plan->probes, probe);
		}
	}
	return NULL;
}
