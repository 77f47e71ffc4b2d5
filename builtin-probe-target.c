// SPDX-License-Identifier: GPL-2.0
/* One command can probe several programs or modules: "-x client -a send -x server -a receive". */
#include <errno.h>

#include "builtin-probe.h"
#include "util/base/string.h"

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
