// SPDX-License-Identifier: GPL-2.0
#include "util/debuginfo/package.h"

#include <dirent.h>

#include "util/base/file.h"
#include "util/base/shell.h"
#include "util/base/string.h"

enum family {
	FAMILY_UNKNOWN,
	FAMILY_UBUNTU,
	FAMILY_DEBIAN,
	FAMILY_FEDORA,
	FAMILY_SUSE,
};

/* NULL unless it is a regular file: a container may have put a FIFO there. */
static char *read_regular(struct arena *arena, const char *path)
{
	struct stat status;
	char *text;

	if (stat(path, &status) || !S_ISREG(status.st_mode) ||
	    error__ignore(file__read(arena, path, &text, NULL)))
		return NULL;
	return text;
}

static enum family family_of(struct arena *arena, const char *root)
{
	static const struct {
		const char *id;
		enum family family;
	} known[] = {
		{ "ubuntu", FAMILY_UBUNTU }, { "debian", FAMILY_DEBIAN },
		{ "fedora", FAMILY_FEDORA }, { "rhel", FAMILY_FEDORA },
		{ "suse", FAMILY_SUSE },
	};
	char *text = read_regular(arena, arena__printf(arena, "%s/etc/os-release", root));
	struct strings lines = {};

	if (text)
		strings__split(arena, text, "\n", &lines);
	for (size_t i = 0; i < ARRAY_SIZE(known); i++) {
		vec_for_each(line, &lines) {
			if ((starts_with(*line, "ID=") || starts_with(*line, "ID_LIKE=")) &&
			    strstr(*line, known[i].id))
				return known[i].family;
		}
	}
	return FAMILY_UNKNOWN;
}

const char *kernel_debug_advice(struct context *context, const char *release)
{
	struct arena *arena = context->arena;
	const char *flavour = strrchr(release, '-') ?: "-default";

	switch (family_of(arena, context->symfs)) {
	case FAMILY_DEBIAN:
		return arena__printf(arena, "The package linux-image-%s-dbg has it.", release);
	case FAMILY_UBUNTU:
		return arena__printf(
			arena, "The package linux-image-%s-dbgsym, from the ddebs archive, has it.",
			release);
	case FAMILY_FEDORA:
		return arena__printf(arena, "Try: dnf debuginfo-install kernel-%s", release);
	case FAMILY_SUSE:
		return arena__printf(arena, "The package kernel%s-debuginfo has it.", flavour);
	default:
		return "Install the kernel's debug package, or build it with CONFIG_DEBUG_INFO.";
	}
}

/* "-6.1" for two @numbers of "6.1.0-18-amd64". */
static const char *version_suffix(struct arena *arena, const char *release, int numbers)
{
	size_t length = 0;

	if (!release)
		return "-VERSION";
	do
		length += strspn(release + length, "0123456789");
	while (--numbers && release[length] == '.' && ++length);
	return arena__printf(arena, "-%.*s", (int)length, release);
}

const char *kernel_source_advice(struct context *context, const char *release)
{
	struct arena *arena = context->arena;
	enum family family = family_of(arena, context->symfs);

	switch (family) {
	case FAMILY_DEBIAN:
	case FAMILY_UBUNTU:
		return arena__printf(
			arena,
			"The package linux-source%s has it, as an archive in /usr/src to unpack.",
			version_suffix(arena, release, family == FAMILY_DEBIAN ? 2 : 3));
	case FAMILY_FEDORA:
		return "The package kernel-debuginfo-common has it.";
	case FAMILY_SUSE:
		return "The package kernel-source has it.";
	default:
		return "The source package of the distribution's kernel has it.";
	}
}

/* dpkg lists a file under the path that it had before /bin and /lib moved into /usr, or after. */
static bool list_holds(const char *directory, const char *name, const char *path)
{
	ARENA(scratch);
	const char *text =
		read_regular(&scratch, arena__printf(&scratch, "%s/%s", directory, name));
	const char *outside_usr = starts_with(path, "/usr/") ? path + strlen("/usr") : path;

	return text && (strstr(text, arena__printf(&scratch, "\n%s\n", outside_usr)) ||
			strstr(text, arena__printf(&scratch, "\n/usr%s\n", outside_usr)));
}

static const char *dpkg_owner(struct arena *arena, const char *root, const char *path)
{
	const char *directory = arena__printf(arena, "%s/var/lib/dpkg/info", root), *owner = NULL;
	DIR *lists = opendir(directory);
	struct dirent *entry;

	while (lists && !owner && (entry = readdir(lists))) {
		const char *name = entry->d_name;

		if (ends_with(name, ".list") && list_holds(directory, name, path))
			owner = arena__strndup(arena, name,
					       strchr(name, ':') ? strcspn(name, ":") :
								   strlen(name) - strlen(".list"));
	}
	if (lists)
		closedir(lists);
	return owner;
}

const char *program_debug_advice(struct context *context, const struct elf_file *program)
{
	const char *root = program->root ?: context->symfs;
	const char *path = elf_file__path_under(program, root);
	struct arena *arena = context->arena;
	enum family family = family_of(arena, root);
	const char *owner = dpkg_owner(arena, root, path);
	bool is_installed = starts_with(path, "/usr/") && !starts_with(path, "/usr/local/");
	STRBUF(quoted);

	if (streq_or_null(owner, "libc6"))
		return "The package libc6-dbg has it.";
	if (owner)
		return arena__printf(arena, "The package %s-dbgsym, from the %s archive, has it.",
				     owner, family == FAMILY_UBUNTU ? "ddebs" : "debian-debug");
	if (is_installed && family == FAMILY_FEDORA) {
		shell__quote(&quoted, path);
		return arena__printf(arena, "Try: dnf debuginfo-install $(rpm -qf %s)",
				     quoted.text);
	}
	if (is_installed && family == FAMILY_SUSE && program->build_id)
		return arena__printf(arena, "Try: zypper install -C 'debuginfo(build-id)=%s'",
				     program->build_id);
	return "Rebuild it with -g, and do not strip it.";
}
