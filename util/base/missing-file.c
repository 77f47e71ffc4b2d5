// SPDX-License-Identifier: GPL-2.0
#include "util/base/missing-file.h"

#include <dirent.h>
#include <errno.h>

#include "util/base/string.h"
#include "util/base/suggest.h"

struct error *advise_on_path(struct error *error, const char *path)
{
	const char *name = path_basename(path), *folder;
	struct strings names = {};
	DIR *entries;
	ARENA(scratch);

	if (!error || error->code != ENOENT)
		return error;
	folder = name == path ? "." : arena__strndup(&scratch, path, name - path);
	entries = opendir(folder);
	if (!entries)
		return error__hint(error, "There is no folder %s. Check the path.", folder);
	for (struct dirent *entry; (entry = readdir(entries));) {
		if (*entry->d_name != '.' && !streq(entry->d_name, name))
			vec__push(&scratch, &names, arena__strdup(&scratch, entry->d_name));
	}
	closedir(entries);
	error = error__suggest_from(error, name, &names);
	return error->hint ? error : error__hint(error, "Check the path.");
}
