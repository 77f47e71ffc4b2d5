// SPDX-License-Identifier: GPL-2.0
/* What we do not do ourselves goes to the system's perf, so that ours can stand first on PATH. */
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "util/cmd/hand-over.h"
#include "util/base/log.h"
#include "util/base/strbuf.h"
#include "util/base/string.h"
#include "util/base/strmap.h"
#include "util/base/vec.h"

/*
 * The next perf on PATH may be a copy of ours, or a script that calls ours. So this variable holds
 * a hash of the command line and then each file that has had it, and none gets it twice.
 */
#define TRAIL "PERF_PROBE_HANDED_OVER"

/* False if it is no program, or on the trail already. */
static bool add_to_trail(struct strbuf *trail, const char *path)
{
	struct stat status;
	char mark[64];

	if (stat(path, &status) || !S_ISREG(status.st_mode) || access(path, X_OK))
		return false;
	snprintf(mark, sizeof(mark), "(%llx:%llx)", (u64)status.st_dev, (u64)status.st_ino);
	if (strstr(strbuf__str(trail), mark))
		return false;
	strbuf__add(trail, mark);
	return true;
}

void hand_over(const char *command, int argc, const char **argv)
{
	struct strings words = {}, folders = {};
	const char *line, *earlier = getenv(TRAIL);
	STRBUF(trail);
	ARENA(arena);

	vec__push(&arena, &words, "perf");
	vec__push(&arena, &words, command);
	for (int i = 0; i < argc; i++)
		vec__push(&arena, &words, argv[i]);
	line = strings__join(&arena, &words, " ");
	vec__push(&arena, &words, NULL);
	strbuf__addf(&trail, "%08x", hash_bytes(line, strlen(line)));
	strbuf__add(&trail, skip_prefix(earlier ?: "", trail.text) ?: "");
	add_to_trail(&trail, "/proc/self/exe");
	strings__split(&arena, arena__strdup(&arena, getenv("PATH") ?: ""), ":", &folders);
	vec_for_each(folder, &folders) {
		const char *path = arena__printf(&arena, "%s/perf", *folder);

		if (!add_to_trail(&trail, path))
			continue;
		pr_debug("Handing over to %s\n", path);
		setenv(TRAIL, trail.text, 1);
		words.items[0] = path;
		execv(path, (char **)words.items);
	}
}
