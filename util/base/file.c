// SPDX-License-Identifier: GPL-2.0
#include "util/base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

#include "util/base/strbuf.h"

#define MAX_TEXT_SIZE (256U << 20)

void close_descriptor(const int *fd)
{
	if (*fd >= 0)
		close(*fd);
}

struct error *file__read_fd(struct arena *arena, int fd, const char *name, char **text,
			    size_t *size)
{
	STRBUF(content);
	char chunk[65536];
	ssize_t length;

	while ((length = read(fd, chunk, sizeof(chunk))) != 0) {
		if (length < 0 && errno == EINTR)
			continue;
		if (length < 0)
			return error__errno(errno, "Failed to read %s", name);
		if (content.length + length > MAX_TEXT_SIZE)
			return error__new(EFBIG, "%s is larger than %u MB.", name,
					  MAX_TEXT_SIZE >> 20);
		strbuf__add_bytes(&content, chunk, length);
	}
	if (size)
		*size = content.length;
	*text = strbuf__detach(&content);
	arena__on_release(arena, free, *text);
	return NULL;
}

struct error *file__read(struct arena *arena, const char *path, char **text, size_t *size)
{
	int fd __close = open(path, O_RDONLY | O_CLOEXEC);

	if (fd < 0)
		return error__errno(errno, "Failed to open %s", path);
	return file__read_fd(arena, fd, path, text, size);
}

bool file__exists(const char *path)
{
	return !access(path, F_OK);
}

size_t file__write_at(int fd, const void *bytes, size_t size, u64 offset)
{
	size_t done = 0;

	while (done < size) {
		ssize_t written =
			pwrite(fd, (const u8 *)bytes + done, size - done, (off_t)(offset + done));

		if (written > 0)
			done += written;
		else if (!written || errno != EINTR)
			break;
	}
	return done;
}

void allow_many_descriptors(void)
{
	struct rlimit limit;

	if (getrlimit(RLIMIT_NOFILE, &limit))
		return;
	limit.rlim_cur = limit.rlim_max;
	setrlimit(RLIMIT_NOFILE, &limit);
}
