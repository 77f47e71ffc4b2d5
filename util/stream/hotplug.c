// SPDX-License-Identifier: GPL-2.0
#include "util/stream/hotplug.h"

#include <ctype.h>
#include <string.h>
#include <sys/stat.h>

#include "util/base/file.h"

struct watched_cpu {
	const char *path;
	u64 inode; /* 0 while it is offline */
};

/* The kernel makes this folder anew each time that the CPU comes online, as after a suspend. */
static u64 topology_inode(const char *path)
{
	struct stat status;

	return stat(path, &status) ? 0 : status.st_ino;
}

void hotplug__begin(struct hotplug *hotplug, struct context *context)
{
	const char *possible = read_cpu_list(context, "possible") ?: "0";
	size_t last = strlen(possible);

	while (last && isdigit((u8)possible[last - 1]))
		last--;
	*hotplug = (struct hotplug){};
	for (long cpu = 0; cpu <= strtol(possible + last, NULL, 10); cpu++) {
		const char *path =
			arena__printf(context->arena, "%s/devices/system/cpu/cpu%ld/topology",
				      context->sysfs, cpu);

		vec__push(context->arena, &hotplug->cpus,
			  (struct watched_cpu){ path, topology_inode(path) });
	}
}

void hotplug__check(struct hotplug *hotplug, bool (*on_online)(void *state, int cpu), void *state)
{
	vec_for_each(cpu, &hotplug->cpus) {
		u64 inode = topology_inode(cpu->path);

		if (!inode || inode == cpu->inode ||
		    on_online(state, (int)(cpu - hotplug->cpus.items)))
			cpu->inode = inode;
	}
}

const char *read_cpu_list(struct context *context, const char *name)
{
	char *text;

	if (error__ignore(file__read(
		    context->arena,
		    arena__printf(context->arena, "%s/devices/system/cpu/%s", context->sysfs, name),
		    &text, NULL)))
		return NULL;
	text[strcspn(text, "\n")] = '\0';
	return text;
}
