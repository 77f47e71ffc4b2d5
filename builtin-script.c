// SPDX-License-Identifier: GPL-2.0
/* perf script: prints a recording of probes and tracepoints. */
#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

#include "builtin.h"
#include "util/base/log.h"
#include "util/base/string.h"
#include "util/cmd/hand-over.h"
#include "util/perfdata/reader.h"
#include "util/perfdata/script-line.h"
#include "util/ui/print.h"
#include "util/ui/terminal.h"
#include "util/ui/usage.h"

#define WRITE_SIZE (64U << 10)

static const char *const usage[] = { "perf script [<options>]", NULL };

struct script {
	struct context context;
	const char *input;
	const char *vmlinux;
	bool force;
	struct script_style style;
	struct stream *stream;
	struct strbuf text;
};

static struct error *on_fields(const struct option *option, const char *fields)
{
	return script_style__choose(option->value, fields);
}

/* finish_output() has the word on a failure. */
static bool write_text(struct script *script)
{
	bool is_whole = fwrite(strbuf__str(&script->text), 1, script->text.length, stdout) ==
			script->text.length;

	strbuf__truncate(&script->text, 0);
	return is_whole;
}

static struct error *on_hit(void *state, const struct hit *hit)
{
	struct script *script = state;

	format_script_line(&script->style, script->stream, hit, &script->text);
	if (script->text.length >= WRITE_SIZE && !write_text(script))
		return error__errno(errno, "Failed to write to standard output");
	return NULL;
}

/* libtraceevent evaluates expressions that the file holds. */
static struct error *check_owner(const char *path)
{
	struct stat status;

	if (geteuid() || stat(path, &status) || !status.st_uid)
		return NULL;
	return error__new(EPERM, "File %s not owned by current user or root (use -f to override)",
			  path);
}

static struct error *print_file(struct script *script)
{
	struct data_reader *reader;
	struct error *error;

	if (streq(script->input, "-"))
		return error__new(ENOTSUP, "The recording comes through a pipe.");
	if (!script->force)
		TRY(check_owner(script->input));
	TRY(data_reader__open(&script->context, script->input, &reader));
	reader->probes_are_unchanged = script->force;
	script->stream = reader->stream;
	script->stream->symbolizer.targets.vmlinux = script->vmlinux;
	start_pager();
	error = data_reader__run(reader, (struct stream_handlers){ on_hit, .state = script });
	write_text(script);
	strbuf__release(&script->text);
	print_notes(&script->context);
	return error;
}

int cmd_script(int argc, const char **argv)
{
	struct script script = { .input = "perf.data",
				 .style = { SCRIPT_DEFAULT_FIELDS, .shows_inlined = true } };
	int verbosity = 0;
	/* clang-format off */
	const struct option options[] = {
		{ OPTION_CALLBACK, 'F', "fields", &script.style, "str",
		  "comma separated output fields, +field to add and -field to remove:\n"
		  "\t\t\t  comm,pid,tid,cpu,time,period,event,trace,ip,sym,symoff,dso,srcline", on_fields },
		{ OPTION_FLAG, 'f', "force", &script.force, NULL,
		  "as root, read another user's file; take lost formats from the running probes" },
		{ OPTION_FLAG, 'G', "hide-call-graph", &script.style.hides_call_chains, NULL,
		  "When printing symbols do not display call chain" },
		{ OPTION_FLAG, 0, "inline", &script.style.shows_inlined, NULL,
		  "Show inlined functions in call chains, as by default" },
		{ OPTION_STRING, 'i', "input", &script.input, "file", "input file name" },
		{ OPTION_STRING, 'k', "vmlinux", &script.vmlinux, "file", "vmlinux pathname" },
		{ OPTION_COUNT, 'v', "verbose", &verbosity, NULL, "be more verbose" },
		{ OPTION_FLAG, 0, "ns", &script.style.nanoseconds, NULL,
		  "Use 9 decimal places when displaying time" },
		{ OPTION_STRING, 0, "symfs", &script.context.symfs, "directory",
		  "Look for files with symbols relative to this directory" },
		{},
	};
	/* clang-format on */
	ARENA(arena);
	struct option_parser parser = { &arena, usage, options };
	struct error *error;

	context__init(&script.context, &arena);
	error = option_parser__parse(&parser, argc, argv);
	if (!error && parser.words.count)
		error = error__new(ENOTSUP,
				   "  Error: '%s' would be a script to run. " NO_OTHER_PERF,
				   parser.words.items[0]);
	if (error)
		hand_over("script", argc, argv);
	if (error || parser.wants_usage || parser.wants_manual)
		return print_usage(&parser, error);
	log_level = verbosity;
	error = print_file(&script);
	if (!error || ferror(stdout)) {
		error__free(error);
		return 0;
	}
	if (error->code == ENOTSUP) {
		hand_over("script", argc, argv);
		error__append(error, "\n" NO_OTHER_PERF);
	}
	print_error(error);
	return 1;
}
