// SPDX-License-Identifier: GPL-2.0
#include "util/target/program.h"

#include <errno.h>

#include "util/target/process.h"

static struct error *check_program(const struct elf_file *file)
{
	if (file->was_compressed ||
	    (file->header.e_type != ET_EXEC && file->header.e_type != ET_DYN))
		return error__new(
			ENOEXEC,
			"%s is not a program or a shared library. For a kernel module, use -m.",
			file->path);
	if (elf_file__is_debug_only(file))
		return error__hint(
			error__new(ENOEXEC, "%s is a debug file, which has no code.", file->path),
			"Give -x the program that runs, and this file to --debug-file.");
	return NULL;
}

/* Opens each file once. */
static struct error *targets__located_program(struct targets *targets,
					      const struct program_path *path,
					      struct target **result)
{
	struct arena *arena = targets->context->arena;
	struct elf_file *file;

	*result = strmap__get(&targets->programs, path->path);
	if (*result)
		return NULL;
	TRY(elf_file__open(arena, path->path, &file));
	TRY(check_program(file));
	file->root = path->root;
	file->inner_path = path->inner_path;
	*result = target__from_file(targets, TARGET_PROGRAM, file->path, file);
	strmap__set(arena, &targets->programs, file->path, *result);
	return NULL;
}

struct error *targets__program(struct targets *targets, const char *path, struct target **result)
{
	struct program_path located;

	TRY(locate_path(targets->context, path, &located));
	return targets__located_program(targets, &located, result);
}

struct error *targets__named_program(struct targets *targets, const char *name,
				     struct target **result)
{
	struct context *context = targets->context;
	const char *key = arena__printf(context->arena, "-x %s", name ?: "");
	struct program_path located;

	*result = strmap__get(&targets->programs, key);
	if (*result)
		return NULL;
	TRY(targets->pid ? locate_mapped_file(context, targets->pid, name, &located) :
			   locate_program(context, targets->namespace_pid, name, &located));
	TRY(targets__located_program(targets, &located, result));
	strmap__set(context->arena, &targets->programs, key, *result);
	return NULL;
}

struct error *open_loaded_files(struct targets *targets, struct target_list *loaded)
{
	struct program_paths files = {};

	TRY(list_mapped_files(targets->context, targets->pid, &files));
	vec_for_each(file, &files) {
		struct target *target;

		/* Code that a process generates lies in files of other kinds. */
		if (!error__ignore(targets__located_program(targets, file, &target)))
			vec__push(targets->context->arena, loaded, target);
	}
	return NULL;
}
