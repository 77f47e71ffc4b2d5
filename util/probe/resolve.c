// SPDX-License-Identifier: GPL-2.0
#include "util/probe/resolve.h"

#include <errno.h>

#include "arch/convention.h"
#include "util/base/string.h"
#include "util/kernel/kernel.h"
#include "util/place/function/missing.h"
#include "util/place/line/places.h"
#include "util/place/tracepoint.h"
#include "util/probe/advice.h"
#include "util/target/program.h"

/* For a "sys_NAME" that is no function: appends the entry of the wrapper that stands for it. */
static struct error *find_syscall_places(struct target *kernel, const struct probe_point *point,
					 struct probe_places *places)
{
	const struct syscall_convention *convention = kernel->arch->syscalls;
	const struct finder_options options = { .no_inlines = true };
	struct probe_point wrapper = *point;
	size_t first = places->count;

	if (kernel->kind != TARGET_KERNEL || !convention || !*convention->wrapper_prefix ||
	    !point->function.text || !starts_with(point->function.text, "sys_"))
		return NULL;
	if (point->line || point->lazy_pattern) {
		wrapper.function.text =
			arena__printf(kernel->context->arena, "__do_%s", point->function.text);
		return find_places(kernel, &wrapper, &(struct finder_options){}, places);
	}
	wrapper.function.text = arena__printf(kernel->context->arena, "%s%s",
					      convention->wrapper_prefix, point->function.text);
	TRY(find_places(kernel, &wrapper, &options, places));
	for (size_t i = first; i < places->count; i++) {
		struct probe_place *place = &places->items[i];

		place->function =
			skip_prefix(place->function, convention->wrapper_prefix) ?: place->function;
	}
	return NULL;
}

static struct error *find_own_places(struct target *target, const struct probe_point *point,
				     const struct finder_options *options,
				     struct probe_places *places)
{
	struct probe_point served = *point;

	if (target->kind == TARGET_KERNEL && point->function.text)
		served.function.text = syscall_function(target->arch, point->function.text);
	TRY(find_places(target, &served, options, places));
	return places->count ? NULL : find_syscall_places(target, &served, places);
}

static bool searches_process(const struct targets *targets, const struct probe_options *options)
{
	return targets->pid && !options->program && !options->module && !targets->vmlinux;
}

struct error *select_target(struct targets *targets, const struct probe_options *options,
			    struct target **target)
{
	if (options->program || searches_process(targets, options))
		TRY(targets__named_program(targets, options->program, target));
	else if (options->module)
		TRY(targets__module(targets, options->module, target));
	else
		TRY(targets__kernel(targets, target));
	return target__check_choice(*target);
}

static bool exports(struct target *library, struct name_pattern function)
{
	struct symbol_list symbols = {};

	symbols__find(library->symbols, function, &symbols);
	vec_for_each(symbol, &symbols) {
		if ((*symbol)->is_global && (*symbol)->kind <= SYMBOL_IFUNC)
			return true;
	}
	return false;
}

/*
 * Appends the places of @point in the libraries that the process of -p has loaded. "malloc" means
 * the one that libc exports, and not the loader's private one too.
 */
static struct error *search_loaded_libraries(struct targets *targets,
					     const struct probe_point *point,
					     const struct finder_options *options,
					     struct probe_places *places)
{
	struct arena *arena = targets->context->arena;
	struct target_list all = {}, exporters = {};

	TRY(open_loaded_files(targets, &all));
	vec_for_each(library, &all) {
		if (point->function.text && exports(*library, point->function))
			vec__push(arena, &exporters, *library);
	}
	vec_for_each(library, exporters.count ? &exporters : &all) {
		struct error *error = find_places(*library, point, options, places);

		/* A line is an error in each library that has no debug info, or not that file. */
		if (error && (exporters.count || error->code == ENOTUNIQ))
			return error;
		error__ignore(error);
	}
	return NULL;
}

static struct error *search_modules(struct targets *targets, const struct probe_options *options,
				    const struct probe_point *point, const struct strings *modules,
				    struct probe_places *places)
{
	vec_for_each(name, modules) {
		struct target *module;

		TRY(targets__module(targets, *name, &module));
		TRY(find_places(module, point, &options->finder, places));
	}
	return NULL;
}

/* kallsyms is quick to ask. Only an inlined function or a file needs the DWARF of every module. */
static struct error *search_loaded_modules(struct targets *targets,
					   const struct probe_options *options,
					   const struct probe_point *point,
					   struct probe_places *places)
{
	struct strings modules = {};

	if (point->function.text &&
	    error__ignore(targets__modules_defining(targets, point->function, &modules)))
		return NULL;
	/* A misspelt name must not download the debug info of every module. */
	targets->stays_local |= !modules.count;
	if (!modules.count)
		kernel__list_modules(targets->context, &modules);
	return search_modules(targets, options, point, &modules, places);
}

/* Goes on from *@target to wherever else the point may be, and leaves the last one tried there. */
static struct error *search_targets(struct target **target, const struct probe_options *options,
				    const struct probe_point *point, struct probe_places *places)
{
	struct targets *targets = (*target)->owner;

	TRY(find_own_places(*target, point, &options->finder, places));
	if (!places->count && searches_process(targets, options))
		TRY(search_loaded_libraries(targets, point, &options->finder, places));
	if (!places->count && searches_process(targets, options) && options->may_be_in_kernel) {
		TRY(targets__kernel(targets, target));
		TRY(find_own_places(*target, point, &options->finder, places));
	}
	if (!places->count && (*target)->kind == TARGET_KERNEL && (*target)->is_running)
		TRY(search_loaded_modules(targets, options, point, places));
	return NULL;
}

struct error *resolve_point(struct targets *targets, const struct probe_options *options,
			    const struct probe_point *point, struct probe_places *places)
{
	struct target *target;
	struct error *error;
	STRBUF(text);

	if (point->tracepoint.name)
		return find_tracepoint_places(targets, &point->tracepoint, places);
	TRY(select_target(targets, options, &target));
	error = search_targets(&target, options, point, places);
	if (error)
		return error->code == ENOENT ? error :
					       advise_on_point(error, target, options, point);
	if (places->count)
		return NULL;
	probe_point__format(point, &text);
	error = error__new(ENOENT, "Probe point '%s' not found.", strbuf__str(&text));
	error = explain_missing_function(explain_missing_source(error, target, point), target,
					 point);
	return advise_on_point(target__explain_unknown_function(target, error), target, options,
			       point);
}
