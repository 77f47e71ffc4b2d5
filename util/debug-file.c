// SPDX-License-Identifier: GPL-2.0
#include "util/debug-file.h"

#include "util/base/log.h"
#include "util/base/string.h"

#define DEBUG_DIRECTORY "/usr/lib/debug"

struct elf_file *first_matching_file(struct context *context, const struct strings *paths,
				     const char *build_id)
{
	struct elf_file *file, *symbols_only = NULL;
	struct elf_symtab symtab;

	vec_for_each(path, paths) {
		if (error__ignore(elf_file__open(context->arena, *path, &file)))
			continue;
		if (build_id && !streq_or_null(file->build_id, build_id))
			pr_debug("%s is from another build than %s.\n", *path, build_id);
		else if (elf_file__has_dwarf(file))
			return file;
		else if (!symbols_only && elf_symtab__open(&symtab, file, SHT_SYMTAB))
			symbols_only = file;
	}
	return symbols_only;
}

void add_build_id_path(struct context *context, const char *build_id, struct strings *paths)
{
	if (build_id)
		vec__push(context->arena, paths,
			  arena__printf(context->arena,
					"%s" DEBUG_DIRECTORY "/.build-id/%.2s/%s.debug",
					context->symfs, build_id, build_id + 2));
}

/* Debug packages mirror the path of the plain file, from before /lib moved into /usr or after. */
static void add_mirrored_paths(struct context *context, const struct elf_file *image,
			       struct strings *paths)
{
	const char *path = skip_prefix(image->path, context->symfs) ?: image->path;
	const char *outside_usr = starts_with(path, "/usr/") ? path + strlen("/usr") : path;
	const char *extension = image->was_compressed ? strrchr(outside_usr, '.') : NULL;
	int length = (int)(extension ? (size_t)(extension - outside_usr) : strlen(outside_usr));

	for (int i = 0; i < 4; i++)
		vec__push(context->arena, paths,
			  arena__printf(context->arena, "%s" DEBUG_DIRECTORY "%s%.*s%s",
					context->symfs, i & 2 ? "/usr" : "", length, outside_usr,
					i & 1 ? ".debug" : ""));
}

struct elf_file *find_debug_file(struct context *context, const struct elf_file *image)
{
	struct strings paths = {};

	if (!image->build_id)
		return NULL;
	add_build_id_path(context, image->build_id, &paths);
	add_mirrored_paths(context, image, &paths);
	return first_matching_file(context, &paths, image->build_id);
}
