// SPDX-License-Identifier: GPL-2.0
#include "util/base/self.h"

#include <limits.h>
#include <unistd.h>

#include "util/base/file.h"
#include "util/base/string.h"

const char *runtime_file(struct arena *arena, const char *relative_path)
{
	char self[PATH_MAX] = {};
	const char *path;

	if (readlink("/proc/self/exe", self, sizeof(self) - 1) < 0)
		return NULL;
	path = arena__printf(arena, "%.*s%s", (int)(path_basename(self) - self), self,
			     relative_path);
	return file__exists(path) ? path : NULL;
}
