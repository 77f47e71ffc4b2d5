// SPDX-License-Identifier: GPL-2.0
#include "util/target/module-path.h"

#include <errno.h>
#include <libkmod.h>

#include "util/base/dynlib.h"
#include "util/base/file.h"
#include "util/base/string.h"
#include "util/base/suggest.h"
#include "util/kernel/kernel.h"

struct libkmod {
	DYNLIB_POINTER(kmod_new);
	DYNLIB_POINTER(kmod_unref);
	DYNLIB_POINTER(kmod_set_log_priority);
	DYNLIB_POINTER(kmod_module_new_from_name);
	DYNLIB_POINTER(kmod_module_get_path);
	DYNLIB_POINTER(kmod_module_get_initstate);
	DYNLIB_POINTER(kmod_module_unref);
};

static struct error *libkmod__load(struct libkmod *kmod)
{
	const struct dynlib_binding bindings[] = {
		DYNLIB_BIND(kmod, kmod_new),
		DYNLIB_BIND(kmod, kmod_unref),
		DYNLIB_BIND(kmod, kmod_set_log_priority),
		DYNLIB_BIND(kmod, kmod_module_new_from_name),
		DYNLIB_BIND(kmod, kmod_module_get_path),
		DYNLIB_BIND(kmod, kmod_module_get_initstate),
		DYNLIB_BIND(kmod, kmod_module_unref),
	};

	return dynlib__load("libkmod.so.2", bindings, ARRAY_SIZE(bindings));
}

static const char *module_directory(struct context *context)
{
	return arena__printf(context->arena, "%s/lib/modules/%s", context->symfs,
			     kernel__release(context));
}

struct error *find_module_path(struct context *context, const char *name, const char **path)
{
	const char *directory = module_directory(context);
	const char *const no_configuration[] = { NULL };
	struct kmod_module *module;
	bool is_built_in = false;
	struct kmod_ctx *index;
	struct libkmod kmod;

	TRY(libkmod__load(&kmod));
	index = kmod.kmod_new(directory, no_configuration);
	if (!index)
		return error__new(EIO, "Failed to read the module index in %s.", directory);
	kmod.kmod_set_log_priority(index, 0);
	*path = NULL;
	if (!kmod.kmod_module_new_from_name(index, name, &module)) {
		const char *found = kmod.kmod_module_get_path(module);

		if (found)
			*path = arena__strdup(context->arena, found);
		else
			is_built_in = kmod.kmod_module_get_initstate(module) == KMOD_MODULE_BUILTIN;
		kmod.kmod_module_unref(module);
	}
	kmod.kmod_unref(index);
	if (is_built_in)
		return error__new(EEXIST, "Module %s is built into the kernel. Leave out -m.",
				  name);
	return *path ? NULL :
		       error__new(ENOENT, "Module %s is neither loaded nor in %s.", name,
				  directory);
}

/* From modules.dep: libkmod cannot list the modules that are installed. */
struct error *suggest_modules(struct context *context, const char *name, struct error *error)
{
	struct strings lines = {}, names = {};
	struct arena *arena = context->arena;
	char *text;

	kernel__list_modules(context, &names);
	if (!error__ignore(file__read(
		    arena, arena__printf(arena, "%s/modules.dep", module_directory(context)), &text,
		    NULL)))
		strings__split(arena, text, "\n", &lines);
	vec_for_each(line, &lines)
		vec__push(arena, &names,
			  module_name_of(arena, arena__strndup(arena, *line, strcspn(*line, ":"))));
	return error__suggest_from(error, name, &names);
}

const char *module_name_of(struct arena *arena, const char *name_or_path)
{
	const char *base = path_basename(name_or_path);
	char *name = arena__strndup(arena, base, strcspn(base, "."));

	for (char *dash = name; (dash = strchr(dash, '-'));)
		*dash = '_';
	return name;
}
