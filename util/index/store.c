// SPDX-License-Identifier: GPL-2.0
#include "util/index/store.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

#include "util/base/file.h"
#include "util/base/log.h"
#include "util/base/private-folder.h"
#include "util/base/string.h"
#include "util/base/strmap.h"
#include "util/base/vec.h"

#define SUFFIX ".index"
#define UNFINISHED_SUFFIX ".index-new"
#define MAX_TOTAL_SIZE (256ULL << 20)
/* Each save lists the folder, and this keeps that quick. */
#define MAX_FILES 1024
#define HOUR 3600

struct stored_file {
	const char *name;
	time_t used;
	u64 size;
};

static int open_folder(struct arena *arena, bool create)
{
	return private_folder__open(private_folder__path(arena, "XDG_CACHE_HOME", ".cache"),
				    create);
}

int index_store__open(const char *name)
{
	ARENA(scratch);
	int folder __close = open_folder(&scratch, false), fd;
	struct stat status;

	if (folder < 0)
		return -1;
	fd = openat(folder, arena__printf(&scratch, "%s" SUFFIX, name),
		    O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK);
	if (fd < 0)
		return -1;
	if (fstat(fd, &status) || !S_ISREG(status.st_mode) || !is_ours_alone(&status)) {
		pr_debug("Not using the index %s: another user can write to it.\n", name);
		close(fd);
		return -1;
	}
	/* Eviction goes by this time, as many file systems keep no time of access. */
	if (time(NULL) - status.st_mtime > HOUR)
		futimens(fd, NULL);
	return fd;
}

/* Nanoseconds, which are never 0; or 0 if the boot has no ID. */
static long seal_of_boot(void)
{
	int fd __close = open("/proc/sys/kernel/random/boot_id", O_RDONLY | O_CLOEXEC);
	char id[64];
	ssize_t length = fd < 0 ? 0 : read(fd, id, sizeof(id));

	return length > 0 ? (long)(hash_bytes(id, length) % 999999999) + 1 : 0;
}

void index_store__seal(int fd)
{
	const struct timespec times[] = { { 0, UTIME_OMIT }, { time(NULL), seal_of_boot() } };

	futimens(fd, times);
}

bool index_store__is_sealed(int fd)
{
	struct stat status;

	return !fstat(fd, &status) && status.st_mtim.tv_nsec &&
	       status.st_mtim.tv_nsec == seal_of_boot();
}

static int compare_most_recent_first(const void *a, const void *b)
{
	return COMPARE(((const struct stored_file *)b)->used,
		       ((const struct stored_file *)a)->used);
}

/* Makes room for @needed bytes, and clears up after runs that were killed while they wrote. */
static void evict(struct arena *arena, int folder, u64 needed)
{
	int fd = openat(folder, ".", O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	DIR *listing = fd < 0 ? NULL : fdopendir(fd);
	VEC(struct stored_file) files = {};
	const struct dirent *entry;
	struct stat status;

	if (!listing) {
		close_descriptor(&fd);
		return;
	}
	while ((entry = readdir(listing))) {
		const char *name = entry->d_name;

		if (fstatat(folder, name, &status, AT_SYMLINK_NOFOLLOW))
			continue;
		if (ends_with(name, UNFINISHED_SUFFIX) && time(NULL) - status.st_mtime > HOUR)
			unlinkat(folder, name, 0);
		else if (ends_with(name, SUFFIX))
			vec__push(arena, &files,
				  (struct stored_file){ arena__strdup(arena, name), status.st_mtime,
							status.st_size });
	}
	closedir(listing);
	vec__sort(&files, compare_most_recent_first);
	for (size_t i = 0; i < files.count; i++) {
		needed += files.items[i].size;
		if (needed > MAX_TOTAL_SIZE || i + 1 >= MAX_FILES)
			unlinkat(folder, files.items[i].name, 0);
	}
}

/* Writing past the limit would raise SIGXFSZ. */
static bool is_size_allowed(u64 size)
{
	struct rlimit limit;

	return size <= MAX_TOTAL_SIZE &&
	       (getrlimit(RLIMIT_FSIZE, &limit) || size <= limit.rlim_cur);
}

/* No fsync(): what a crash leaves half written fails its checksum. */
void index_store__save(const char *name, const struct iovec *parts, int count)
{
	ARENA(scratch);
	int folder __close = open_folder(&scratch, true), fd __close = -1;
	const char *unfinished;
	struct timespec now;
	u64 size = 0;

	for (int i = 0; i < count; i++)
		size += parts[i].iov_len;
	if (folder < 0 || !is_size_allowed(size))
		return;
	evict(&scratch, folder, size);
	clock_gettime(CLOCK_REALTIME, &now);
	unfinished =
		arena__printf(&scratch, "%s.%d.%ld" UNFINISHED_SUFFIX, name, getpid(), now.tv_nsec);
	fd = openat(folder, unfinished, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
	if (fd >= 0 && (u64)writev(fd, parts, count) == size &&
	    !renameat(folder, unfinished, folder, arena__printf(&scratch, "%s" SUFFIX, name))) {
		index_store__seal(fd);
		return;
	}
	pr_debug("Failed to save the index %s: %s\n", name, strerror(errno));
	if (fd >= 0)
		unlinkat(folder, unfinished, 0);
}
