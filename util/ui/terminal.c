// SPDX-License-Identifier: GPL-2.0
#include "util/ui/terminal.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "util/base/string.h"

/* Set while standard output is the pager's pipe, as perf sets it. */
#define PAGER_IN_USE "PERF_PAGER_IN_USE"

/* The shell must outlive Ctrl-C as the pager does. If there is no such pager, cat stands in. */
static const char pager_script[] =
	"trap : INT QUIT; eval \"$0\"; case $? in 126 | 127) exec cat ;; esac";

/* NULL for none. */
static const char *pager_command(void)
{
	const char *command = getenv("PERF_PAGER") ?: getenv("PAGER");

	if (command)
		return *command && !streq(command, "cat") ? command : NULL;
	return access("/usr/bin/less", X_OK) ? NULL : "/usr/bin/less";
}

__noreturn static void become_pager(const char *command, int input)
{
	struct pollfd first_output = { .fd = input, .events = POLLIN };

	/* A slow query would otherwise leave the user before an empty pager. */
	poll(&first_output, 1, -1);
	dup2(input, STDIN_FILENO);
	setenv("LESS", "FRSX", 0);
	execl("/bin/sh", "sh", "-c", pager_script, command, NULL);
	_exit(127);
}

/* Safe in a signal handler. */
static void wait_for_pager(void)
{
	/* Ctrl-C is now the pager's to handle: the shell must not take the terminal from it. */
	signal(SIGINT, SIG_IGN);
	signal(SIGQUIT, SIG_IGN);
	close(STDOUT_FILENO);
	close(STDERR_FILENO);
	while (wait(NULL) > 0)
		continue;
}

static void end_pager_at_exit(void)
{
	fflush(stdout);
	wait_for_pager();
}

static void end_pager_on_signal(int number)
{
	wait_for_pager();
	signal(number, SIG_DFL);
	raise(number);
}

void start_pager(void)
{
	static const int signals[] = { SIGHUP, SIGINT, SIGPIPE, SIGQUIT, SIGTERM };
	const char *command = pager_command();
	int ends[2];
	pid_t pager;

	if (!command || !isatty(STDOUT_FILENO) || pipe2(ends, O_CLOEXEC))
		return;
	fflush(stdout);
	pager = fork();
	if (!pager) {
		close(ends[1]);
		become_pager(command, ends[0]);
	}
	if (pager > 0) {
		dup2(ends[1], STDOUT_FILENO);
		if (isatty(STDERR_FILENO))
			dup2(ends[1], STDERR_FILENO);
		setenv(PAGER_IN_USE, "true", 1);
		atexit(end_pager_at_exit);
		for (size_t i = 0; i < ARRAY_SIZE(signals); i++)
			signal(signals[i], end_pager_on_signal);
	}
	close(ends[0]);
	close(ends[1]);
}

void disable_pager(void)
{
	setenv("PERF_PAGER", "cat", 1);
}

bool color_is_wanted(void)
{
	return !*(getenv("NO_COLOR") ?: "") && !streq(getenv("TERM") ?: "dumb", "dumb");
}

static bool goes_to_pager(int fd)
{
	struct stat stream, output;

	return getenv(PAGER_IN_USE) && !fstat(fd, &stream) && !fstat(STDOUT_FILENO, &output) &&
	       S_ISFIFO(stream.st_mode) && stream.st_ino == output.st_ino;
}

bool reaches_terminal(FILE *stream)
{
	return isatty(fileno(stream)) || goes_to_pager(fileno(stream));
}

bool use_color(FILE *stream)
{
	return color_is_wanted() && reaches_terminal(stream);
}
