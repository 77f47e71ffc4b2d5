// SPDX-License-Identifier: GPL-2.0
#include "util/dwarf/unit-files.h"

#include "util/base/string.h"

static bool libdw_finds_file(Dwarf_Die *unit, const char *path)
{
	Dwarf_Files *files;
	size_t count;

	if (dwarf_getsrcfiles(unit, &files, &count))
		return false;
	while (count--) {
		if (path_tail_matches(dwarf_filesrc(files, count, NULL, NULL) ?: "", path))
			return true;
	}
	return false;
}

/* Many files share a last component, and libdw reads a whole line table to list its files. */
bool units__has_file(struct units *units, u32 number, Dwarf_Die *unit, const char *path)
{
	const char *wanted = path_basename(path);
	struct scanned_paths paths;
	ARENA(scratch);

	if (!scanner__paths(units->scanner, units->file.unit_offsets[number], &paths))
		return libdw_finds_file(unit, path);
	vec_for_each(known, &paths) {
		if (streq(path_basename(known->name), wanted) &&
		    path_tail_matches(known->folder ? arena__printf(&scratch, "%s/%s",
								    known->folder, known->name) :
						      known->name,
				      path))
			return true;
	}
	return false;
}

struct file_scan {
	const struct units *units;
	const char *basename;
	bool *is_about;
};

static void scan_for_file(void *shared, struct scanner *scanner, struct arena *arena __maybe_unused,
			  size_t worker __maybe_unused, u32 number)
{
	const struct file_scan *scan = shared;

	scan->is_about[number] = scanner__may_be_about(
		scanner, scan->units->file.unit_offsets[number], scan->basename);
}

const bool *units__about_file(struct units *units, struct arena *arena, const char *path)
{
	struct file_scan scan = { units, path_basename(path),
				  arena__alloc(arena, units->file.unit_count, sizeof(bool)) };
	ARENA(scratch);

	error__ignore(units__relocate_all(units));
	units__scan(units, &scratch, (struct unit_scan){ scan_for_file, &scan });
	return scan.is_about;
}
