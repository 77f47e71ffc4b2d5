// SPDX-License-Identifier: GPL-2.0
/* perf list: the probes, tracepoints and SDT markers that there are. */
#include <unistd.h>

#include "builtin.h"
#include "util/base/glob.h"
#include "util/base/string.h"
#include "util/cmd/hand-over.h"
#include "util/place/sdt/marker.h"
#include "util/plan/preset.h"
#include "util/stream/events.h"
#include "util/ui/print.h"
#include "util/ui/terminal.h"
#include "util/ui/usage.h"

static const char *const usage[] = { "perf list [<options>] [tracepoint|sdt|event_glob]...", NULL };

struct event_listing {
	struct context context;
	struct strings words;
	bool names_only;
};

struct event_kind {
	const char *word;
	const char *label;
	struct error *(*find)(struct context *context, struct strings *names);
};

static struct error *find_tracepoints(struct context *context, struct strings *names)
{
	struct trace_events events = {};

	TRY(list_trace_events(context, "*", "*", &events));
	vec_for_each(event, &events)
		vec__push(context->arena, names,
			  arena__printf(context->arena, "%s:%s", event->group, event->name));
	return NULL;
}

static struct error *find_markers(struct context *context, struct strings *names)
{
	struct targets targets = { context, .offline = true, .stays_local = true };
	struct target_list programs = {};

	find_known_programs(&targets, &programs);
	vec_for_each(program, &programs)
		list_markers(*program, names);
	return NULL;
}

static const struct event_kind kinds[] = {
	{ "tracepoint", "Tracepoint event", find_tracepoints },
	{ "sdt", "SDT event", find_markers },
};

/* As in perf, a word without a colon may be any part of a name. */
static bool is_wanted(struct event_listing *listing, const struct event_kind *kind,
		      const char *name)
{
	vec_for_each(word, &listing->words) {
		STRBUF(pattern);

		if (streq(*word, "tracepoint") || streq(*word, "sdt")) {
			if (streq(*word, kind->word))
				return true;
			continue;
		}
		strbuf__addf(&pattern, strchr(*word, ':') ? "%s" : "*%s*", *word);
		if (glob_matches(pattern.text, name))
			return true;
	}
	return !listing->words.count;
}

static struct error *select_lines(struct event_listing *listing, const struct event_kind *kind,
				  struct strings *lines)
{
	struct arena *arena = listing->context.arena;
	struct strings names = {};

	if (listing->words.count == 1 && streq(listing->words.items[0], "sdt") &&
	    !streq(kind->word, "sdt"))
		return NULL;
	TRY(kind->find(&listing->context, &names));
	strings__sort_unique(&names);
	vec_for_each(name, &names) {
		if (is_wanted(listing, kind, *name))
			vec__push(arena, lines,
				  listing->names_only ?
					  *name :
					  arena__printf(arena, "  %-50s [%s]", *name, kind->label));
	}
	return NULL;
}

static bool names_other_kind(const struct strings *words)
{
	static const char *const others[] = { "hw",	 "hardware",	"sw",	       "software",
					      "pmu",	 "cache",	"hwcache",     "metric",
					      "metrics", "metricgroup", "metricgroups" };

	for (size_t i = 0; i < ARRAY_SIZE(others); i++) {
		if (strings__contains(words, others[i]))
			return true;
	}
	return false;
}

/* A plain word that matches nothing of ours, such as "cycles", may be one of the processor's. */
static bool may_name_other_event(const struct strings *words)
{
	vec_for_each(word, words) {
		if (!strchr(*word, ':') && !streq(*word, "sdt") && !streq(*word, "tracepoint"))
			return true;
	}
	return false;
}

static void print_lines(const struct event_listing *listing, const struct strings *lines)
{
	if (isatty(STDOUT_FILENO) && !listing->names_only) {
		start_pager();
		printf("\nList of pre-defined events (to be used in -e):\n\n");
	}
	vec_for_each(line, lines)
		print_line(stdout, "%s", *line);
}

int cmd_list(int argc, const char **argv)
{
	struct event_listing listing = {};
	const struct option options[] = {
		{ OPTION_FLAG, 0, "name-only", &listing.names_only, NULL, "Print only the names" },
		{},
	};
	ARENA(arena);
	struct option_parser parser = { &arena, usage, options };
	struct error *error = option_parser__parse(&parser, argc, argv);
	struct strings lines = {};

	if (error || names_other_kind(&parser.words))
		hand_over("list", argc, argv);
	if (error || parser.wants_usage || parser.wants_manual)
		return print_usage(&parser, error);
	if (names_other_kind(&parser.words)) {
		print_message(
			"Only probes, tracepoints and SDT events are listed here.\n" NO_OTHER_PERF);
		return 1;
	}
	context__init(&listing.context, &arena);
	listing.words = parser.words;
	for (size_t i = 0; i < ARRAY_SIZE(kinds); i++)
		error = error__combine(error, select_lines(&listing, &kinds[i], &lines));
	if (!lines.count && may_name_other_event(&parser.words))
		hand_over("list", argc, argv);
	print_lines(&listing, &lines);
	print_notes(&listing.context);
	if (!error)
		return 0;
	print_error(error);
	return 1;
}
