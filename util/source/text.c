// SPDX-License-Identifier: GPL-2.0
#include "util/source/text.h"

#include <errno.h>

#include "util/base/file.h"
#include "util/base/strbuf.h"
#include "util/base/string.h"

/* SQLite in one file has 9 MB, and the kernel's largest header 24. */
#define MAX_SOURCE_SIZE (256 << 20)

static const char *unit_string(Dwarf_Die *die_in_unit, unsigned int name)
{
	Dwarf_Attribute attribute;
	Dwarf_Die unit;

	if (!dwarf_diecu(die_in_unit, &unit, NULL, NULL))
		return "";
	return dwarf_formstring(dwarf_attr_integrate(&unit, name, &attribute)) ?: "";
}

static const char *normalize(struct arena *arena, const char *path)
{
	struct strings parts = {};
	size_t kept = 0;
	ARENA(scratch);

	strings__split(&scratch, arena__strdup(&scratch, path), "/", &parts);
	vec_for_each(part, &parts) {
		if (streq(*part, "..") && kept && !streq(parts.items[kept - 1], ".."))
			kept--;
		else if (!streq(*part, "."))
			parts.items[kept++] = *part;
	}
	parts.count = kept;
	return arena__printf(arena, "%s%s", *path == '/' ? "/" : "",
			     strings__join(&scratch, &parts, "/"));
}

const char *source_path(struct arena *arena, Dwarf_Die *die_in_unit, const char *name)
{
	const char *directory = unit_string(die_in_unit, DW_AT_comp_dir);
	const char *rest = skip_prefix(name, directory);
	STRBUF(path);

	/* libdw has put the directory before the names that had none. */
	if (*name != '/' && *directory && !(rest && *rest == '/'))
		strbuf__addf(&path, "%s/", directory);
	strbuf__add(&path, name);
	return normalize(arena, strbuf__str(&path));
}

const char *source_path_tail(struct arena *arena, const char *path)
{
	path = normalize(arena, path);
	while (starts_with(path, "../"))
		path += 3;
	return path;
}

static bool is_plain_file(const char *path, struct stat *status)
{
	return !stat(path, status) && S_ISREG(status->st_mode);
}

/* The tree under @root may start at any folder of the path that was compiled. */
static const char *find_under(struct arena *arena, const char *root, const char *path)
{
	struct stat status;

	for (const char *tail = path; tail; tail = strchr(tail, '/')) {
		const char *candidate;

		tail += *tail == '/';
		candidate =
			arena__printf(arena, "%s%s%s", root, ends_with(root, "/") ? "" : "/", tail);
		if (is_plain_file(candidate, &status))
			return candidate;
	}
	return NULL;
}

static bool is_newer(const struct target *target, const struct stat *status)
{
	return target->debug_file && status->st_mtime > target->debug_file->status.st_mtime;
}

static const char *find_in_place(struct target *target, const char *path, bool is_needed)
{
	struct context *context = target->context;
	const char *moved = arena__printf(context->arena, "%s/%s", context->symfs, path);
	struct stat status;

	if (*context->symfs && is_plain_file(moved, &status))
		return normalize(context->arena, moved);
	if (!is_plain_file(path, &status))
		return is_needed ? target__fetch_source(target, path) : NULL;
	if (is_needed && target->debug_file == target->file && is_newer(target, &status))
		context__warn(context, "%s is newer than %s, so its lines may have moved.", path,
			      target->file->path);
	return path;
}

/* As compilers count them: a line ends in LF, CR LF or CR. */
static void split_lines(struct arena *arena, char *text, size_t size, struct strings *lines)
{
	char *end = text + size;

	for (char *c = text; (c = memchr(c, '\0', end - c));)
		*c = ' ';
	if (starts_with(text, "\xef\xbb\xbf"))
		text += 3;
	while (text < end) {
		char *stop = text + strcspn(text, "\r\n");

		vec__push(arena, lines, text);
		text = stop + (starts_with(stop, "\r\n") ? 2 : 1);
		*stop = '\0';
	}
}

struct error *source__read(struct target *target, const char *path, bool is_needed,
			   struct source *source)
{
	const char *root = target->context->source_root;
	struct arena *arena = target->context->arena;
	struct stat status;
	size_t size;
	char *text;

	*source = (struct source){ root ? find_under(arena, root, path) :
					  find_in_place(target, path, is_needed) };
	if (!source->path && root)
		return error__hint(
			error__new(ENOENT, "Failed to find source file path."),
			"Tried %s under %s, with and without its leading folders. Give -s the top of the source tree.",
			path, root);
	if (!source->path)
		return target__explain_no_source(
			target,
			error__hint(error__new(ENOENT, "Failed to find source file path."),
				    "Tried %s. Say where the source tree is with -s DIR.", path));
	if (stat(source->path, &status))
		return error__errno(errno, "Failed to open %s", source->path);
	if (status.st_size > MAX_SOURCE_SIZE)
		return error__new(EFBIG, "%s is larger than %d MiB, the limit for a source file.",
				  source->path, MAX_SOURCE_SIZE >> 20);
	if (!status.st_size) /* as files in /proc claim to be, some of which never end */
		return error__new(ENODATA, "The source file %s is empty.", source->path);
	TRY(file__read(arena, source->path, &text, &size));
	source->md5 = md5_of(text, size);
	source->is_newer = is_newer(target, &status);
	split_lines(arena, text, size, &source->lines);
	return NULL;
}

struct sources *target__sources(struct target *target)
{
	if (!target->sources) {
		target->sources = arena__new(target->context->arena, struct sources);
		target->sources->target = target;
	}
	return target->sources;
}

const struct source *sources__get(struct sources *sources, const char *path)
{
	struct arena *arena = sources->target->context->arena;
	struct source *source = strmap__get(&sources->by_path, path);

	if (source)
		return source;
	source = arena__new(arena, struct source);
	error__ignore(source__read(sources->target, path, false, source));
	strmap__set(arena, &sources->by_path, arena__strdup(arena, path), source);
	return source;
}
