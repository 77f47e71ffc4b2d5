// SPDX-License-Identifier: GPL-2.0
#include "util/stream/symbolize.h"

#include "util/base/string.h"
#include "util/kernel/kernel.h"
#include "util/lang/demangle.h"
#include "util/stream/snapshot.h"
#include "util/target/module-path.h"

static bool is_running(struct symbolizer *symbolizer, const struct mapped_file *file,
		       const char *module)
{
	struct context *context = symbolizer->targets.context;

	if (file->build_id)
		return streq_or_null(file->build_id, kernel__build_id(context, module));
	return streq_or_null(symbolizer->release, kernel__release(context));
}

static struct target *open_kallsyms(struct symbolizer *symbolizer, const char *module)
{
	struct target *target;

	if (error__ignore(target__from_kallsyms(&symbolizer->targets, module, &target)))
		return NULL;
	return target->has_addresses ? target : NULL;
}

static struct target *open_vmlinux(struct symbolizer *symbolizer, const struct mapped_file *mapped)
{
	struct targets *targets = &symbolizer->targets;
	struct debug_search search = targets__new_search(targets);
	struct elf_file *file = NULL;
	struct error *error;

	if (!targets->vmlinux && mapped->build_id)
		file = debug_search__vmlinux(&search, symbolizer->release ?: "", mapped->build_id);
	if (!targets->vmlinux)
		return file ? target__from_file(targets, TARGET_KERNEL, "kernel", file) : NULL;
	error = elf_file__open(targets->context->arena, targets->vmlinux, &file);
	if (!error && mapped->build_id)
		error = check_build_id(file, mapped->build_id, "the recorded kernel");
	if (!error)
		return target__from_file(targets, TARGET_KERNEL, "kernel", file);
	context__warn(targets->context, "%-s", error__text(error));
	error__free(error);
	return NULL;
}

static void search_kernel(struct symbolizer *symbolizer, const struct mapping *mapping)
{
	struct mapped_file *file = mapping->file;
	const struct symbol *anchor = NULL;
	struct target *target = NULL;

	if (is_running(symbolizer, file, NULL))
		target = open_kallsyms(symbolizer, NULL);
	target = target ?: open_vmlinux(symbolizer, file);
	if (target && symbolizer->tasks->anchor)
		anchor = symbols__named(target->symbols, symbolizer->tasks->anchor);
	if (!anchor) {
		context__warn(
			symbolizer->targets.context,
			"The symbols of the recorded kernel were not found. Run as root on that kernel, or name its vmlinux with -k.");
		return;
	}
	file->target = target;
	file->base = mapping->start + site__address(anchor->site).value - mapping->offset;
}

static void search_module(struct symbolizer *symbolizer, const struct mapping *mapping)
{
	struct context *context = symbolizer->targets.context;
	struct mapped_file *file = mapping->file;
	struct kernel_images modules = {};
	const char *name;

	if (*file->path == '[')
		name = arena__strndup(context->arena, file->path + 1, strcspn(file->path + 1, "]"));
	else
		name = module_name_of(context->arena, file->path);
	find_running_modules(context, context->arena, &modules);
	/* kallsyms may have been read before the module came. */
	if (symbolizer->kernel_changes != symbolizer->tasks->kernel_changes)
		symbolizer->targets.kallsyms = (struct kallsyms){};
	symbolizer->kernel_changes = symbolizer->tasks->kernel_changes;
	vec_for_each(module, &modules) {
		if (streq(module->name, name) && is_running(symbolizer, file, name)) {
			file->target = open_kallsyms(symbolizer, name);
			file->base = module->start;
			file->path = arena__printf(context->arena, "[%s]", name);
		}
	}
}

static struct elf_file *open_if_recorded(struct context *context, const char *root,
					 const struct mapped_file *mapped)
{
	const char *path = arena__printf(context->arena, "%s%s", root, mapped->path);
	struct elf_file *file;

	if (error__ignore(elf_file__open(context->arena, path, &file)))
		return NULL;
	return !mapped->build_id || streq_or_null(file->build_id, mapped->build_id) ? file : NULL;
}

static void search_program(struct symbolizer *symbolizer, const struct task *task,
			   struct mapped_file *mapped)
{
	struct context *context = symbolizer->targets.context;
	struct elf_file *file;

	if (*mapped->path != '/' || starts_with(mapped->path, "//"))
		return;
	file = open_if_recorded(context, context->symfs, mapped);
	/* A process in a container may still run. */
	if (!file && mapped->build_id)
		file = open_if_recorded(
			context,
			arena__printf(context->arena, "%s/%d/root", context->procfs, task->pid),
			mapped);
	if (file)
		mapped->target =
			target__from_file(&symbolizer->targets, TARGET_PROGRAM, mapped->path, file);
	else
		context__warn(context, "%s is gone or has changed, so its symbols are unknown.",
			      mapped->path);
}

static struct target *find_target(struct symbolizer *symbolizer, const struct task *task,
				  const struct mapping *mapping)
{
	struct mapped_file *file = mapping->file;

	if (file->was_searched)
		return file->target;
	file->was_searched = true;
	if (task)
		search_program(symbolizer, task, file);
	else if (streq(file->path, KERNEL_MAPPING))
		search_kernel(symbolizer, mapping);
	else
		search_module(symbolizer, mapping);
	return file->target;
}

static const struct mapping *find_mapping(struct symbolizer *symbolizer, const struct task *task,
					  u64 address)
{
	return address_space__find(task ? task->space : &symbolizer->tasks->kernel, address);
}

struct mapped_file *symbolizer__locate(struct symbolizer *symbolizer, const struct task *task,
				       u64 address, struct site *site)
{
	const struct mapping *mapping = find_mapping(symbolizer, task, address);
	struct target *target = mapping ? find_target(symbolizer, task, mapping) : NULL;
	bool is_found;

	if (!target)
		return NULL;
	if (task)
		is_found = layout__code_at_file_offset(
			&target->layout,
			(struct file_offset){ address - mapping->start + mapping->offset }, site);
	else
		is_found = layout__site_at(
			&target->layout,
			(struct image_addr){ address - mapping->start + mapping->file->base },
			site);
	return is_found ? mapping->file : NULL;
}

/* As perf names frames: demangled, without the parameters. */
static const char *frame_name(struct symbolizer *symbolizer, const char *symbol)
{
	struct arena *arena = symbolizer->targets.context->arena;
	const char *name, *end;
	int depth = 1;
	STRBUF(text);

	if (!is_mangled(symbol))
		return symbol;
	name = strmap__get(&symbolizer->demangled, symbol);
	if (name)
		return name;
	end = demangle(symbol, &text) ? strrchr(text.text, ')') : NULL;
	if (end && strstr(end, "::"))
		end = NULL;
	while (end && depth && end-- > text.text)
		depth += (*end == ')') - (*end == '(');
	if (end && !depth)
		strbuf__truncate(&text, end - text.text);
	name = text.length ? arena__strdup(arena, text.text) : symbol;
	strmap__set(arena, &symbolizer->demangled, symbol, name);
	return name;
}

struct stack_frame symbolizer__resolve(struct symbolizer *symbolizer, const struct task *task,
				       u64 address)
{
	const struct mapping *mapping = find_mapping(symbolizer, task, address);
	struct stack_frame frame = { address, address };
	const struct symbol *symbol;
	struct site site;

	if (!mapping)
		return frame;
	frame.file = mapping->file->path;
	if (task && !starts_with(frame.file, "//"))
		frame.file_address = address - mapping->start + mapping->offset;
	if (!symbolizer__locate(symbolizer, task, address, &site))
		return frame;
	symbol = symbols__at(mapping->file->target->symbols, site);
	if (symbol) {
		frame.symbol = frame_name(symbolizer, symbol->name);
		frame.offset = site.offset - symbol->site.offset;
		frame.size = symbol->size;
	}
	return frame;
}
