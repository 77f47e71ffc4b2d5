// SPDX-License-Identifier: GPL-2.0
/* --complete: what the last word of a command line is. completion/ has the shells' part. */
#include "util/base/shell.h"
#include "util/base/string.h"
#include "util/cmd/command.h"
#include "util/ui/complete.h"

/* What a line says, found by parsing it with options that do nothing but take notes. */
struct typed_line {
	struct arena *arena;
	struct strings target_words; /* the options that choose the target, with their values */
	const char *partial;	     /* the last word */
	const struct option *option; /* whose value that word is or ends with */
	const char *value;
};

static bool is_one_of(const char *name, const char *const *names)
{
	while (*names && !streq_or_null(*names, name))
		names++;
	return *names;
}

#define IS_ONE_OF(name, ...) is_one_of(name, (const char *const[]){ __VA_ARGS__, NULL })

static struct error *note_value(const struct option *option, const char *value)
{
	struct typed_line *line = option->value;

	if (value >= line->partial && value <= strchr(line->partial, 0)) {
		line->option = option;
		line->value = value;
	} else if (IS_ONE_OF(option->long_name, "debug-file", "exec", "module", "pid", "symfs",
			     "target-ns", "vmlinux")) {
		vec__push(line->arena, &line->target_words,
			  arena__printf(line->arena, "--%s=%s", option->long_name, value));
	}
	return NULL;
}

static const struct option *disarm(const struct option *options, struct typed_line *line)
{
	VEC(struct option) copies = {};

	for (; options->long_name || options->short_name; options++) {
		struct option *copy = vec__push(line->arena, &copies, *options);

		copy->exclusive = false;
		copy->value = arena__new(line->arena, int);
		if (copy->type != OPTION_FLAG && copy->type != OPTION_COUNT) {
			copy->type = OPTION_CALLBACK;
			copy->callback = note_value;
			copy->value = line;
		}
	}
	vec__push(line->arena, &copies, (struct option){});
	return copies.items;
}

static void complete_option(struct completion *completion, const struct option *options,
			    const char *typed)
{
	completion->fragment = typed;
	completion__offer(completion, "--help");
	for (; options->long_name || options->short_name; options++) {
		if (options->long_name)
			completion__offer(completion, arena__printf(completion->arena, "--%s",
								    options->long_name));
	}
}

static void complete_value(struct completion *completion, const struct option *option,
			   const char *typed)
{
	const char *name = option->long_name, *takes = option->argument ?: "";

	completion->fragment = typed;
	if (IS_ONE_OF(name, "add", "definition"))
		complete_spec(completion, typed);
	else if (IS_ONE_OF(name, "funcs", "line", "tui", "vars"))
		complete_function(completion, typed);
	else if (IS_ONE_OF(name, "del", "list"))
		complete_event(completion, typed);
	else if (IS_ONE_OF(name, "module") && !strpbrk(typed, "/.~"))
		complete_module(completion);
	else if (strcasestr(takes, "dir"))
		completion->kind = COMPLETE_DIRECTORIES;
	else if (strcasestr(takes, "file") || strcasestr(takes, "path") ||
		 strcasestr(takes, "plan"))
		completion->kind = COMPLETE_FILES;
}

static void complete_words(struct completion *completion, const struct option *options,
			   struct strings words)
{
	struct arena *arena = completion->arena;
	struct typed_line line = { arena, .partial = words.items[words.count - 1] };
	struct option_parser typed = { arena, NULL, disarm(options, &line) };
	struct option_parser target = { arena, NULL, options };
	bool is_command =
		strings__contains(&(struct strings){ words.items, words.count - 1 }, "--");

	error__ignore(option_parser__parse(&typed, (int)words.count, words.items));
	error__ignore(option_parser__parse(&target, (int)line.target_words.count,
					   line.target_words.items));
	if (line.option)
		complete_value(completion, line.option, line.value);
	else if (is_command || (typed.words.count == 1 && *line.partial == '/'))
		*completion = (struct completion){ .kind = COMPLETE_FILES, line.partial };
	else if (*line.partial == '-')
		complete_option(completion, options, line.partial);
	else if (typed.words.count)
		complete_spec(completion, strings__join(arena, &typed.words, " "));
}

/* The line starts with "perf-probe", or with "perf", its own options and any of its commands. */
static void complete_line(struct completion *completion, const struct option *options,
			  const struct strings *words)
{
	size_t last = words->count - 1, at = 0;
	const char *command = "probe";

	if (!ends_with(words->items[0], "perf-probe")) {
		while (at < last && (!at || *words->items[at] == '-'))
			at++;
		command = words->items[at];
	}
	completion->fragment = words->items[last];
	if (at == last)
		completion__offer(completion, "probe");
	else if (!streq(command, "probe"))
		completion->kind = COMPLETE_FILES;
	else
		complete_words(completion, options,
			       (struct strings){ words->items + at + 1, last - at });
}

/* Only there do two more backslashes stay two. */
static bool ends_in_single_quotes(struct arena *arena, const char *line, const char *last_word)
{
	struct strings words = {};

	shell__split(arena, arena__printf(arena, "%s\\\\", line), &words);
	return strlen(words.items[words.count - 1]) == strlen(last_word) + 2;
}

int probe_command__complete(struct probe_command *command, const struct option *options)
{
	struct completion completion = {
		.arena = command->context.arena,
		.targets = &command->targets,
		.options = &command->options,
	};
	struct strings words = {};

	/* Tab must not start a download. */
	command->targets.offline = command->targets.stays_local = true;
	command->context.progress = NULL;
	shell__split(completion.arena, command->line_to_complete, &words);
	completion.is_single_quoted = ends_in_single_quotes(
		completion.arena, command->line_to_complete, words.items[words.count - 1]);
	complete_line(&completion, options, &words);
	completion__print(&completion);
	return 0;
}
