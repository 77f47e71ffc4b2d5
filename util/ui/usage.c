// SPDX-License-Identifier: GPL-2.0
#include "util/ui/usage.h"

#include <errno.h>
#include <signal.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include "util/base/file.h"
#include "util/base/self.h"
#include "util/base/string.h"
#include "util/ui/print.h"
#include "util/ui/terminal.h"

#define TOOL_IS_MISSING 127

static const char show_installed[] = "command -v man >/dev/null || exit 127; exec man -l \"$0\"";

/* A source tree converts the page each time, so it is never older than its source. */
static const char show_converted[] =
	"trap : INT; { command -v man && command -v asciidoctor; } >/dev/null ||"
	" exit 127; asciidoctor -b manpage -o - \"$0\" | man -l -";

/* False if the file or a tool that the script needs is missing. */
static bool show_with(const char *script, const char *path)
{
	const char *argv[] = { "sh", "-c", script, path, NULL };
	int status;
	pid_t shell;

	if (!path || posix_spawn(&shell, "/bin/sh", NULL, NULL, (char **)argv, environ))
		return false;
	/* Ctrl-C is the pager's to handle. */
	signal(SIGINT, SIG_IGN);
	return waitpid(shell, &status, 0) < 0 || !WIFEXITED(status) ||
	       WEXITSTATUS(status) != TOOL_IS_MISSING;
}

struct error *show_manual(const char *command)
{
	ARENA(arena);
	const char *name =
		streq(command, "perf") ? command : arena__printf(&arena, "perf-%s", command);
	const char *page = runtime_file(&arena, arena__printf(&arena, "man/man1/%s.1", name));
	const char *source =
		runtime_file(&arena, arena__printf(&arena, "Documentation/%s.adoc", name));
	char *text;

	if (show_with(show_installed, page) || show_with(show_converted, source))
		return NULL;
	if (!source)
		return error__new(ENOENT, "There is no manual for %s beside this program.", name);
	/* AsciiDoc reads well enough as it is. */
	TRY(file__read(&arena, source, &text, NULL));
	start_pager();
	fputs(text, stdout);
	return NULL;
}

/* The first usage line starts with "perf COMMAND". */
__noreturn static void exit_with_manual(const struct option_parser *parser)
{
	const char *name = parser->usage[0] + strlen("perf ");
	struct error *error = show_manual(arena__strndup(parser->arena, name, strcspn(name, " ")));
	int status = error ? 1 : 0;

	if (error)
		print_error(error);
	exit(finish_output(status));
}

int print_usage(const struct option_parser *parser, struct error *error)
{
	STRBUF(text);

	if (error)
		print_error(error);
	else if (parser->wants_manual)
		exit_with_manual(parser);
	option_parser__format_usage(parser, &text);
	fputs(strbuf__str(&text), stderr);
	return EXIT_USAGE;
}
