// SPDX-License-Identifier: GPL-2.0
/* Joins a skeleton unit with the unit that -gsplit-dwarf has split off. */
#include <errno.h>
#include <limits.h>

#include "util/base/file.h"
#include "util/base/idmap.h"
#include "util/base/log.h"
#include "util/base/memory.h"
#include "util/base/message.h"
#include "util/base/string.h"
#include "util/dwarf/debuginfo.h"
#include "util/dwarf/split-file.h"
#include "util/elf/rebuild.h"

struct split_dwarf {
	struct split_file *package; /* NULL if there is none */
	const char *package_path;
	struct strmap units;	/* by the skeleton's offset: a Dwarf_Die, without addr if missing */
	struct idmap skeletons; /* the reverse, by the Dwarf_CU of the split unit */
	struct elf_file *padded; /* made on need: the file with room at the end of .debug_str */
	Dwarf *padded_dwarf;
	bool has_warned;
};

static const char *unit_string(Dwarf_Die *unit, unsigned int name)
{
	Dwarf_Attribute attribute;

	return dwarf_formstring(dwarf_attr(unit, name, &attribute));
}

static const char *dwo_name(Dwarf_Die *skeleton)
{
	return unit_string(skeleton, DW_AT_dwo_name) ?: unit_string(skeleton, DW_AT_GNU_dwo_name);
}

static void find_package(struct debuginfo *debuginfo, struct split_dwarf *split)
{
	const char *debug_path = debuginfo->file->path;
	int stem = (int)(strlen(debug_path) - (ends_with(debug_path, ".debug") ? 6 : 0));
	const char *paths[] = {
		arena__printf(debuginfo->arena, "%s.dwp", debuginfo->image->path),
		arena__printf(debuginfo->arena, "%.*s.dwp", stem, debug_path),
		arena__printf(debuginfo->arena, "%s.dwp", debug_path),
	};

	split->package_path = paths[0];
	for (size_t i = 0; i < ARRAY_SIZE(paths) && !split->package; i++) {
		struct error *error;

		if (!file__exists(paths[i]))
			continue;
		split->package_path = paths[i];
		error = split_file__open(debuginfo->arena, paths[i], &split->package);
		if (error)
			context__warn(debuginfo->context, "%-s", error__text(error));
		error__free(error);
	}
}

/*
 * The .dwo name of @skeleton, if it lies in @file's .debug_str, @size bytes or more from the end.
 */
static u8 *name_with_room(const struct elf_file *file, Dwarf_Die *skeleton, size_t size)
{
	GElf_Shdr strings;
	uintptr_t offset;

	if (!elf_file__section(file, ".debug_str", &strings) || strings.sh_type != SHT_PROGBITS)
		return NULL;
	offset = (uintptr_t)dwo_name(skeleton) - (uintptr_t)file->bytes - strings.sh_offset;
	if (offset >= strings.sh_size || size > strings.sh_size - offset)
		return NULL;
	return file->bytes + strings.sh_offset + offset;
}

static struct error *pad_strings(struct debuginfo *debuginfo, struct split_dwarf *split)
{
	Elf_Data *strings = elf_file__section_data(debuginfo->file, ".debug_str");
	struct new_section longer;
	GElf_Shdr header;

	if (!strings || split->padded)
		return NULL;
	longer = (struct new_section){ elf_file__section(debuginfo->file, ".debug_str", &header),
				       strings->d_size + PATH_MAX };
	TRY(elf_file__rebuild(debuginfo->file, debuginfo->arena, &longer, 1, &split->padded));
	memcpy(longer.content, strings->d_buf, strings->d_size);
	return open_dwarf(debuginfo->arena, split->padded, &split->padded_dwarf);
}

/*
 * libdw cannot be handed a split unit: it opens the file that the skeleton names. So for the length
 * of one call, that name is overwritten with @path in our private image of the file.
 */
static bool link_unit(struct debuginfo *debuginfo, Dwarf_Die skeleton, const char *path,
		      Dwarf_Die *unit)
{
	struct split_dwarf *split = debuginfo->split;
	char *absolute __free = *path == '/' ? NULL : realpath(path, NULL);
	size_t size = strlen(absolute ?: path) + 1;
	u8 *name = name_with_room(debuginfo->file, &skeleton, size), saved[PATH_MAX];

	if (!name && !error__ignore(pad_strings(debuginfo, split)) &&
	    dwarf_offdie(split->padded_dwarf, dwarf_dieoffset(&skeleton), &skeleton))
		name = name_with_room(split->padded, &skeleton, size);
	if (!name || size > PATH_MAX)
		return false;
	memcpy(saved, name, size);
	memcpy(name, absolute ?: path, size);
	dwarf_cu_info(skeleton.cu, NULL, NULL, NULL, unit, NULL, NULL, NULL);
	memcpy(name, saved, size);
	return unit->addr;
}

static void add_beside(struct arena *arena, const char *file, const char *name,
		       struct strings *paths)
{
	const char *path =
		arena__printf(arena, "%.*s%s", (int)(path_basename(file) - file), file, name);

	if (!strings__contains(paths, path))
		vec__push(arena, paths, path);
}

static void list_dwo_paths(struct debuginfo *debuginfo, struct arena *arena, Dwarf_Die *skeleton,
			   struct strings *paths)
{
	const char *name = dwo_name(skeleton), *directory = unit_string(skeleton, DW_AT_comp_dir);
	const char *built;

	if (!name)
		return;
	built = *name == '/' || !directory ? name : arena__printf(arena, "%s/%s", directory, name);
	if (debuginfo->image->root && *built == '/')
		vec__push(arena, paths,
			  arena__printf(arena, "%s%s", debuginfo->image->root, built));
	vec__push(arena, paths, built);
	if (*name != '/')
		add_beside(arena, debuginfo->image->path, name, paths);
	add_beside(arena, debuginfo->image->path, path_basename(name), paths);
	add_beside(arena, debuginfo->file->path, path_basename(name), paths);
}

static bool link_from(struct debuginfo *debuginfo, struct split_file *file, Dwarf_Die *skeleton,
		      Dwarf_Die *unit)
{
	const char *path = NULL;
	uint64_t id;

	if (file && !dwarf_cu_info(skeleton->cu, NULL, NULL, NULL, NULL, &id, NULL, NULL))
		path = split_file__show_unit(file, id);
	return path && link_unit(debuginfo, *skeleton, path, unit);
}

/* Says in @report what became of each path. */
static bool link_from_dwo(struct debuginfo *debuginfo, Dwarf_Die *skeleton, Dwarf_Die *unit,
			  struct strbuf *report)
{
	struct strings paths = {};
	ARENA(scratch);

	list_dwo_paths(debuginfo, &scratch, skeleton, &paths);
	vec_for_each(path, &paths) {
		struct split_file *file;
		struct error *error = split_file__open(&scratch, *path, &file);

		if (!error && link_from(debuginfo, file, skeleton, unit))
			return true;
		if (error && error->code != ENOENT)
			message__addf(report, "\n   %-s", error__text(error));
		else
			message__addf(report, "\n   %s%s", *path,
				      error ? "" : " (from another build)");
		error__free(error);
	}
	return false;
}

static void find_unit(struct debuginfo *debuginfo, Dwarf_Die *skeleton, Dwarf_Die *unit)
{
	struct split_dwarf *split = debuginfo->split;
	bool lacks_types = split->package && split_file__loses_types(split->package);
	STRBUF(report);

	if (!lacks_types && link_from(debuginfo, split->package, skeleton, unit))
		return;
	if (link_from_dwo(debuginfo, skeleton, unit, &report))
		return;
	if (lacks_types && link_from(debuginfo, split->package, skeleton, unit)) {
		context__warn(
			debuginfo->context,
			"elfutils cannot read the type units in %s, so structures are unavailable.\n That takes elfutils 0.191 and an uncompressed package. Keep the .dwo files, or build without -fdebug-types-section.",
			split->package_path);
		return;
	}
	pr_debug("Failed to find %s\n", dwo_name(skeleton) ?: "a split unit");
	if (!split->has_warned)
		context__qualify(
			debuginfo->context, NULL,
			"Split DWARF of %s is missing, so some inlined calls and variables cannot be found.\n Looked for the first missing unit in:%-s\n   %s%s",
			debuginfo->image->path, strbuf__str(&report), split->package_path,
			split->package ? " (from another build)" : "");
	split->has_warned = true;
}

static void release_skeletons(void *split)
{
	idmap__release(&((struct split_dwarf *)split)->skeletons, NULL);
}

static void note_skeleton(struct debuginfo *debuginfo, const Dwarf_Die *unit,
			  const Dwarf_Die *skeleton)
{
	Dwarf_Die *copy = arena__new(debuginfo->arena, Dwarf_Die);

	*copy = *skeleton;
	idmap__set(&debuginfo->split->skeletons, (uintptr_t)unit->cu, copy);
}

const Dwarf_Die *debuginfo__skeleton_of(const struct debuginfo *debuginfo, const Dwarf_Die *die)
{
	return debuginfo->split ? idmap__get(&debuginfo->split->skeletons, (uintptr_t)die->cu) :
				  NULL;
}

bool debuginfo__split_unit(struct debuginfo *debuginfo, Dwarf_Die *skeleton, Dwarf_Die *result)
{
	struct arena *arena = debuginfo->arena;
	const char *key = arena__printf(arena, "%llx", (u64)dwarf_dieoffset(skeleton));
	Dwarf_Die *unit;

	if (!debuginfo->split) {
		debuginfo->split = arena__new(arena, struct split_dwarf);
		arena__on_release(arena, release_skeletons, debuginfo->split);
		find_package(debuginfo, debuginfo->split);
	}
	unit = strmap__get(&debuginfo->split->units, key);
	if (!unit) {
		unit = arena__new(arena, Dwarf_Die);
		find_unit(debuginfo, skeleton, unit);
		strmap__set(arena, &debuginfo->split->units, key, unit);
		if (unit->addr)
			note_skeleton(debuginfo, unit, skeleton);
	}
	*result = *unit;
	return unit->addr;
}
