// SPDX-License-Identifier: GPL-2.0
/*
 * The specs of a command, from its words and from --from. Each has its own target, as in
 * "-x client -a send -x server -a receive".
 */
#include <errno.h>
#include <unistd.h>

#include "util/base/file.h"
#include "util/base/missing-file.h"
#include "util/base/pasted.h"
#include "util/base/string.h"
#include "util/cmd/command.h"
#include "util/probe/advice.h"
#include "util/syntax/spec-file.h"
#include "util/ui/print.h"

struct error *probe_command__parse_spec(const struct probe_command *command, const char *text,
					struct probe_spec *spec)
{
	return (command->trace.is_wanted ? probe_spec__parse_traced :
					   probe_spec__parse)(command->context.arena, text, spec);
}

void probe_command__push_spec(struct probe_command *command, const struct probe_spec *spec)
{
	struct spec_target target = { command->options.module, command->options.program };

	vec__push(command->context.arena, &command->specs, *spec);
	vec__push(command->context.arena, &command->spec_targets, target);
}

struct error *probe_command__settle_targets(struct probe_command *command)
{
	const struct spec_target *last;

	if (!command->spec_targets.count)
		return NULL;
	last = &command->spec_targets.items[command->spec_targets.count - 1];
	if (!last->module && !last->program)
		command->spec_targets.count = 0;
	else if (!command->spec_files.count &&
		 (!streq_or_null(last->module, command->options.module) ||
		  !streq_or_null(last->program, command->options.program)))
		return error__new(
			EINVAL,
			"  Error: no probe follows the last -x or -m. Put each before its probes.");
	return NULL;
}

const struct probe_options *probe_command__options_for(struct probe_command *command,
						       const struct probe_spec *spec)
{
	struct probe_options *options = arena__new(command->context.arena, struct probe_options);
	size_t index = spec - command->specs.items;

	*options = command->options;
	if (index < command->spec_targets.count) {
		options->module = command->spec_targets.items[index].module;
		options->program = command->spec_targets.items[index].program;
	}
	return options;
}

const char *input_name(const char *path)
{
	return streq(path, "-") ? "standard input" : path;
}

struct error *read_input(struct arena *arena, const char *path, char **text, size_t *size)
{
	if (streq(path, "-"))
		return file__read_fd(arena, STDIN_FILENO, input_name(path), text, size);
	return advise_on_path(file__read(arena, path, text, size), path);
}

static struct error *blame_line(struct arena *arena, struct error *error, const char *origin,
				const char *text)
{
	const char *pasted = describe_pasted(arena, text);

	error__hint(error, "That is %s.", origin);
	return pasted ? error__hint(error, "%s", pasted) : error;
}

static struct error *read_spec_file(struct probe_command *command, const char *path)
{
	struct arena *arena = command->context.arena;
	struct spec_lines lines = {};
	size_t size;
	char *text;

	TRY(read_input(arena, path, &text, &size));
	TRY(spec_file__split(arena, input_name(path), text, size, &lines));
	vec_for_each(line, &lines) {
		const char *origin =
			arena__printf(arena, "line %zu of %s", line->number, input_name(path));
		struct probe_spec spec;
		struct error *error = probe_command__parse_spec(command, line->text, &spec);

		if (error)
			return blame_line(arena, advise_on_syntax(error, line->text), origin,
					  line->text);
		spec.origin = origin;
		vec__push(arena, &command->specs, spec);
	}
	return NULL;
}

struct error *probe_command__read_specs(struct probe_command *command)
{
	vec_for_each(path, &command->spec_files)
		TRY(read_spec_file(command, *path));
	return NULL;
}

struct error *probe_command__plan(struct probe_command *command, struct probe_plan *plan)
{
	vec_for_each(spec, &command->specs) {
		struct error *error = probe_plan__add(
			plan, &command->targets, probe_command__options_for(command, spec), spec);

		if (error && spec->origin)
			return blame_line(command->context.arena, error, spec->origin, spec->text);
		TRY(error);
	}
	print_notes(&command->context);
	return NULL;
}
