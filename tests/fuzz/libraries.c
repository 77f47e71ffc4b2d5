// SPDX-License-Identifier: GPL-2.0
/* The loader's cache, as far as the names that -x is compared with. */
#include <limits.h>

#include "tests/fuzz/fuzz.h"
#include "util/target/library.h"
#include "util/target/locate.h"

void fuzz_libraries(struct context *context, char *bytes, size_t size)
{
	struct libraries libraries = {};

	read_loader_cache(context->arena, input_file(bytes, size), &libraries);
	vec_for_each(library, &libraries) {
		REQUIRE(strlen(library->name) <= NAME_MAX);
		REQUIRE(*library->path == '/' && strlen(library->path) <= PATH_MAX);
		names_library("pieces", library->name);
		names_library(library->name, "libpieces.so.1");
	}
}
