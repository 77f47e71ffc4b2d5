// SPDX-License-Identifier: GPL-2.0
#include <errno.h>

#include "builtin.h"
#include "util/base/string.h"
#include "util/ui/print.h"
#include "version.h"

static const struct command {
	const char *name;
	int (*run)(int argc, const char **argv);
	const char *summary;
} commands[] = {
	{ "probe", cmd_probe, "Define new dynamic tracepoints" },
};

static void print_commands(void)
{
	printf("\n usage: perf [--version] [--help] COMMAND [ARGS]\n\n The commands are:\n");
	for (size_t i = 0; i < ARRAY_SIZE(commands); i++)
		printf("   %-15s %s\n", commands[i].name, commands[i].summary);
	printf("\n See 'perf COMMAND -h' for more information on a specific command.\n\n");
}

static int run(int argc, const char **argv)
{
	if (!argc || streq(argv[0], "--help") || streq(argv[0], "-h") || streq(argv[0], "help")) {
		print_commands();
		return !argc;
	}
	if (streq(argv[0], "--version") || streq(argv[0], "-v") || streq(argv[0], "version")) {
		printf("perf version " PERF_VERSION "\n");
		return 0;
	}
	for (size_t i = 0; i < ARRAY_SIZE(commands); i++) {
		if (streq(argv[0], commands[i].name))
			return commands[i].run(argc - 1, argv + 1);
	}
	print_line(stderr, "perf: '%s' is not a perf-command. See 'perf --help'.", argv[0]);
	return 1;
}

int main(int argc, const char **argv)
{
	int status = run(argc - 1, argv + 1);

	if (fflush(stdout) || ferror(stdout)) {
		print_error(error__errno(errno, "Failed to write to standard output"));
		return 1;
	}
	return status;
}
