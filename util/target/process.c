// SPDX-License-Identifier: GPL-2.0
#include "util/target/process.h"

#include <errno.h>
#include <stdio.h>
#include <unistd.h>

#include "util/base/file.h"
#include "util/base/string.h"
#include "util/base/suggest.h"
#include "util/target/procfs.h"

/* Only root may follow the links in map_files. Others have to trust the path. */
static struct error *locate_mapping(struct context *context, int pid, const char *range,
				    const char *shown, struct program_path *result)
{
	const char *link = process_file(context, pid, range),
		   *root = process_file(context, pid, "root");

	if (access(link, F_OK) && !ends_with(shown, DELETED_MARK))
		link = arena__printf(context->arena, "%s%s", root,
				     inside_root(context->arena, root, shown));
	return locate_path(context, link, result);
}

struct error *list_mapped_files(struct context *context, int pid, struct program_paths *files)
{
	struct arena *arena = context->arena;
	struct strings lines = {};
	struct strmap seen = {};
	char *text;

	TRY(check_process(context, pid));
	TRY(file__read(arena, process_file(context, pid, "maps"), &text, NULL));
	strings__split(arena, text, "\n", &lines);
	/* START-END PERMISSIONS OFFSET DEVICE INODE PATH */
	vec_for_each(line, &lines) {
		const char *permissions = strchr(*line, ' '), *shown = strchr(*line, '/');
		struct program_path file;
		u64 start, end;
		char *dash;

		if (!permissions || !shown || shown - permissions < 4 || permissions[3] != 'x' ||
		    strmap__get(&seen, shown))
			continue;
		strmap__set(arena, &seen, shown, shown);
		start = strtoull(*line, &dash, 16);
		end = strtoull(dash + 1, NULL, 16);
		if (!error__ignore(locate_mapping(
			    context, pid, arena__printf(arena, "map_files/%llx-%llx", start, end),
			    shown, &file)))
			vec__push(arena, files, file);
	}
	return NULL;
}

static const char *own_path(const struct program_path *file)
{
	return file->inner_path ?: file->path;
}

/* @on_disk is where the name leads today. The process may still run the file that was there. */
static void match_files(struct arena *arena, const struct program_paths *files, const char *name,
			const char *on_disk, struct program_paths *found)
{
	vec_for_each(file, files) {
		const char *path = own_path(file), *base = path_basename(path);

		if (on_disk ? streq(path, on_disk) :
			      streq(path, name) || streq(base, name) || names_library(name, base))
			vec__push(arena, found, *file);
	}
}

static struct error *choose_mapped_file(struct context *context, int pid, const char *name,
					struct program_path *result)
{
	struct program_paths files = {}, found = {};
	struct arena *arena = context->arena;
	struct program_path on_disk;
	struct strings names = {};

	TRY(list_mapped_files(context, pid, &files));
	match_files(arena, &files, name, NULL, &found);
	if (!found.count && !error__ignore(locate_program(context, pid, name, &on_disk)))
		match_files(arena, &files, name, own_path(&on_disk), &found);
	if (!found.count && !error__ignore(locate_path(context, name, &on_disk)))
		match_files(arena, &files, name, on_disk.path, &found);
	if (found.count == 1) {
		*result = found.items[0];
		return NULL;
	}
	vec_for_each(file, found.count ? &found : &files)
		vec__push(arena, &names,
			  found.count ? own_path(file) : path_basename(own_path(file)));
	if (found.count)
		return error__hint(error__new(ENOTUNIQ, "In process %d, '%s' could mean %s.", pid,
					      name, list_names(arena, &names, "or")),
				   "Give the path.");
	return error__new(ENOENT, "Process %d has not loaded %s. It has %s.", pid, name,
			  names.count ? list_names(arena, &names, "and") : "no files");
}

struct error *locate_mapped_file(struct context *context, int pid, const char *name,
				 struct program_path *result)
{
	const char *executable = process_file(context, pid, "exe");

	TRY(check_process(context, pid));
	if (!name && !read_link(context->arena, executable) && errno == ENOENT)
		return error__new(ENOENT, "Process %d runs no program: it is a kernel thread.",
				  pid);
	TRY(name ? choose_mapped_file(context, pid, name, result) :
		   locate_path(context, executable, result));
	if (ends_with(read_link(context->arena, result->path) ?: "", DELETED_MARK))
		context__warn(
			context,
			"Process %d runs a %s that has since been replaced or removed. New processes will not hit these probes.",
			pid, own_path(result));
	return NULL;
}
