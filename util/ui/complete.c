// SPDX-License-Identifier: GPL-2.0
#include "util/ui/complete.h"

#include "util/base/file.h"
#include "util/base/string.h"
#include "util/kernel/kernel.h"
#include "util/syntax/function-name.h"
#include "util/target/module-path.h"
#include "util/tracefs/files.h"
#include "util/tracefs/name.h"
#include "util/ui/offers.h"
#include "util/ui/print.h"

/* The shell puts it on a command line, and a name in a file may be "$(reboot)". */
static bool is_inert(const struct completion *completion, char c)
{
	if (completion->is_single_quoted)
		return c >= ' ' && c <= '~' && c != '\'' && c != '\\';
	return is_identifier_char(c) || strchr("-./:@", c);
}

void completion__offer(struct completion *completion, const char *candidate)
{
	const char *rest = skip_prefix(candidate, completion->fragment);

	while (rest && *rest && is_inert(completion, *rest))
		rest++;
	if (rest && !*rest)
		vec__push(completion->arena, &completion->candidates, candidate);
}

static void offer_all(struct completion *completion, const char *fragment, const char *list)
{
	struct strings candidates = {};

	completion->fragment = fragment;
	strings__split(completion->arena, arena__strdup(completion->arena, list), " ", &candidates);
	vec_for_each(candidate, &candidates)
		completion__offer(completion, *candidate);
}

/* What follows the last of @separators, or all of @text. */
static const char *after_last(const char *text, const char *separators)
{
	for (const char *found; (found = strpbrk(text, separators));)
		text = found + 1;
	return text;
}

void complete_function(struct completion *completion, const char *typed)
{
	struct strings names = {};
	struct target *target;

	completion->fragment = typed;
	if (error__ignore(select_target(completion->targets, completion->options, &target)))
		return;
	list_offered_functions(target, typed, &names);
	vec_for_each(name, &names)
		completion__offer(completion, name_in_spec(completion->arena, *name));
}

static void complete_variable(struct completion *completion, const char *point, const char *typed)
{
	const char *name = after_last(typed, ">.");
	struct listed_variables variables = {};
	struct probe_places places = {};
	const char *parent = NULL;
	struct probe_spec spec;

	completion->fragment = name;
	if (name - typed > 1)
		parent = arena__strndup(completion->arena, typed,
					name - typed - (name[-1] == '>' ? 2 : 1));
	if (error__ignore(probe_spec__parse(completion->arena, point, &spec)) ||
	    error__ignore(resolve_point(completion->targets, completion->options, &spec.point,
					&places)) ||
	    error__ignore(list_at_all_places(&places, spec.point.is_return, parent, &variables)))
		return;
	vec_for_each(variable, &variables) {
		if (!variable->reason || variable->has_members)
			completion__offer(completion, variable->name);
	}
}

/* That of "[GROUP:]EVENT=", or 0. The sign in "operator=" is part of a function's name. */
static size_t event_name_length(const char *spec)
{
	size_t length = strcspn(spec, " =");

	return spec[length] == '=' && function_name_length(spec) <= length ? length + 1 : 0;
}

void complete_spec(struct completion *completion, const char *typed)
{
	const char *point = typed + event_name_length(typed);
	const char *rest = point + function_name_length(point), *space = strchr(rest, ' ');
	const char *tail = after_last(rest, " =");

	completion->kind = COMPLETE_PARTS;
	if (!space && strchr(rest, '%'))
		offer_all(completion, after_last(rest, "%"), "return");
	else if (!space)
		complete_function(completion, point);
	else if (strchr(tail, ':'))
		offer_all(completion, after_last(tail, ":"),
			  "string ustring symbol s8 s16 s32 s64 u8 u16 u32 u64 x8 x16 x32 x64");
	else if (*tail == '$')
		offer_all(completion, tail, "$comm $params $retval $stack $vars");
	else
		complete_variable(completion,
				  arena__strndup(completion->arena, typed, space - typed), tail);
}

void complete_event(struct completion *completion, const char *typed)
{
	struct listed_probes probes = {};
	struct probe_files *files;

	completion->fragment = after_last(typed, "!&|( ");
	if (error__ignore(probe_files__open(completion->targets->context, &files)) ||
	    error__ignore(probe_files__read(files, &probes)))
		return;
	vec_for_each(probe, &probes) {
		const struct definition *named = &probe->definition;
		const char *full_name;

		if (!named->event)
			continue;
		full_name = full_event_name(completion->arena, named);
		completion__offer(completion, starts_with(full_name, completion->fragment) ?
						      full_name :
						      named->event);
	}
}

void complete_module(struct completion *completion)
{
	struct context *context = completion->targets->context;
	const char *index = arena__printf(completion->arena, "%s/lib/modules/%s/modules.dep",
					  context->symfs, kernel__release(context));
	struct strings names = {}, lines = {};
	char *text;

	kernel__list_modules(context, &names);
	if (!error__ignore(file__read(completion->arena, index, &text, NULL)))
		strings__split(completion->arena, text, "\n", &lines);
	vec_for_each(line, &lines) {
		const char *path = arena__strndup(completion->arena, *line, strcspn(*line, ":"));

		vec__push(completion->arena, &names, module_name_of(completion->arena, path));
	}
	vec_for_each(name, &names)
		completion__offer(completion, *name);
}

void completion__print(struct completion *completion)
{
	static const char *const kinds[] = {
		[COMPLETE_WORDS] = "words",
		[COMPLETE_PARTS] = "parts",
		[COMPLETE_FILES] = "files",
		[COMPLETE_DIRECTORIES] = "directories",
	};

	print_line(stdout, "%s %s", kinds[completion->kind], completion->fragment);
	strings__sort_unique(&completion->candidates);
	vec_for_each(candidate, &completion->candidates)
		print_line(stdout, "%s", *candidate);
}
