// SPDX-License-Identifier: GPL-2.0
#include "builtin.h"
#include "util/base/pasted.h"
#include "util/base/string.h"
#include "util/base/suggest.h"
#include "util/cmd/hand-over.h"
#include "util/ui/print.h"
#include "util/ui/terminal.h"
#include "util/ui/usage.h"
#include "version.h"

static const struct command {
	const char *name;
	int (*run)(int argc, const char **argv);
	const char *summary;
} commands[] = {
	{ "list", cmd_list, "List probes, tracepoints and SDT events" },
	{ "probe", cmd_probe, "Define new dynamic tracepoints" },
	{ "record", cmd_record, "Record probes and tracepoints into perf.data" },
	{ "script", cmd_script, "Read perf.data and display its events" },
	{ "test", cmd_test, "Run the regression cases" },
};

static void print_commands(void)
{
	printf("\n usage: perf [--version] [--help] [--no-pager] COMMAND [ARGS]\n\n The commands are:\n");
	for (size_t i = 0; i < ARRAY_SIZE(commands); i++)
		printf("   %-15s %s\n", commands[i].name, commands[i].summary);
	printf("\n Any other command is handed to the next perf on PATH.\n"
	       " See 'perf help COMMAND' for more information on a specific command.\n\n");
}

static const struct command *find_command(const char *name)
{
	for (size_t i = 0; i < ARRAY_SIZE(commands); i++) {
		if (streq(name, commands[i].name))
			return &commands[i];
	}
	return NULL;
}

static int refuse(const char *name)
{
	struct suggestions suggestions = suggestions_for(name);
	struct error *error =
		error__new(1, "perf: '%s' is not a perf-command. See 'perf --help'.", name);

	for (size_t i = 0; i < ARRAY_SIZE(commands); i++)
		suggestions__consider(&suggestions, commands[i].name);
	print_error(error__hint(
		error__suggest(error, &suggestions),
		"Commands such as stat, report and top need the system's perf (on Debian, linux-perf) on PATH."));
	return 1;
}

static int help(int argc, const char **argv)
{
	struct error *error;

	if (!argc) {
		print_commands();
		return 0;
	}
	if (!find_command(argv[0]) && !streq(argv[0], "perf")) {
		if (*argv[0] != '-')
			hand_over("help", argc, argv);
		return refuse(argv[0]);
	}
	error = show_manual(argv[0]);
	if (!error)
		return 0;
	print_error(error);
	return 1;
}

/* Applies perf's options that go before the command. Returns how many words they are. */
static int take_options(int argc, const char **argv)
{
	int used = 0;

	for (; used < argc; used++) {
		const char *word = argv[used];

		if (streq(word, "--no-pager"))
			disable_pager();
		else if (streq(word, "--buildid-dir") && used + 1 < argc)
			setenv("PERF_BUILDID_DIR", argv[++used], 1);
		else if (!streq(word, "-p") && !streq(word, "--paginate"))
			break;
	}
	return used;
}

/* After an option that we do not know, any word could be the command. */
static bool may_be_probe(int argc, const char **argv)
{
	for (int i = 1; *argv[0] == '-' && i < argc; i++) {
		if (streq(argv[i], "probe"))
			return true;
	}
	return false;
}

/* The cause of a failure may be a character that looks like the right one. */
static int run_command(int (*command)(int argc, const char **argv), int argc, const char **argv)
{
	int status = command(argc, argv);
	const char *pasted = NULL;
	ARENA(arena);

	for (int i = 0; status && !pasted && i < argc && !streq(argv[i], "--"); i++)
		pasted = describe_pasted(&arena, argv[i]);
	if (pasted)
		print_message(" %s", pasted);
	return status;
}

static int run(int argc, const char **argv)
{
	const struct command *command;

	if (!argc) {
		print_commands();
		return 1;
	}
	if (streq(argv[0], "--help") || streq(argv[0], "-h") || streq(argv[0], "help"))
		return help(argc - 1, argv + 1);
	if (streq(argv[0], "--version") || streq(argv[0], "-v") || streq(argv[0], "version")) {
		printf("perf version " PERF_VERSION "\n");
		return 0;
	}
	command = find_command(argv[0]);
	if (command)
		return run_command(command->run, argc - 1, argv + 1);
	if (!may_be_probe(argc, argv))
		hand_over(argv[0], argc - 1, argv + 1);
	if (*argv[0] != '-')
		return refuse(argv[0]);
	print_line(stderr, "Unknown option: %s. See 'perf --help'.", argv[0]);
	return EXIT_USAGE;
}

int main(int argc, const char **argv)
{
	int used;

	if (argc < 1)
		return EXIT_USAGE;
	if (streq(path_basename(argv[0]), "perf-probe"))
		return finish_output(run_command(cmd_probe, argc - 1, argv + 1));
	used = 1 + take_options(argc - 1, argv + 1);
	return finish_output(run(argc - used, argv + used));
}
