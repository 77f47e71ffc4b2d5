// SPDX-License-Identifier: GPL-2.0
#include "util/plan/file.h"

#include <errno.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "util/base/file.h"
#include "util/base/memory.h"
#include "util/base/string.h"
#include "util/plan/saved.h"

struct error *plan_file__check_replaceable(struct arena *arena, const char *path)
{
	struct stat status;
	char *text;

	if (stat(path, &status) || !S_ISREG(status.st_mode) || !status.st_size)
		return NULL;
	if (status.st_size <= MAX_PLAN_SIZE &&
	    !error__ignore(file__read(arena, path, &text, NULL)) &&
	    strstr(text, "\"" PLAN_FORMAT "\""))
		return NULL;
	return error__new(EEXIST, "%s exists and is not a plan. Remove it, or choose another name.",
			  path);
}

static bool write_and_close(FILE *stream, const char *text)
{
	bool is_written = stream && fputs(text, stream) >= 0;

	return stream && !fclose(stream) && is_written;
}

static bool names_descriptor(const char *path)
{
	return starts_with(path, "/dev/std") || starts_with(path, "/dev/fd/") ||
	       starts_with(path, "/proc/");
}

/*
 * The name to rename a draft to. NULL for a pipe, a device, a descriptor or a link to nothing.
 * stat() lets the kernel judge whether a link may be followed.
 */
static const char *replaceable_name(struct arena *arena, const char *path)
{
	struct stat wanted, found;
	char *real __free = NULL;

	if (lstat(path, &found) || S_ISREG(found.st_mode))
		return path;
	if (names_descriptor(path) || stat(path, &wanted) || !S_ISREG(wanted.st_mode))
		return NULL;
	real = realpath(path, NULL);
	if (!real || lstat(real, &found) || found.st_dev != wanted.st_dev ||
	    found.st_ino != wanted.st_ino)
		return NULL;
	return arena__strdup(arena, real);
}

static bool replace_file(struct arena *arena, const char *name, const char *text)
{
	const char *draft = arena__printf(arena, "%s.%d.tmp", name, getpid());
	FILE *stream = fopen(draft, "wxe");
	struct stat old;
	int code;

	if (!stream)
		return false;
	if (!stat(name, &old))
		fchmod(fileno(stream), old.st_mode & ACCESSPERMS);
	if (write_and_close(stream, text) && !rename(draft, name))
		return true;
	code = errno;
	unlink(draft);
	errno = code;
	return false;
}

struct error *plan_file__write(struct arena *arena, const char *path, const char *text)
{
	const char *name = replaceable_name(arena, path);

	if (name ? replace_file(arena, name, text) : write_and_close(fopen(path, "we"), text))
		return NULL;
	return error__errno(errno, "Failed to write %s", path);
}
