// SPDX-License-Identifier: GPL-2.0
#include "util/cmd/follow.h"

#include <errno.h>
#include <limits.h>
#include <sys/param.h>
#include <unistd.h>

/* A call sends a record of most of a kilobyte at each probe. */
#define RING_SIZE (32U << 20)

static struct error *check_spec(const struct probe_command *command, const char *option)
{
	if (command->specs.count > 1 && command->trace.follow.steps)
		return error__new(EINVAL, "  Error: --steps takes one function.");
	vec_for_each(spec, &command->specs) {
		const struct probe_point *point = &spec->point;

		if (!point->function.text || point->line || point->offset || point->lazy_pattern ||
		    point->is_return)
			return error__new(
				EINVAL, "  Error: %s takes functions, without a line or %%return.",
				option);
	}
	return NULL;
}

struct error *probe_command__settle_following(struct probe_command *command)
{
	struct trace_options *trace = &command->trace;
	const struct follow_options *options = &trace->follow;
	const char *option = options->why ? "--why" : options->tree ? "--tree" : "--steps";
	int views = options->why + options->tree + options->steps;
	struct follower *follower;

	if ((options->depth || options->also.count) && !options->why && !options->tree)
		return error__new(EINVAL, "  Error: --depth and --also need --why or --tree.");
	if (!views)
		return NULL;
	if (!trace->is_wanted)
		return error__new(EINVAL, "  Error: %s needs --trace.", option);
	if (views > 1)
		return error__new(EINVAL, "  Error: --why, --tree and --steps are exclusive.");
	if (options->depth < 0)
		return error__new(EINVAL, "  Error: --depth cannot be negative.");
	if (table_options__are_given(&trace->table) || trace->summary ||
	    trace->engine == ENGINE_EVENTS || command->options.returns == RETURNS_BY_KERNEL)
		return error__new(
			EINVAL,
			"  Error: %s cannot be used with a table, --summary, --uretprobe or --engine events.",
			option);
	TRY(check_spec(command, option));
	follower = trace->follower = arena__new(command->context.arena, struct follower);
	follower->view = options->why ? VIEW_WHY : options->tree ? VIEW_TREE : VIEW_STEPS;
	follower->net.functions.targets = &command->targets;
	follower->net.options = (struct net_options){ options->why,
						      options->steps ? 0 :
						      options->depth ?:
								       INT_MAX,
						      command->options.max_probes, options->also };
	trace->calls = true;
	trace->engine = ENGINE_BPF;
	if (!trace->pages)
		trace->pages = RING_SIZE / getpagesize() / MAX(sysconf(_SC_NPROCESSORS_ONLN), 1);
	return NULL;
}

/* A call is shown with its parameters, if known. With --steps, the spec's go to the lines. */
static struct error *plan_top(struct probe_command *command, struct tracer_plan *plan,
			      const struct probe_spec *given)
{
	const struct probe_options *options = probe_command__options_for(command, given);
	struct probe_spec bare = *given, with_parameters;
	const struct tracer_plan before = *plan;
	struct probe_argument parameters;

	if (given->arguments.count && command->trace.follower->view != VIEW_STEPS)
		return tracer_plan__add(plan, &command->targets, options, given);
	bare.arguments = (typeof(bare.arguments)){};
	bare.late_count = 0;
	with_parameters = bare;
	TRY(probe_argument__parse(command->context.arena, "$params", &parameters));
	vec__push(command->context.arena, &with_parameters.arguments, parameters);
	if (!error__ignore(tracer_plan__add(plan, &command->targets, options, &with_parameters)))
		return NULL;
	*plan = before;
	return tracer_plan__add(plan, &command->targets, options, &bare);
}

struct error *probe_command__plan_following(struct probe_command *command,
					    struct engine_choice *choice, struct tracer_plan *plan,
					    struct handler_options options)
{
	struct follower *follower = command->trace.follower;
	const struct probe_spec *spec = command->specs.items;

	vec_for_each(given, &command->specs)
		TRY(plan_top(command, plan, given));
	TRY(engine__prepare(choice, plan, options));
	TRY(follower__find_tops(follower, plan));
	if (follower->view == VIEW_STEPS)
		TRY(follower__plan_lines(follower, probe_command__options_for(command, spec),
					 spec));
	TRY(follower__join(follower, plan, choice->handlers));
	/* A command that perf has started slows only itself. */
	follower->guards_load = !command->context.unguarded &&
				(follower->net.recorder.is_in_kernel ||
				 !command->trace.command.count || command->targets.pid);
	return NULL;
}
