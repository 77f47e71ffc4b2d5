// SPDX-License-Identifier: GPL-2.0
#include "util/ui/print.h"

#include <errno.h>
#include <poll.h>
#include <string.h>
#include <unistd.h>

#include "util/base/log.h"
#include "util/base/message.h"
#include "util/ui/terminal.h"

static void put_line(FILE *stream, enum color color, const char *text, const char *keep)
{
	STRBUF(safe);

	/* Keeps the two streams in order when they share a pipe. */
	if (stream == stderr)
		fflush(stdout);
	if (color && !use_color(stream))
		color = COLOR_NONE;
	strbuf__add_printable(&safe, text, keep);
	if (!color) {
		strbuf__add_char(&safe, '\n');
		fputs(safe.text, stream);
		return;
	}
	/* A pager forgets the colour at the end of each line. */
	for (const char *line = strbuf__str(&safe), *end; line; line = *end ? end + 1 : NULL) {
		end = strchrnul(line, '\n');
		fprintf(stream, "\033[%dm%.*s\033[m\n", color, (int)(end - line), line);
	}
}

void print_line(FILE *stream, const char *format, ...)
{
	STRBUF(text);
	va_list args;

	va_start(args, format);
	strbuf__vaddf(&text, format, args);
	va_end(args);
	put_line(stream, COLOR_NONE, strbuf__str(&text), "");
}

void print_each_line(const struct strings *lines)
{
	STRBUF(safe);

	vec_for_each(line, lines) {
		strbuf__add_printable(&safe, *line, "");
		strbuf__add_char(&safe, '\n');
		if (safe.length >= BUFSIZ || line == &lines->items[lines->count - 1]) {
			fputs(safe.text, stdout);
			strbuf__truncate(&safe, 0);
		}
	}
}

void print_colored(FILE *stream, enum color color, const char *format, ...)
{
	STRBUF(text);
	va_list args;

	va_start(args, format);
	strbuf__vaddf(&text, format, args);
	va_end(args);
	put_line(stream, color, strbuf__str(&text), "");
}

void print_tabbed(enum color color, const char *format, ...)
{
	STRBUF(text);
	va_list args;

	va_start(args, format);
	message__vaddf(&text, format, args);
	va_end(args);
	put_line(stdout, color, strbuf__str(&text), "\t");
}

void print_message(const char *format, ...)
{
	STRBUF(text);
	va_list args;

	if (log_level < 0)
		return;
	va_start(args, format);
	message__vaddf(&text, format, args);
	va_end(args);
	put_line(stderr, COLOR_NONE, strbuf__str(&text), "\n\t");
}

/* Scripts check each line against perf's, so the hint gets none of its own. */
static void format_for_script(const struct error *error, struct strbuf *text)
{
	strbuf__add(text, error->message);
	/* Some of perf's messages have no full stop. */
	if (error->hint && text->length && !strchr(".:?", text->text[text->length - 1]))
		strbuf__add(text, " -");
	for (const char *line = error->hint, *end; line; line = *end ? end + 1 : NULL) {
		/* A line that is not indented is the message of a further failure. */
		strbuf__add_char(text, line == error->hint || *line == ' ' ? ' ' : '\n');
		line += strspn(line, " ");
		end = strchrnul(line, '\n');
		strbuf__add_bytes(text, line, end - line);
	}
	if (error->excerpt)
		strbuf__addf(text, "\n%s", error->excerpt);
}

void print_error(struct error *error)
{
	STRBUF(text);

	if (reaches_terminal(stderr))
		strbuf__add(&text, error__text(error));
	else
		format_for_script(error, &text);
	put_line(stderr, COLOR_RED, strbuf__str(&text), "\n\t");
	error__free(error);
}

void print_notes(struct context *context)
{
	while (context->notes_shown < context->notes.count) {
		const char *note = context->notes.items[context->notes_shown++].line;

		if (log_level >= 0)
			put_line(stderr, COLOR_YELLOW, note, "\n\t");
	}
}

int finish_output(int status)
{
	struct pollfd output = { .fd = STDOUT_FILENO };
	int cause;

	errno = 0;
	if (!fflush(stdout) && !ferror(stdout))
		return status;
	cause = errno;
	/* Where SIGPIPE is ignored, as under systemd, a reader that has gone shows up here. */
	if (poll(&output, 1, 0) == 1 && output.revents & (POLLERR | POLLHUP))
		return status;
	print_error(error__errno(cause ?: EIO, "Failed to write to standard output"));
	return 1;
}
