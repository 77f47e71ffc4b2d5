// SPDX-License-Identifier: GPL-2.0
#include "util/debuginfo/search.h"

#include <elfutils/libdwelf.h>
#include <errno.h>
#include <zlib.h>

#include "util/base/memory.h"
#include "util/base/string.h"
#include "util/debuginfo/server.h"
#include "util/elf/note.h"

#define DEBUG_DIRECTORY "/usr/lib/debug"

/* What one file must be, and the best so far. */
struct hunt {
	struct debug_search *search;
	const char *build_id;	      /* may be NULL */
	const char *owner;	      /* of the build ID, for messages */
	const struct elf_file *image; /* if there is one to pair with */
	const char *checksum;	      /* for a DWARF 5 supplement, which has no build ID */
	bool is_supplement;

	struct elf_file *found;
	struct elf_file *symbols_only;
};

struct error *check_build_id(const struct elf_file *file, const char *build_id, const char *owner)
{
	if (streq_or_null(file->build_id, build_id))
		return NULL;
	return error__new(ESTALE, "%s is from another build than %s: its build ID is %s, not %s.",
			  file->path, owner, file->build_id ?: "missing", build_id ?: "missing");
}

/* .gnu_debuglink, one of the sections in which a file names another. */
struct debug_link {
	const char *name; /* has no folders */
	u32 checksum;	  /* CRC-32 of the whole debug file */
};

/* .gnu_debugaltlink, or DWARF 5's .debug_sup, which the supplement has too. */
struct supplement_link {
	const char *name;
	const char *id; /* hexadecimal */
	bool is_build_id;
};

#define SUP_HEADER_SIZE 3 /* the version, and whether this is the supplement */

static bool read_debug_link(const struct elf_file *file, struct debug_link *link)
{
	link->name = dwelf_elf_gnu_debuglink(file->elf, &link->checksum);
	return link->name && *link->name && !strchr(link->name, '/');
}

/* Not dwelf_dwarf_gnu_debugaltlink(): the supplement is needed before libdw is opened. */
static bool read_supplement_link(struct arena *arena, const struct elf_file *file,
				 struct supplement_link *link)
{
	Elf_Data *data = elf_file__section_data(file, ".gnu_debugaltlink");
	const u8 *end, *id;

	link->is_build_id = data;
	data = data ?: elf_file__section_data(file, ".debug_sup");
	if (!data || data->d_size <= SUP_HEADER_SIZE)
		return false;
	end = (const u8 *)data->d_buf + data->d_size;
	link->name = (const char *)data->d_buf + (link->is_build_id ? 0 : SUP_HEADER_SIZE);
	id = memchr(link->name, 0, end - (const u8 *)link->name);
	if (!id || end - id < 4)
		return false;
	/* In .debug_sup the ID's length comes first. */
	id += link->is_build_id ? 1 : 2;
	link->id = format_build_id(arena, id, end - id);
	return link->id;
}

struct error *check_debug_file(const struct elf_file *file, const struct elf_file *image)
{
	struct debug_link link;
	u32 checksum;

	if (file->arch != image->arch)
		return error__new(ENOEXEC, "%s is for %s, but %s is for %s.", file->path,
				  file->arch->name, image->path, image->arch->name);
	TRY(check_build_id(file, image->build_id, image->path));
	if (image->build_id || !read_debug_link(image, &link))
		return NULL;
	checksum = crc32_z(0, file->bytes, file->size);
	if (checksum != link.checksum)
		return error__new(
			ESTALE, "%s is from another build than %s: its checksum is %08x, not %08x.",
			file->path, image->path, checksum, link.checksum);
	return NULL;
}

static struct error *check_candidate(const struct hunt *hunt, const struct elf_file *file)
{
	struct arena *arena = hunt->search->context->arena;
	struct supplement_link own;

	if (hunt->image)
		return check_debug_file(file, hunt->image);
	if (!hunt->checksum)
		return hunt->build_id ? check_build_id(file, hunt->build_id, hunt->owner) : NULL;
	if (read_supplement_link(arena, file, &own) && streq(own.id, hunt->checksum))
		return NULL;
	return error__new(ESTALE, "%s is from another build than %s.", file->path, hunt->owner);
}

static void remember(struct debug_search *search, struct strings *list, const char *text)
{
	if (!strings__contains(list, text))
		vec__push(search->context->arena, list,
			  arena__strdup(search->context->arena, text));
}

static void try_file(struct hunt *hunt, const char *path)
{
	struct debug_search *search = hunt->search;
	struct elf_symtab symtab;
	struct elf_file *file;
	struct error *error;

	if (hunt->found || !path || (hunt->image && streq(path, hunt->image->path)))
		return;
	error = elf_file__open(search->context->arena, path, &file) ?: check_candidate(hunt, file);
	if (error && error->code != ENOENT && error->code != ENOTDIR)
		remember(search, &search->refusals, error__text(error));
	else if (!error && (hunt->is_supplement || elf_file__has_dwarf(file)))
		hunt->found = file;
	else
		remember(search, &search->absent, path);
	if (!error && !hunt->symbols_only && elf_symtab__open(&symtab, file, SHT_SYMTAB))
		hunt->symbols_only = file;
	error__free(error);
}

#define try_path(hunt, ...) \
	try_file(hunt, arena__printf((hunt)->search->context->arena, __VA_ARGS__))

static void try_build_id(struct hunt *hunt, const char *root)
{
	if (hunt->build_id)
		try_path(hunt, "%s" DEBUG_DIRECTORY "/.build-id/%.2s/%s.debug", root,
			 hunt->build_id, hunt->build_id + 2);
}

static void try_server(struct hunt *hunt)
{
	struct debug_search *search = hunt->search;
	struct error *error;
	struct stat status;
	const char *path;

	error = search->stays_local ?
			NULL :
			debug_server__fetch_debug_file(search->context, hunt->build_id, &path);
	if (search->stays_local || (error && error->code == ETIME)) {
		path = debug_server__cached_path(search->context->arena, hunt->build_id);
		/* An empty file records that the server had none. */
		if (path && (stat(path, &status) || !status.st_size))
			path = NULL;
		if (path && error__ignore(error))
			error = NULL;
	}
	if (error)
		remember(search, error->code == ENOENT ? &search->absent : &search->refusals,
			 error__text(error));
	else
		try_file(hunt, path);
	error__free(error);
}

static struct elf_file *try_server_last(struct hunt *hunt)
{
	if (!hunt->found && hunt->build_id && debug_server__is_set())
		try_server(hunt);
	return hunt->found ?: hunt->symbols_only;
}

struct elf_file *debug_search__vmlinux(struct debug_search *search, const char *release,
				       const char *build_id)
{
	static const char *const places[][2] = {
		{ DEBUG_DIRECTORY "/boot/vmlinux-", "" },
		{ DEBUG_DIRECTORY "/lib/modules/", "/vmlinux" },
		{ DEBUG_DIRECTORY "/boot/vmlinux-", ".debug" },
		{ DEBUG_DIRECTORY "/usr/lib/modules/", "/vmlinux.debug" },
		{ "/lib/modules/", "/build/vmlinux" },
		{ "/boot/vmlinux-", "" },
	};
	struct hunt hunt = { search, build_id, "the running kernel" };
	const char *root = search->context->symfs;

	try_file(&hunt, search->given);
	for (size_t i = 0; i < ARRAY_SIZE(places); i++)
		try_path(&hunt, "%s%s%s%s", root, places[i][0], release, places[i][1]);
	try_build_id(&hunt, root);
	if (build_id) {
		try_path(&hunt, "%s/boot/vmlinux", root);
		try_file(&hunt, "./vmlinux");
	}
	return try_server_last(&hunt);
}

struct elf_file *debug_search__by_build_id(struct debug_search *search, const char *build_id)
{
	struct hunt hunt = { search, build_id, "the loaded module" };

	if (!build_id)
		return NULL;
	try_file(&hunt, search->given);
	try_build_id(&hunt, search->context->symfs);
	return try_server_last(&hunt);
}

static const char *directory_of(struct arena *arena, const char *path)
{
	return arena__strndup(arena, path, path_basename(path) - path);
}

/* Debug packages mirror the path of the plain file, from before /lib moved into /usr or after. */
static void try_mirrored(struct hunt *hunt, const char *root, const char *path)
{
	const char *outside_usr = starts_with(path, "/usr/") ? path + strlen("/usr") : path;
	const char *extension = hunt->image->was_compressed ? strrchr(outside_usr, '.') : NULL;
	int length = (int)(extension ? (size_t)(extension - outside_usr) : strlen(outside_usr));

	for (int i = 0; *path == '/' && i < 4; i++)
		try_path(hunt, "%s" DEBUG_DIRECTORY "%s%.*s%s", root, i & 2 ? "/usr" : "", length,
			 outside_usr, i & 1 ? ".debug" : "");
	/* Ubuntu's debug file of NAME.ko.zst has that very name. */
	for (int i = 0; *path == '/' && extension && i < 2; i++)
		try_path(hunt, "%s" DEBUG_DIRECTORY "%s%s", root, i ? "/usr" : "", outside_usr);
}

/* @path is the image's, as seen from @root. */
static void try_under_root(struct hunt *hunt, const char *root, const char *path)
{
	const char *directory = directory_of(hunt->search->context->arena, path);
	struct debug_link link;

	try_build_id(hunt, root);
	if (read_debug_link(hunt->image, &link) && *path == '/')
		try_path(hunt, "%s" DEBUG_DIRECTORY "%s%s", root, directory, link.name);
	if (hunt->build_id)
		try_mirrored(hunt, root, path);
}

static void try_beside(struct hunt *hunt, const char *path)
{
	const char *directory = directory_of(hunt->search->context->arena, path);
	struct debug_link link;

	if (!read_debug_link(hunt->image, &link))
		return;
	try_path(hunt, "%s%s", directory, link.name);
	try_path(hunt, "%s.debug/%s", directory, link.name);
}

struct elf_file *debug_search__for_image(struct debug_search *search, const struct elf_file *image)
{
	struct hunt hunt = { search, image->build_id, image->path, image };
	const char *symfs = search->context->symfs;
	const char *path = elf_file__path_under(image, symfs);

	try_file(&hunt, search->given);
	if (image->root) {
		try_beside(&hunt, arena__printf(search->context->arena, "%s%s", image->root, path));
		try_under_root(&hunt, image->root, path);
	} else {
		try_beside(&hunt, image->path);
	}
	try_under_root(&hunt, symfs, path);
	return try_server_last(&hunt);
}

static void try_supplement_paths(struct hunt *hunt, const struct elf_file *image,
				 const struct elf_file *debug_file, const char *name)
{
	struct context *context = hunt->search->context;
	/* A relative name counts from the real file, not from its link under .build-id. */
	char *real __free = realpath(debug_file->path, NULL);
	const char *directory = directory_of(context->arena, debug_file->path);

	if (*name != '/') {
		try_path(hunt, "%s%s", directory, name);
		try_path(hunt, "%s%s", directory_of(context->arena, real ?: debug_file->path),
			 name);
	} else {
		if (image->root)
			try_path(hunt, "%s%s", image->root, name);
		try_path(hunt, "%s%s", context->symfs, name);
	}
	if (image->root)
		try_build_id(hunt, image->root);
	try_build_id(hunt, context->symfs);
	try_path(hunt, "%s%s", directory, path_basename(name));
}

struct error *debug_search__supplement(struct debug_search *search, const struct elf_file *image,
				       const struct elf_file *debug_file, struct elf_file **result)
{
	struct debug_search own = { search->context, .stays_local = search->stays_local };
	struct hunt hunt = { &own, .owner = debug_file->path, .is_supplement = true };
	struct supplement_link link;

	*result = NULL;
	if (!read_supplement_link(search->context->arena, debug_file, &link))
		return NULL;
	if (link.is_build_id)
		hunt.build_id = link.id;
	else
		hunt.checksum = link.id;
	try_supplement_paths(&hunt, image, debug_file, link.name);
	*result = try_server_last(&hunt);
	if (*result)
		return NULL;
	return debug_search__report(
		&own, error__new(ENODATA, "dwz has moved part of %s to %s, which is missing.",
				 debug_file->path, link.name));
}

void debug_search__warn(const struct debug_search *search)
{
	/* target__check_choice() makes an error of the file that the user gave. */
	for (size_t i = 0; !search->given && i < search->refusals.count; i++)
		context__warn(search->context, "%-s", search->refusals.items[i]);
}

struct error *debug_search__report(const struct debug_search *search, struct error *error)
{
	if (search->absent.count)
		error__hint(error, "Looked in:");
	vec_for_each(place, &search->absent)
		error__append(error, "\n   %s", *place);
	vec_for_each(refusal, &search->refusals)
		error__hint(error, "%-s", *refusal);
	return error;
}
