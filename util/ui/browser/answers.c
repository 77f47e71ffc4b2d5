// SPDX-License-Identifier: GPL-2.0
#include "util/ui/browser/answers.h"

#include <errno.h>

#include "util/base/string.h"
#include "util/probe/source.h"
#include "util/tracefs/list.h"
#include "util/tracefs/name.h"
#include "util/ui/offers.h"
#include "util/ui/probe-print.h"

struct question {
	const struct subject *subject;
	struct targets *targets;
	struct arena *arena;
	const char *text;
};

/* A warning is noted once for a command, but belongs to each answer that it concerns. */
static void forget_notes(struct context *context)
{
	context->notes = (struct notes){};
	context->noted = (struct strmap){};
}

struct targets *subject__open(const struct subject *subject, struct arena *arena, bool offline)
{
	struct context *context = arena__new(arena, struct context);
	struct targets *targets = arena__new(arena, struct targets);

	*context = *subject->targets->context;
	context->arena = arena;
	context->progress = NULL;
	forget_notes(context);
	*targets = *subject->targets;
	targets->context = context;
	targets->offline = offline;
	return targets;
}

static struct error *find_functions(const struct question *question, struct answer *answer)
{
	struct target *target;

	TRY(select_target(question->targets, question->subject->options, &target));
	list_offered_functions(target, "", &answer->functions);
	return NULL;
}

static bool names_only_this_file(const char *tail, const struct listing *listing,
				 const struct listings *all)
{
	vec_for_each(other, all) {
		if (!streq(other->file, listing->file) && path_tail_matches(other->file, tail))
			return false;
	}
	return true;
}

/* As little of the path as tells @listing from the others. */
static const char *distinct_tail(const struct listing *listing, const struct listings *all)
{
	const char *file = listing->file, *tail = path_basename(file);

	while (tail > file && !names_only_this_file(tail, listing, all)) {
		const char *slash = memrchr(file, '/', tail - 1 - file);

		tail = slash ? slash + 1 : file;
	}
	return tail;
}

static void show_line(struct arena *arena, const struct listing *listing, int number,
		      struct shown_source *source)
{
	struct shown_line line = { number, "" };
	int relative = number - listing->function_line;

	if (source->has_text)
		line.text = listing->source.lines.items[number - 1];
	if (!relative)
		line.point = source->entry;
	else if (listing__is_probeable(listing, number))
		line.point = arena__printf(arena, "%s:%d", source->entry, relative);
	if (!source->has_text)
		line.text = line.point;
	vec__push(arena, &source->lines, line);
}

static void show_listing(const struct question *question, struct listing *listing,
			 struct shown_source *source)
{
	source->file = listing->file;
	source->has_text = !error__ignore(listing__read_source(listing, NULL));
	for (int number = listing->first; source->has_text && number <= listing->last; number++)
		show_line(question->arena, listing, number, source);
	if (source->lines.count) {
		source->match = listing__match_source(listing);
		return;
	}
	source->has_text = false;
	vec_for_each(number, &listing->probeable)
		show_line(question->arena, listing, *number, source);
}

static struct error *find_source(const struct question *question, struct answer *answer)
{
	struct listings listings = {};
	struct probe_spec spec;
	struct target *target;

	TRY(probe_spec__parse(question->arena, question->text, &spec));
	if (!spec.point.function.text || spec.point.function.is_glob || spec.point.line ||
	    spec.point.offset || spec.point.is_return || spec.point.lazy_pattern ||
	    spec.arguments.count)
		return error__new(EINVAL, "Source is shown only for the name of a function.");
	TRY(select_target(question->targets, question->subject->options, &target));
	TRY(search_listings(target, spec.point.function, spec.point.file, &listings));
	vec_for_each(listing, &listings) {
		struct shown_source source = { .entry = spec.text };

		if (listings.count > 1 && !spec.point.file)
			source.entry = arena__printf(question->arena, "%s@%s", spec.text,
						     distinct_tail(listing, &listings));
		show_listing(question, listing, &source);
		if (source.lines.count)
			vec__push(question->arena, &answer->sources, source);
	}
	if (answer->sources.count)
		return NULL;
	return target__explain_no_debuginfo(
		target, error__new(ENOENT, "No source lines of %s are known.", spec.text));
}

static struct error *find_variables(const struct question *question, struct answer *answer)
{
	struct probe_places places = {};
	struct probe_spec spec;
	const char *parent;

	TRY(probe_spec__parse(question->arena, question->text, &spec));
	TRY(resolve_point(question->targets, question->subject->options, &spec.point, &places));
	parent = spec.arguments.count ? spec.arguments.items[0].expression : NULL;
	if (parent || !spec.point.is_return)
		return list_at_all_places(&places, spec.point.is_return, parent,
					  &answer->variables);
	/* It needs no debug info. */
	vec__push(question->arena, &answer->variables,
		  (struct listed_variable){ "$retval", "$retval", "" });
	error__ignore(list_at_all_places(&places, true, NULL, &answer->variables));
	return NULL;
}

static struct error *find_definitions(const struct question *question, struct answer *answer)
{
	struct probe_options options = *question->subject->options;
	struct probe_plan plan = {};
	struct probe_spec spec;
	STRBUF(text);

	options.force = true;
	TRY(probe_spec__parse(question->arena, question->text, &spec));
	TRY(probe_plan__add(&plan, question->targets, &options, &spec));
	vec_for_each(probe, &plan.probes) {
		definition__format(&probe->definition, &text);
		strbuf__add_char(&text, '\n');
	}
	answer->definitions = arena__strdup(question->arena, strbuf__str(&text));
	answer->place_count = plan.probes.count;
	return NULL;
}

static void show_probe(struct arena *arena, struct targets *targets,
		       const struct listed_probe *probe, struct answer *answer)
{
	const struct definition *definition = &probe->definition;
	struct probe_position position;
	STRBUF(place);

	if (probe->is_understood) {
		locate_listed_probe(targets, definition, &position);
		if (position.staleness)
			strbuf__add(&place, "[stale] ");
		format_listed_place(definition, &position, &place);
	}
	vec__push(arena, &answer->probes,
		  (struct shown_probe){
			  full_event_name(arena, definition),
			  arena__strdup(arena, strbuf__str(&place)),
			  arena__strdup(arena, probe->line),
		  });
}

/* They lie in what runs, which need not be what is being browsed. */
static struct error *find_probes(const struct question *question, struct answer *answer)
{
	struct listed_probes probes = {};
	struct probe_files *files;
	ARENA(scratch);
	struct targets *running = subject__open(question->subject, &scratch, false);

	TRY(probe_files__open(running->context, &files));
	TRY(probe_files__read(files, &probes));
	vec_for_each(probe, &probes) {
		if (probe->definition.event)
			show_probe(question->arena, running, probe, answer);
	}
	return NULL;
}

const struct answer *find_answer(const struct subject *subject, struct targets *targets,
				 enum question_kind kind, const char *text)
{
	static struct error *(*const finders[])(const struct question *, struct answer *) = {
		[ASK_FUNCTIONS] = find_functions, [ASK_SOURCE] = find_source,
		[ASK_VARIABLES] = find_variables, [ASK_DEFINITION] = find_definitions,
		[ASK_PROBES] = find_probes,
	};
	struct context *context = targets->context;
	struct question question = { subject, targets, context->arena, text };
	struct answer *answer = arena__new(context->arena, struct answer);
	struct error *error;

	forget_notes(context);
	error = finders[kind](&question, answer);
	if (error)
		answer->problem = arena__strdup(context->arena, error__text(error));
	error__free(error);
	answer->notes = context__join_notes(context, context->arena);
	return answer;
}
