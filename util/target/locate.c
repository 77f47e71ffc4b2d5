// SPDX-License-Identifier: GPL-2.0
#include "util/target/locate.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

#include "util/base/file.h"
#include "util/base/memory.h"
#include "util/base/missing-file.h"
#include "util/base/strbuf.h"
#include "util/base/string.h"
#include "util/base/suggest.h"
#include "util/target/library.h"
#include "util/target/procfs.h"

#define MAX_LINKS 40
#define MAX_CANDIDATES 64 /* for one name; only a hostile cache has more than a few */
#define DEFAULT_PATH "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"

static bool is_same_file(const char *path, const char *other)
{
	struct stat a, b;

	return !stat(path, &a) && !stat(other, &b) && a.st_dev == b.st_dev && a.st_ino == b.st_ino;
}

/* Like realpath(), but links and ".." stay inside @root. */
static struct error *resolve_in_root(struct arena *arena, const char *root, const char *path,
				     const char **inner_path)
{
	const char *rest = path;
	int links = 0;
	STRBUF(done);

	strbuf__add(&done, root);
	while (*(rest += strspn(rest, "/"))) {
		size_t length = strcspn(rest, "/"), parent = done.length;
		const char *link;

		if (length == 2 && starts_with(rest, "..") && done.length > strlen(root))
			strbuf__truncate(&done, strrchr(done.text, '/') - done.text);
		if (length > 2 || strspn(rest, ".") != length)
			strbuf__addf(&done, "/%.*s", (int)length, rest);
		rest += length;
		link = done.length > parent ? read_link(arena, done.text) : NULL;
		if (!link)
			continue;
		if (++links > MAX_LINKS)
			return error__errno(ELOOP, "Failed to open %s%s", root, path);
		strbuf__truncate(&done, *link == '/' ? strlen(root) : parent);
		rest = arena__printf(arena, "%s%s", link, rest);
	}
	if (access(done.text, F_OK))
		return error__errno(errno, "Failed to open %s%s", root, path);
	*inner_path = arena__strdup(arena, done.text + strlen(root));
	return NULL;
}

/* A path of our own is better, since it outlives the process. */
static struct error *locate_in_root(struct arena *arena, const char *root, const char *path,
				    struct program_path *result)
{
	const char *inner_path, *whole;

	TRY(resolve_in_root(arena, root, path, &inner_path));
	whole = arena__printf(arena, "%s%s", root, inner_path);
	*result = is_same_file(whole, inner_path) ?
			  (struct program_path){ inner_path } :
			  (struct program_path){ whole, root, inner_path };
	return NULL;
}

/* /proc/PID/exe leads to the file even where the path that it shows does not. */
static struct error *locate_process_link(struct arena *arena, const char *root, const char *link,
					 struct program_path *result)
{
	const char *shown = read_link(arena, link);

	if (!shown || access(link, F_OK))
		return error__errno(errno, "Failed to open %s", link);
	*result = (struct program_path){ shown };
	if (is_same_file(link, shown))
		return NULL;
	shown = inside_root(arena, root, shown);
	if (!error__ignore(locate_in_root(arena, root, shown, result)) &&
	    is_same_file(link, result->path))
		return NULL;
	*result = (struct program_path){ link, root, without_deleted_mark(arena, shown) };
	return NULL;
}

struct error *locate_path(struct context *context, const char *path, struct program_path *result)
{
	struct arena *arena = context->arena;
	const char *pid = skip_prefix(path, arena__printf(arena, "%s/", context->procfs));
	const char *rest = pid ? pid + strspn(pid, "0123456789") : NULL;
	char *absolute __free = NULL;

	*result = (struct program_path){ path };
	if (rest != pid) {
		const char *root = arena__printf(arena, "%.*s/root", (int)(rest - path), path);

		if (starts_with(rest, "/root/"))
			return locate_in_root(arena, root, rest + strlen("/root"), result);
		if (streq(rest, "/exe") || starts_with(rest, "/map_files/") ||
		    starts_with(rest, "/fd/"))
			return locate_process_link(arena, root, arena__strdup(arena, path), result);
	}
	absolute = realpath(path, NULL);
	if (!absolute)
		return advise_on_path(
			error__errno(errno, "Failed to get the absolute path of %s", path), path);
	*result = (struct program_path){ arena__strdup(arena, absolute) };
	return NULL;
}

bool names_library(const char *name, const char *file_name)
{
	const char *rest = skip_prefix(file_name, name);

	if (!rest && starts_with(file_name, "lib"))
		rest = skip_prefix(file_name + strlen("lib"), name);
	if (!rest || !strstr(file_name, ".so"))
		return false;
	/* Before 2.34, glibc's files had names like "libc-2.31.so". */
	if (rest[0] == '-' && rest[1] >= '0' && rest[1] <= '9')
		return true;
	return !*rest || starts_with(rest, ".so") || (*rest == '.' && strstr(name, ".so"));
}

struct name_search {
	struct context *context;
	const char *root; /* "" for our own */
	const char *name;
};

static bool find_file(const struct name_search *search, const char *path, mode_t mode,
		      struct program_path *result)
{
	const char *whole = arena__printf(search->context->arena, "%s%s", search->root, path);
	struct stat status;

	if ((!*search->root && access(path, F_OK)) ||
	    error__ignore(locate_path(search->context, whole, result)))
		return false;
	return !stat(result->path, &status) && S_ISREG(status.st_mode) &&
	       (!mode || (status.st_mode & mode));
}

static struct strings folders_in(const struct name_search *search, const char *variable,
				 const char *otherwise)
{
	struct arena *arena = search->context->arena;
	const char *value = *search->root ? NULL : getenv(variable);
	struct strings folders = {};

	strings__split(arena, arena__strdup(arena, value ?: otherwise), ":", &folders);
	return folders;
}

static bool find_command(const struct name_search *search, struct program_path *result)
{
	struct strings folders = folders_in(search, "PATH", DEFAULT_PATH);

	vec_for_each(folder, &folders) {
		if (find_file(search,
			      arena__printf(search->context->arena, "%s/%s", *folder, search->name),
			      S_IXUSR | S_IXGRP | S_IXOTH, result))
			return true;
	}
	return false;
}

/* Appends the distinct files that the name fits. One that it spells out in full stands alone. */
static void match_libraries(const struct name_search *search, const struct libraries *libraries,
			    struct strings *paths)
{
	bool has_exact = false;
	size_t tried = 0;

	vec_for_each(library, libraries)
		has_exact |= streq(library->name, search->name) && !ends_with(search->name, ".so");
	vec_for_each(library, libraries) {
		struct program_path found;

		if ((has_exact ? streq(library->name, search->name) :
				 names_library(search->name, library->name)) &&
		    tried++ < MAX_CANDIDATES && find_file(search, library->path, 0, &found) &&
		    is_native_library(found.path))
			vec__push(search->context->arena, paths, found.path);
	}
	strings__sort_unique(paths);
}

static struct error *explain_unknown_name(const struct name_search *search,
					  const struct libraries *libraries)
{
	struct suggestions suggestions = suggestions_for(search->name);

	vec_for_each(library, libraries) {
		const char *extension = strstr(library->name, ".so");

		if (extension)
			suggestions__consider_n(&suggestions, library->name,
						extension - library->name);
	}
	return error__suggest(
		error__hint(error__new(ENOENT, "Failed to get the absolute path of %s: %s",
				       search->name, strerror(ENOENT)),
			    "Nor is it a program on the PATH, or a library that the loader knows."),
		&suggestions);
}

static struct error *find_library(const struct name_search *search, struct program_path *result)
{
	struct strings preferred = folders_in(search, "LD_LIBRARY_PATH", ""), paths = {};
	struct arena *arena = search->context->arena;
	struct libraries libraries = {};
	struct program_path cache;

	for (size_t i = 0; i < preferred.count && !paths.count; i++) {
		list_library_folder(arena, search->root, preferred.items[i], &libraries);
		match_libraries(search, &libraries, &paths);
	}
	if (!paths.count && find_file(search, LOADER_CACHE, 0, &cache)) {
		read_loader_cache(arena, cache.path, &libraries);
		match_libraries(search, &libraries, &paths);
	}
	if (!paths.count) {
		list_usual_libraries(arena, search->root, &libraries);
		match_libraries(search, &libraries, &paths);
	}
	if (!paths.count)
		return explain_unknown_name(search, &libraries);
	if (paths.count > 1)
		return error__hint(error__new(ENOTUNIQ, "'%s' could mean %s.", search->name,
					      list_names(arena, &paths, "or")),
				   "Give the path, or -p PID for the one that a process uses.");
	return locate_path(search->context, paths.items[0], result);
}

struct error *locate_program(struct context *context, int pid, const char *name,
			     struct program_path *result)
{
	struct name_search search = { context, "", name };
	const char *path = name;

	if (pid) {
		TRY(check_process(context, pid));
		search.root = process_file(context, pid, "root");
		if (*name != '/')
			path = arena__printf(
				context->arena, "%s/%s",
				read_link(context->arena, process_file(context, pid, "cwd")) ?: "",
				name);
	}
	if (!strchr(name, '/') && *name) {
		struct error *error;

		if (find_file(&search, path, 0, result) || find_command(&search, result))
			return NULL;
		error = find_library(&search, result);
		/* A folder of that name gets the message that says so. */
		if (!error ||
		    !file__exists(arena__printf(context->arena, "%s%s", search.root, path)))
			return error;
		error__free(error);
	}
	return locate_path(context, arena__printf(context->arena, "%s%s", search.root, path),
			   result);
}
