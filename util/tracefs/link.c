// SPDX-License-Identifier: GPL-2.0
#include "util/tracefs/link.h"

#include <errno.h>
#include <unistd.h>

#include "util/base/string.h"
#include "util/kernel/tracefs.h"
#include "util/syntax/definition.h"
#include "util/target/procfs.h"

#define LINK_PREFIX "link-"

struct error *path_for_tracefs(struct context *context, const char *path, const char **word)
{
	struct error *error;
	const char *folder;

	*word = path;
	if (is_tracefs_word(path))
		return NULL;
	error = tracefs__state_folder(context, !context->is_rehearsal, &folder);
	if (context->is_rehearsal) {
		error__ignore(error);
		*word = arena__printf(context->arena, "%s/" LINK_PREFIX "%08x", folder,
				      hash_bytes(path, strlen(path)));
		return NULL;
	}
	for (u32 number = hash_bytes(path, strlen(path)); !error; number++) {
		*word = arena__printf(context->arena, "%s/" LINK_PREFIX "%08x", folder, number);
		if (symlink(path, *word) && errno != EEXIST)
			error = error__errno(errno, "Failed to create %s", *word);
		else if (streq_or_null(read_link(context->arena, *word), path))
			return NULL;
	}
	return error__prepend(
		error, "tracefs cannot quote white space or '#', so '%s' needs a link.\n ", path);
}

const char *path_from_tracefs(struct context *context, const char *word)
{
	const char *folder;

	if (!starts_with(path_basename(word), LINK_PREFIX) ||
	    error__ignore(tracefs__state_folder(context, false, &folder)) ||
	    !starts_with(word, folder))
		return word;
	return read_link(context->arena, word) ?: word;
}
