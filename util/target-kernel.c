// SPDX-License-Identifier: GPL-2.0
/* Finds the files of vmlinux and of modules, and makes sure that they are the running ones. */
#include "util/target.h"

#include <errno.h>

#include "util/base/file.h"
#include "util/base/memory.h"
#include "util/base/string.h"
#include "util/debug-file.h"
#include "util/kernel.h"
#include "util/module-path.h"

static struct error *check_is_running(struct context *context, const struct elf_file *file,
				      const char *module)
{
	const char *running = kernel__build_id(context, module);
	const char *what = module ? "loaded module" : "running kernel";

	if (running && file->build_id && !streq(running, file->build_id))
		return error__new(
			ESTALE, "%s is from another build than the %s: its build ID is %s, not %s.",
			file->path, what, file->build_id, running);
	if (!running || !file->build_id)
		context__note(context, "Warning: There is no build ID to show that %s is the %s.",
			      file->path, what);
	return NULL;
}

static struct elf_file *find_vmlinux(struct context *context)
{
	static const char *const places[][2] = {
		{ "/usr/lib/debug/boot/vmlinux-", "" },
		{ "/usr/lib/debug/lib/modules/", "/vmlinux" },
		{ "/usr/lib/debug/boot/vmlinux-", ".debug" },
		{ "/lib/modules/", "/build/vmlinux" },
		{ "/boot/vmlinux-", "" },
	};
	const char *release = kernel__release(context), *build_id = kernel__build_id(context, NULL);
	struct arena *arena = context->arena;
	struct strings paths = {};

	for (size_t i = 0; i < ARRAY_SIZE(places); i++)
		vec__push(arena, &paths,
			  arena__printf(arena, "%s%s%s%s", context->symfs, places[i][0], release,
					places[i][1]));
	add_build_id_path(context, build_id, &paths);
	if (build_id) {
		vec__push(arena, &paths, arena__printf(arena, "%s/boot/vmlinux", context->symfs));
		vec__push(arena, &paths, "vmlinux");
	}
	return first_matching_file(context, &paths, build_id);
}

static struct error *open_kernel(struct targets *targets, struct target **result)
{
	bool is_running = !targets->vmlinux || !targets->offline;
	struct elf_file *file;

	if (targets->vmlinux) {
		TRY(elf_file__open(targets->context->arena, targets->vmlinux, &file));
		if (file->header.e_type == ET_REL)
			return error__new(ENOEXEC,
					  "%s is not a vmlinux. For a kernel module, use -m.",
					  file->path);
		if (is_running)
			TRY(check_is_running(targets->context, file, NULL));
	} else {
		file = find_vmlinux(targets->context);
		if (!file)
			return target__from_kallsyms(targets, NULL, result);
	}
	*result = target__from_file(targets, TARGET_KERNEL, "kernel", file);
	(*result)->is_running = is_running;
	return NULL;
}

struct error *targets__kernel(struct targets *targets, struct target **result)
{
	if (!targets->kernel)
		TRY(open_kernel(targets, &targets->kernel));
	*result = targets->kernel;
	return NULL;
}

/* The name that the kernel will know it by, whatever the file is called. */
static const char *name_in_file(struct arena *arena, const struct elf_file *file)
{
	Elf_Data *info = elf_file__section_data(file, ".modinfo");

	for (size_t at = 0; info && at < info->d_size;) {
		const char *entry =
			arena__strndup(arena, (const char *)info->d_buf + at, info->d_size - at);

		if (starts_with(entry, "name="))
			return module_name_of(arena, entry + strlen("name="));
		at += strlen(entry) + 1;
	}
	return module_name_of(arena, file->path);
}

static struct error *open_module_file(struct targets *targets, const char *path, bool offline,
				      struct target **result)
{
	struct context *context = targets->context;
	struct elf_file *file;
	const char *name;
	bool is_loaded;

	TRY(elf_file__open(context->arena, path, &file));
	if (file->header.e_type != ET_REL)
		return error__new(
			ENOEXEC,
			"%s is not a kernel module. For a program, use -x; for a vmlinux, -k.",
			path);
	name = name_in_file(context->arena, file);
	is_loaded = !offline && kernel__has_module(context, name);
	if (is_loaded)
		TRY(check_is_running(context, file, name));
	*result = target__from_file(targets, TARGET_MODULE, name, file);
	(*result)->is_running = is_loaded;
	return NULL;
}

static struct error *open_module_by_name(struct targets *targets, const char *name,
					 struct target **result)
{
	const char *path;
	struct error *error = find_module_path(targets->context, name, &path) ?:
				      open_module_file(targets, path, false, result);

	if (!error || !kernel__has_module(targets->context, name))
		return error;
	/* It was loaded from elsewhere, or its file has been replaced since. */
	if (error->code != ENOENT)
		context__note(targets->context,
			      "Warning: %s Only the loaded module's symbols are used.",
			      error->message);
	error__ignore(error);
	return target__from_kallsyms(targets, name, result);
}

struct error *targets__module(struct targets *targets, const char *name_or_path,
			      struct target **result)
{
	struct arena *arena = targets->context->arena;
	bool is_path = strchr(name_or_path, '/') || strstr(name_or_path, ".ko");
	const char *key =
		is_path ? arena__strdup(arena, name_or_path) : module_name_of(arena, name_or_path);

	*result = strmap__get(&targets->modules, key);
	if (*result)
		return NULL;
	if (is_path) {
		char *absolute __free = realpath(key, NULL);

		TRY(open_module_file(targets, absolute ?: key, targets->offline, result));
		strmap__set(arena, &targets->modules, (*result)->name, *result);
	} else {
		TRY(open_module_by_name(targets, key, result));
	}
	strmap__set(arena, &targets->modules, key, *result);
	return NULL;
}

struct error *targets__modules_defining(struct targets *targets, struct name_pattern function,
					struct strings *modules)
{
	const struct kallsyms *kallsyms;

	TRY(targets__kallsyms(targets, &kallsyms));
	vec_for_each(kallsym, kallsyms) {
		/* kallsyms lists BPF programs and trampolines as if they were modules. */
		if (kallsym->module && kallsym__is_code(kallsym) &&
		    symbol_name__matches(kallsym->name, function) &&
		    !strings__contains(modules, kallsym->module) &&
		    kernel__has_module(targets->context, kallsym->module))
			vec__push(targets->context->arena, modules, kallsym->module);
	}
	return NULL;
}

static bool module_code_at(struct target *module, struct runtime_addr address, struct site *site)
{
	vec_for_each(section, &module->layout.sections) {
		struct runtime_addr start;
		struct site first;

		if (section->is_code && !starts_with(section->name, ".init") &&
		    site__in_section(section, 0, &first) &&
		    kernel__section_address(module->context, module->name, section->name, &start) &&
		    site__from_runtime(first, start, address, site))
			return true;
	}
	return false;
}

static bool vmlinux_code_at(struct target *kernel, const struct kallsyms *kallsyms,
			    struct runtime_addr address, struct site *site)
{
	const struct symbol *start = symbols__named(kernel->symbols, "_stext");

	vec_for_each(kallsym, kallsyms) {
		if (start && streq(kallsym->name, start->name))
			return site__from_runtime(start->site,
						  (struct runtime_addr){ kallsym->address },
						  address, site);
	}
	return false;
}

struct error *targets__code_at(struct targets *targets, struct runtime_addr address,
			       struct target **target, struct site *site)
{
	const struct kallsym *nearest = NULL;
	const struct kallsyms *kallsyms;
	bool found, is_hidden = true;

	TRY(targets__kallsyms(targets, &kallsyms));
	vec_for_each(kallsym, kallsyms) {
		is_hidden &= !kallsym->address;
		if (kallsym->address <= address.value &&
		    (!nearest || kallsym->address > nearest->address))
			nearest = kallsym;
	}
	if (is_hidden)
		return error__new(
			EPERM,
			"The kernel hides its addresses (kernel.kptr_restrict). Name a function instead.");
	if (nearest && nearest->module)
		TRY(targets__module(targets, nearest->module, target));
	else
		TRY(targets__kernel(targets, target));
	if (!(*target)->file)
		found = layout__code_at(&(*target)->layout, (struct image_addr){ address.value },
					site);
	else if ((*target)->kind == TARGET_MODULE)
		found = module_code_at(*target, address, site);
	else
		found = vmlinux_code_at(*target, kallsyms, address, site);
	return found ? NULL :
		       error__new(ENXIO, "Address 0x%llx is not in the running kernel's code.",
				  address.value);
}
