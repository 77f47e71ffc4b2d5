// SPDX-License-Identifier: GPL-2.0
/* Finds the files of vmlinux and of modules, and makes sure that they are the running ones. */
#include "util/target/target.h"

#include <errno.h>

#include "util/base/memory.h"
#include "util/base/missing-file.h"
#include "util/base/string.h"
#include "util/kernel/kernel.h"
#include "util/target/module-path.h"

static struct error *check_is_running(struct context *context, const struct elf_file *file,
				      const char *module)
{
	const char *running = kernel__build_id(context, module);
	const char *what = module ? "loaded module" : "running kernel";

	TRY(kernel__check_can_run(context, file, false));
	if (running && file->build_id && !streq(running, file->build_id))
		return error__hint(
			error__new(
				ESTALE,
				"%s is from another build than the %s: its build ID is %s, not %s.",
				file->path, what, file->build_id, running),
			"For another machine, use -D or --export.");
	if (!running || !file->build_id)
		context__warn(context, "There is no build ID to show that %s is the %s.",
			      file->path, what);
	return NULL;
}

static struct error *open_running_kernel(struct targets *targets, struct target **result)
{
	struct debug_search search = targets__new_search(targets);
	struct context *context = targets->context;
	struct elf_file *file = debug_search__vmlinux(&search, kernel__release(context),
						      kernel__build_id(context, NULL));

	if (!file || !elf_file__has_dwarf(file))
		debug_search__warn(&search);
	if (file)
		*result = target__from_file(targets, TARGET_KERNEL, "kernel", file);
	else
		TRY(target__from_kallsyms(targets, NULL, result));
	(*result)->is_running = true;
	(*result)->search = search;
	return NULL;
}

static struct error *open_vmlinux(struct targets *targets, struct target **result)
{
	struct elf_file *file;
	struct elf_symtab symtab;
	GElf_Shdr header;

	TRY(advise_on_path(elf_file__open(targets->context->arena, targets->vmlinux, &file),
			   targets->vmlinux));
	if (file->header.e_type == ET_REL)
		return error__new(ENOEXEC, "%s is not a vmlinux. For a kernel module, use -m.",
				  file->path);
	if (elf_file__section(file, ".gnu.version_r", &header) && header.sh_size)
		return error__new(ENOEXEC,
				  "%s is not a vmlinux. For a program or a library, use -x.",
				  file->path);
	if (!targets->offline)
		TRY(check_is_running(targets->context, file, NULL));
	*result = target__from_file(targets, TARGET_KERNEL, "kernel", file);
	(*result)->is_running = !targets->offline;
	if (!(*result)->debug_file && !elf_symtab__open(&symtab, file, SHT_SYMTAB))
		return target__explain_no_debuginfo(
			*result,
			error__new(ENODATA,
				   "%s is stripped, as boot images are: it has no symbols.",
				   file->path));
	return NULL;
}

static struct error *open_kernel(struct targets *targets, struct target **result)
{
	struct target *kernel;

	TRY(targets->vmlinux ? open_vmlinux(targets, &kernel) :
			       open_running_kernel(targets, &kernel));
	*result = kernel;
	return NULL;
}

struct error *targets__kernel(struct targets *targets, struct target **result)
{
	if (!targets->kernel)
		TRY(open_kernel(targets, &targets->kernel));
	*result = targets->kernel;
	return NULL;
}

/* The value that follows @key, such as "name=", in .modinfo; or NULL. */
static const char *module_info(struct arena *arena, const struct elf_file *file, const char *key)
{
	Elf_Data *info = elf_file__section_data(file, ".modinfo");

	for (size_t at = 0; info && at < info->d_size;) {
		const char *entry = (const char *)info->d_buf + at;
		size_t length = strnlen(entry, info->d_size - at);

		if (length >= strlen(key) && starts_with(entry, key))
			return arena__strndup(arena, entry + strlen(key), length - strlen(key));
		at += length + 1;
	}
	return NULL;
}

/* The kernel takes any probe for a module that is not loaded, and applies it to whatever comes. */
static struct error *check_is_loadable(struct context *context, const struct elf_file *file,
				       const char *name)
{
	const char *magic = module_info(context->arena, file, "vermagic=");
	const char *release = kernel__release(context), *built_for, *path;
	struct elf_file *installed = NULL;

	TRY(kernel__check_can_run(context, file, false));
	built_for = magic ? arena__strndup(context->arena, magic, strcspn(magic, " ")) : release;
	if (streq(built_for, release))
		return NULL;
	/* Where the kernel's ABI is stable, modules built for an earlier release are installed. */
	if (!error__ignore(find_module_path(context, name, &path)))
		error__ignore(elf_file__open(context->arena, path, &installed));
	if (!installed)
		return error__new(ESTALE, "%s was built for kernel %s, but %s is running.",
				  file->path, built_for, release);
	return check_build_id(
		file, installed->build_id,
		arena__printf(context->arena, "the running kernel's %s", installed->path));
}

static struct error *open_module_file(struct targets *targets, const char *path, bool offline,
				      struct target **result)
{
	struct context *context = targets->context;
	struct elf_file *file;
	const char *name;
	bool is_loaded;

	TRY(advise_on_path(elf_file__open(context->arena, path, &file), path));
	if (file->header.e_type != ET_REL)
		return error__new(
			ENOEXEC,
			"%s is not a kernel module. For a program, use -x; for a vmlinux, -k.",
			path);
	/* The kernel will know it by this name, whatever the file is called. */
	name = module_name_of(context->arena, module_info(context->arena, file, "name=") ?: path);
	is_loaded = !offline && kernel__has_module(context, name);
	if (is_loaded)
		TRY(check_is_running(context, file, name));
	else if (!offline)
		TRY(check_is_loadable(context, file, name));
	*result = target__from_file(targets, TARGET_MODULE, name, file);
	(*result)->is_running = is_loaded;
	return NULL;
}

/* For one that was loaded from elsewhere, or whose file has been replaced since. */
static struct error *open_fileless_module(struct targets *targets, const char *name,
					  struct target **result)
{
	struct debug_search search = targets__new_search(targets);
	struct elf_file *file =
		debug_search__by_build_id(&search, kernel__build_id(targets->context, name));

	if (file)
		*result = target__from_file(targets, TARGET_MODULE, name, file);
	else
		TRY(target__from_kallsyms(targets, name, result));
	(*result)->is_running = true;
	(*result)->search = search;
	return NULL;
}

static struct error *open_module_by_name(struct targets *targets, const char *name,
					 struct target **result)
{
	const char *path;
	struct error *failure, *error = find_module_path(targets->context, name, &path);

	if (!error)
		error = open_module_file(targets, path, false, result);
	if (!error)
		return NULL;
	if (!kernel__has_module(targets->context, name))
		return error->code == ENOENT ? suggest_modules(targets->context, name, error) :
					       error;
	failure = open_fileless_module(targets, name, result);
	if (!failure && !(*result)->file && error->code != ENOENT)
		context__warn(targets->context, "%-s Only the loaded module's symbols are used.",
			      error__text(error));
	error__ignore(error);
	return failure;
}

struct error *targets__module(struct targets *targets, const char *name_or_path,
			      struct target **result)
{
	struct arena *arena = targets->context->arena;
	bool is_path = strchr(name_or_path, '/') || strstr(name_or_path, ".ko");
	const char *key =
		is_path ? arena__strdup(arena, name_or_path) : module_name_of(arena, name_or_path);
	struct target *known = strmap__get(&targets->modules, key);

	if (known) {
		*result = known;
		return NULL;
	}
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

const char *target__build_id(const struct target *target)
{
	if (target->file)
		return target->file->build_id;
	return kernel__build_id(target->context,
				target->kind == TARGET_MODULE ? target->name : NULL);
}
