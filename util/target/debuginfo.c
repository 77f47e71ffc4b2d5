// SPDX-License-Identifier: GPL-2.0
/* A target's debug info: finding it, opening it, and explaining its absence. */
#include "util/target/target.h"

#include <ctype.h>
#include <errno.h>
#include <string.h>

#include "util/base/missing-file.h"
#include "util/debuginfo/package.h"
#include "util/debuginfo/server.h"
#include "util/elf/unpack.h"
#include "util/kernel/kernel.h"

struct debug_search targets__new_search(const struct targets *targets)
{
	return (struct debug_search){ targets->context, targets->debug_file,
				      targets->stays_local || targets->debug_file };
}

static bool has_dwarf(const struct target *target)
{
	return target->debug_file && elf_file__has_dwarf(target->debug_file);
}

static void refuse(struct target *target, struct error *error)
{
	struct arena *arena = target->context->arena;

	context__warn(target->context, "%-s", error__text(error));
	vec__push(arena, &target->search.refusals, arena__strdup(arena, error__text(error)));
	error__free(error);
}

void target__find_debug_file(struct target *target)
{
	struct elf_file *file = target->file;
	struct error *error;

	if (target->search.given || !elf_file__has_dwarf(file))
		target->debug_file = debug_search__for_image(&target->search, file);
	if (!has_dwarf(target) && elf_file__has_dwarf(file))
		target->debug_file = file;
	if (has_dwarf(target))
		return;
	debug_search__warn(&target->search);
	if (target->debug_file)
		return;
	error = elf_file__mini_debuginfo(file, target->context->arena, &target->debug_file);
	if (error)
		refuse(target, error);
}

struct error *target__debuginfo(struct target *target, struct debuginfo **result)
{
	struct elf_file *file = target->debug_file, *supplement;
	struct error *error;

	*result = target->debuginfo;
	if (*result || !has_dwarf(target))
		return NULL;
	/* There is one try: a second would relocate what the first has relocated in part. */
	target->debug_file = NULL;
	error = debug_search__supplement(&target->search, target->file, file, &supplement);
	if (error) {
		refuse(target, error);
		return NULL;
	}
	TRY(debuginfo__open(target->context, &target->layout, target->file, file, supplement,
			    &target->debuginfo));
	target->debug_file = file;
	*result = target->debuginfo;
	return NULL;
}

static const char *advice_for(struct target *target)
{
	struct context *context = target->context;
	const char *modules =
		arena__printf(context->arena, "/lib/modules/%s/kernel/", kernel__release(context));

	if (target->kind == TARGET_PROGRAM)
		return program_debug_advice(context, target->file);
	if (!target->file || strstr(target->file->path, modules) ||
	    (target->kind == TARGET_KERNEL && target->is_running))
		return kernel_debug_advice(context, kernel__release(context));
	return "Use the file from its debug package, or build it with CONFIG_DEBUG_INFO.";
}

static struct error *report_search(struct target *target, struct error *error)
{
	return error__hint(
		debug_search__report(&target->search, error), "%s %s", advice_for(target),
		debug_server__is_set() ? "--debug-file names a debug file that is elsewhere." :
					 "--debug-file or DEBUGINFOD_URLS can also bring it.");
}

struct error *target__report_debug_search(struct target *target, struct error *error)
{
	struct error *in_perfs_words;

	if (has_dwarf(target))
		return error;
	report_search(target, error);
	if (target->kind != TARGET_PROGRAM)
		return error;
	in_perfs_words = error__new(
		error->code,
		"The %s file has no debug information.\nRebuild with -g, or install an appropriate debuginfo package.",
		target->name);
	error__hint(in_perfs_words, "%-s", error__text(error));
	error__free(error);
	return in_perfs_words;
}

struct error *target__explain_no_debuginfo(struct target *target, struct error *error)
{
	if (!has_dwarf(target))
		error__hint(error, "That needs debug info, and there is none for %s.",
			    target->name);
	return target__report_debug_search(target, error);
}

struct error *target__explain_unknown_function(struct target *target, struct error *error)
{
	if (has_dwarf(target) || error->hint)
		return error;
	return report_search(
		target,
		error__hint(error, "Without debug info, only functions with a symbol are known."));
}

/* Packages put the release into the path: vmlinux-RELEASE or /lib/modules/RELEASE/. */
static const char *release_in_path(const char *path)
{
	static const char *const marks[] = { "/lib/modules/", "/vmlinux-" };

	for (size_t i = 0; i < ARRAY_SIZE(marks); i++) {
		const char *mark = strstr(path, marks[i]);

		if (mark && isdigit((u8)mark[strlen(marks[i])]))
			return mark + strlen(marks[i]);
	}
	return NULL;
}

struct error *target__explain_no_source(struct target *target, struct error *error)
{
	const char *path = target->file ? target->file->path : "", *release = release_in_path(path);

	if (target->kind == TARGET_KERNEL && target->is_running)
		release = kernel__release(target->context);
	if (target->kind == TARGET_KERNEL ||
	    (target->kind == TARGET_MODULE && release && strstr(release, "/kernel/")))
		error__hint(error, "%s", kernel_source_advice(target->context, release));
	return error;
}

const char *target__fetch_source(struct target *target, const char *path)
{
	struct error *error;
	const char *copy;

	if (!debug_server__is_set() || !target->file || !target->file->build_id || *path != '/')
		return NULL;
	error = debug_server__fetch_source(target->context, target->file->build_id, path, &copy);
	if (error && error->code != ENOENT)
		context__warn(target->context, "%-s", error__text(error));
	return error__ignore(error) ? NULL : copy;
}

static struct error *check_given_debug_file(struct target *target)
{
	struct context *context = target->context;
	bool is_module = target->kind == TARGET_MODULE;
	struct elf_file *file;
	struct error *error;

	TRY(advise_on_path(elf_file__open(context->arena, target->search.given, &file),
			   target->search.given));
	if (target->file)
		error = check_debug_file(file, target->file);
	else
		error = check_build_id(file,
				       kernel__build_id(context, is_module ? target->name : NULL),
				       is_module ? "the loaded module" : "the running kernel");
	if (error)
		return error__hint(
			error,
			"Give the debug file of this very build, or leave out --debug-file to search for it.");
	if (!elf_file__has_dwarf(file))
		context__warn(context, "%s has no DWARF.", file->path);
	if (!file->build_id)
		context__warn(context, "There is no build ID to show that %s belongs to %s.",
			      file->path, target->name);
	return NULL;
}

struct error *target__check_choice(struct target *target)
{
	if (target->file && !target->owner->offline)
		TRY(kernel__check_can_run(target->context, target->file,
					  target->kind == TARGET_PROGRAM));
	return target->search.given ? check_given_debug_file(target) : NULL;
}
