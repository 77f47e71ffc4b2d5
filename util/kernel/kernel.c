// SPDX-License-Identifier: GPL-2.0
#include "util/kernel/kernel.h"

#include <errno.h>
#include <sys/utsname.h>

#include "util/base/file.h"
#include "util/base/string.h"
#include "util/elf/note.h"

/* NULL if it cannot be read. */
static char *read_first_line(struct arena *arena, const char *path)
{
	char *text;

	if (error__ignore(file__read(arena, path, &text, NULL)))
		return NULL;
	text[strcspn(text, "\n")] = '\0';
	return text;
}

const char *kernel__release(struct context *context)
{
	struct arena *arena = context->arena;
	const char *release = read_first_line(
		arena, arena__printf(arena, "%s/sys/kernel/osrelease", context->procfs));
	struct utsname system;

	return release ?: arena__strdup(arena, uname(&system) ? "unknown" : system.release);
}

bool kernel__is_before(struct context *context, const char *version)
{
	return strverscmp(kernel__release(context), version) < 0;
}

const struct arch *kernel__arch(struct context *context)
{
	struct utsname system;
	const char *machine;
	ARENA(scratch);

	machine = read_first_line(&scratch,
				  arena__printf(&scratch, "%s/sys/kernel/arch", context->procfs));
	if (machine)
		return arch__from_uname(machine);
	return uname(&system) ? NULL : arch__from_uname(system.machine);
}

struct error *kernel__check_can_run(struct context *context, const struct elf_file *file,
				    bool is_program)
{
	const struct arch *arch = kernel__arch(context);

	if (!arch || file->arch == arch || (is_program && file->arch == arch->also_runs))
		return NULL;
	return error__hint(error__new(ENOEXEC,
				      "%s is for another architecture: %s, and this machine is %s.",
				      file->path, file->arch->name, arch->name),
			   "-D and --export prepare probes for another machine.");
}

const char *kernel__build_id(struct context *context, const char *module)
{
	struct note_reader reader = { .alignment = 4,
				      .is_big_endian = __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ };
	struct arena *arena = context->arena;
	const char *path;
	char *notes;

	if (module)
		path = arena__printf(arena, "%s/module/%s/notes/.note.gnu.build-id", context->sysfs,
				     module);
	else
		path = arena__printf(arena, "%s/kernel/notes", context->sysfs);
	if (error__ignore(file__read(arena, path, &notes, &reader.left)))
		return NULL;
	reader.next = (const u8 *)notes;
	return note_reader__build_id(&reader, arena);
}

bool kernel__has_module(struct context *context, const char *module)
{
	/* A built-in module may have a folder too, but no initstate. */
	return file__exists(
		arena__printf(context->arena, "%s/module/%s/initstate", context->sysfs, module));
}

void kernel__list_modules(struct context *context, struct strings *modules)
{
	struct arena *arena = context->arena;
	struct strings lines = {};
	char *text;

	if (error__ignore(file__read(arena, arena__printf(arena, "%s/modules", context->procfs),
				     &text, NULL)))
		return;
	strings__split(arena, text, "\n", &lines);
	vec_for_each(line, &lines)
		vec__push(arena, modules, arena__strndup(arena, *line, strcspn(*line, " ")));
}

bool kernel__section_address(struct context *context, const char *module, const char *section,
			     struct runtime_addr *address)
{
	struct arena *arena = context->arena;
	const char *text = read_first_line(arena, arena__printf(arena, "%s/module/%s/sections/%s",
								context->sysfs, module, section));

	return text && parse_u64(text, 16, &address->value) && address->value;
}
