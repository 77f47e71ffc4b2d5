// SPDX-License-Identifier: GPL-2.0
#include "util/ui/print.h"

#include "util/base/log.h"

static void put_line(FILE *stream, const char *text, const char *keep)
{
	STRBUF(safe);

	/* Keeps the two streams in order when they share a pipe. */
	if (stream == stderr)
		fflush(stdout);
	strbuf__add_printable(&safe, text, keep);
	strbuf__add_char(&safe, '\n');
	fputs(strbuf__str(&safe), stream);
}

void print_line(FILE *stream, const char *format, ...)
{
	STRBUF(text);
	va_list args;

	va_start(args, format);
	strbuf__vaddf(&text, format, args);
	va_end(args);
	put_line(stream, strbuf__str(&text), "\t");
}

void print_message(const char *format, ...)
{
	STRBUF(text);
	va_list args;

	if (log_level < 0)
		return;
	va_start(args, format);
	strbuf__vaddf(&text, format, args);
	va_end(args);
	put_line(stderr, strbuf__str(&text), "\n\t");
}

void print_error(struct error *error)
{
	put_line(stderr, error->message, "\n\t");
	error__free(error);
}

void print_notes(struct context *context)
{
	vec_for_each(note, &context->notes)
		print_message("%s", *note);
	context->notes.count = 0;
}

int print_usage(const struct option_parser *parser, struct error *error)
{
	STRBUF(text);

	if (error)
		print_error(error);
	option_parser__format_usage(parser, &text);
	fputs(strbuf__str(&text), stderr);
	return EXIT_USAGE;
}
