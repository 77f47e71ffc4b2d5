// SPDX-License-Identifier: GPL-2.0
/* glibc has no call that reads its cache, and a container's ldconfig must not be run. */
#include "util/target/library.h"

#include <dirent.h>
#include <fcntl.h>
#include <limits.h>
#include <link.h>
#include <string.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <unistd.h>

#include "util/base/file.h"

#define CACHE_MAGIC "glibc-ld.so.cache1.1"

/* A container's cache may be hostile. A real one lists some thousands of libraries. */
#define MAX_CACHE_SIZE (16 << 20)
#define MAX_CACHE_ENTRIES 50000

/* Strings are offsets from the header, which an older table may precede. */
struct cache_header {
	char magic[sizeof(CACHE_MAGIC) - 1];
	u32 count;
	u32 unused[6];
};

struct cache_entry {
	u32 flags;
	u32 name;
	u32 path;
	u32 unused[3];
};

static bool has_string(const char *start, size_t size, u32 offset, size_t max_length)
{
	return offset < size && strnlen(start + offset, max_length + 1) <= max_length;
}

void read_loader_cache(struct arena *arena, const char *path, struct libraries *libraries)
{
	struct cache_header header;
	struct cache_entry entry;
	struct stat status;
	const char *start;
	size_t size, count;
	char *bytes;

	if (stat(path, &status) || status.st_size > MAX_CACHE_SIZE ||
	    error__ignore(file__read(arena, path, &bytes, &size)))
		return;
	start = memmem(bytes, size, CACHE_MAGIC, sizeof(header.magic));
	size = start ? size - (start - bytes) : 0;
	if (size < sizeof(header))
		return;
	memcpy(&header, start, sizeof(header));
	count = MIN(header.count, (size - sizeof(header)) / sizeof(entry));
	for (size_t i = 0; i < MIN(count, MAX_CACHE_ENTRIES); i++) {
		memcpy(&entry, start + sizeof(header) + i * sizeof(entry), sizeof(entry));
		if (has_string(start, size, entry.name, NAME_MAX) &&
		    has_string(start, size, entry.path, PATH_MAX) && start[entry.path] == '/')
			vec__push(arena, libraries,
				  (struct library){ start + entry.name, start + entry.path });
	}
}

static void list_folder(struct arena *arena, const char *root, const char *folder,
			struct strings *names)
{
	DIR *directory = opendir(arena__printf(arena, "%s%s", root, folder));
	const struct dirent *entry;

	if (!directory)
		return;
	while ((entry = readdir(directory)))
		vec__push(arena, names, arena__strdup(arena, entry->d_name));
	closedir(directory);
}

void list_library_folder(struct arena *arena, const char *root, const char *folder,
			 struct libraries *libraries)
{
	struct strings names = {};

	list_folder(arena, root, folder, &names);
	vec_for_each(name, &names) {
		if (strstr(*name, ".so"))
			vec__push(arena, libraries,
				  (struct library){ *name,
						    arena__printf(arena, "%s/%s", folder, *name) });
	}
}

void list_usual_libraries(struct arena *arena, const char *root, struct libraries *libraries)
{
	static const char *const folders[] = { "/lib", "/usr/lib", "/lib64", "/usr/lib64",
					       "/usr/local/lib" };

	for (size_t i = 0; i < ARRAY_SIZE(folders); i++) {
		struct strings names = {};

		list_library_folder(arena, root, folders[i], libraries);
		list_folder(arena, root, folders[i], &names);
		vec_for_each(name, &names) {
			if (strstr(*name, "-linux-"))
				list_library_folder(
					arena, root,
					arena__printf(arena, "%s/%s", folders[i], *name),
					libraries);
		}
	}
}

bool is_native_library(const char *path)
{
	extern const ElfW(Ehdr) own_header asm("__ehdr_start");
	int fd __close = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
	ElfW(Ehdr) header;

	return fd >= 0 && read(fd, &header, sizeof(header)) == sizeof(header) &&
	       !memcmp(header.e_ident, own_header.e_ident, EI_VERSION) &&
	       header.e_machine == own_header.e_machine;
}
