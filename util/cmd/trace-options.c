// SPDX-License-Identifier: GPL-2.0
#include "util/cmd/trace-options.h"

#include <errno.h>

#include "util/base/string.h"
#include "util/cmd/command.h"
#include "util/trace/duration.h"

struct error *on_duration(const struct option *option, const char *text)
{
	return parse_duration(text, option->value);
}

struct error *on_buffer_size(const struct option *option, const char *text)
{
	return parse_buffer_size(text, option->value);
}

struct error *on_top(const struct option *option, const char *text)
{
	if (!parse_u64(text, 10, option->value) || !*(u64 *)option->value)
		return error__new(EINVAL, "  Error: --top takes a number of rows, not '%s'.", text);
	return NULL;
}

struct error *on_engine(const struct option *option, const char *text)
{
	return parse_engine(text, option->value);
}

static struct error *check_table_options(const struct probe_command *command)
{
	const struct trace_options *options = &command->trace;
	bool has_table = table_options__are_given(&options->table);

	if (has_table && !options->is_wanted)
		return error__new(EINVAL,
				  "  Error: --by, --sum, --hist and --folded need --trace.");
	if (options->shows_time && has_table)
		return error__new(EINVAL, "  Error: --time is for lines, which a table replaces.");
	if (options->table.top && !has_table)
		return error__new(EINVAL, "  Error: --top needs --by, --sum, --hist or --folded.");
	if (options->table.interval && !has_table && !options->summary)
		return error__new(EINVAL, "  Error: --interval needs a table or --summary.");
	if (options->table.is_folded &&
	    (command->json || options->summary || options->table.measures[MEASURE_SPREAD].count))
		return error__new(
			EINVAL,
			"  Error: --folded cannot be used with --hist, --json or --summary.");
	return NULL;
}

struct error *probe_command__take_trace_words(struct probe_command *command,
					      struct option_parser *parser)
{
	struct trace_options *options = &command->trace;

	if (!options->is_wanted && (options->calls || options->summary || options->call_chains ||
				    options->duration || options->pages))
		return error__new(
			EINVAL,
			"  Error: --calls, --summary, -g, --duration and --mmap-pages need --trace.");
	if (!options->is_wanted && options->shows_time)
		return error__new(EINVAL, "  Error: --time needs --trace.");
	if (!options->is_wanted)
		return check_table_options(command);
	while (parser->words.count && !parser->saw_separator && !parser->wants_usage &&
	       !parser->wants_manual) {
		struct strings words = parser->words;
		struct probe_spec spec;

		TRY(probe_spec__parse_traced(parser->arena, words.items[0], &spec));
		probe_command__push_spec(command, &spec);
		parser->words = (struct strings){};
		TRY(option_parser__parse(parser, (int)words.count - 1, words.items + 1));
	}
	options->command = parser->words;
	parser->words = (struct strings){};
	return check_table_options(command);
}
