/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_TARGET_LIBRARY_H
#define PERF_TARGET_LIBRARY_H

#include "util/base/vec.h"

/* The shared libraries that a system offers. What cannot be read offers none. */

#define LOADER_CACHE "/etc/ld.so.cache"

struct library {
	const char *name;
	const char *path; /* inside that system's root */
};

DEFINE_VEC(libraries, struct library);

void read_loader_cache(struct arena *arena, const char *path, struct libraries *libraries);
void list_library_folder(struct arena *arena, const char *root, const char *folder,
			 struct libraries *libraries);

/* For a system without a cache, such as one with musl. */
void list_usual_libraries(struct arena *arena, const char *root, struct libraries *libraries);

/* False for a linker script, such as libc.so, and for a library of another architecture. */
bool is_native_library(const char *path);

#endif
