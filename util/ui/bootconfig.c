// SPDX-License-Identifier: GPL-2.0
/*
 *	ftrace.event.kprobes.EVENT.probes = 'PLACE[%return] ARGUMENT...'[, ...]
 *
 * The kernel puts "p:kprobes/EVENT " before each value and a blank after it, in buffers of fixed
 * size.
 */
#include "util/ui/bootconfig.h"

#include <errno.h>

#include "util/base/string.h"
#include "util/ui/print.h"

#define MAX_COMMAND_LENGTH 255
#define MAX_BOOT_NAME_LENGTH 53

static struct error *add_value(const struct definition *definition, struct strbuf *line)
{
	STRBUF(value);

	definition__format_place(definition, &value);
	strbuf__add(&value, definition->is_return ? "%return" : "");
	definition__format_arguments(definition, &value);
	if (strchr(value.text, '\'') || definition->maxactive)
		return error__new(EINVAL,
				  "A boot configuration can hold neither a ' nor --maxactive.");
	if (strlen("p:kprobes/  ") + strlen(definition->event) + value.length > MAX_COMMAND_LENGTH)
		return error__new(
			E2BIG,
			"%s is longer than the %d bytes that the kernel reads at boot. Record fewer values.",
			definition->event, MAX_COMMAND_LENGTH);
	strbuf__addf(line, "'%s'", value.text);
	return NULL;
}

static struct error *add_event(const struct probe_plan *plan, const struct definition *first,
			       struct strbuf *line)
{
	if (strlen(first->event) > MAX_BOOT_NAME_LENGTH)
		return error__new(
			E2BIG,
			"At boot the kernel cuts the name %s to %d characters. Give a shorter one, as in NAME=FUNC.",
			first->event, MAX_BOOT_NAME_LENGTH);
	strbuf__addf(line, "ftrace.event.kprobes.%s.probes = ", first->event);
	vec_for_each(probe, &plan->probes) {
		const struct definition *site = &probe->definition;

		if (!streq(site->event, first->event))
			continue;
		if (!streq(site->group, first->group))
			return error__new(
				EEXIST,
				"Two events are called %s, and a boot configuration has no groups to tell them apart.",
				site->event);
		strbuf__add(line, site == first ? "" : ", ");
		TRY(add_value(site, line));
	}
	return NULL;
}

struct error *print_bootconfig(struct context *context, const struct probe_plan *plan)
{
	struct strings lines = {};
	struct strmap done = {};

	vec_for_each(probe, &plan->probes) {
		const struct definition *definition = &probe->definition;
		STRBUF(line);

		if (definition->kind == UPROBE)
			return error__new(EINVAL, "--bootconfig doesn't support uprobes.");
		if (strmap__get(&done, definition->event))
			continue;
		strmap__set(context->arena, &done, definition->event, definition);
		if (!streq(definition->group, "probe"))
			context__add_note(context, "WARN: ", "Group name %s is ignored",
					  definition->group);
		TRY(add_event(plan, definition, &line));
		vec__push(context->arena, &lines,
			  arena__strdup(context->arena, strbuf__str(&line)));
	}
	vec_for_each(line, &lines)
		print_line(stdout, "%s", *line);
	return NULL;
}
