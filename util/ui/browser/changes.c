// SPDX-License-Identifier: GPL-2.0
/* Adding and deleting, and the record of it that is printed on leaving. */
#include <errno.h>

#include "util/base/shell.h"
#include "util/base/string.h"
#include "util/tracefs/name.h"
#include "util/tracefs/transaction.h"
#include "util/ui/browser/state.h"
#include "util/ui/print.h"

/* With targets opened afresh: browsing takes any file, but the kernel only the one that runs. */
static struct error *add(struct browser *browser, struct change *change, const char **notes)
{
	struct probe_options options = *browser->subject->options;
	struct targets *targets = subject__open(browser->subject, browser->arena, false);
	struct probe_spec *spec = arena__new(browser->arena, struct probe_spec);
	struct probe_files *files;

	options.force = true;
	options.returns = options.returns ?: RETURNS_AT_EXITS;
	TRY(probe_files__open(targets->context, &files));
	TRY(probe_spec__parse(browser->arena, change->spec, spec));
	TRY(probe_plan__add(&change->plan, targets, &options, spec));
	TRY(add_probes(files, &change->plan));
	vec_for_each(probe, &change->plan.probes) {
		const char *event = full_event_name(browser->arena, &probe->definition);

		change->was_forced |= !streq(probe->definition.event, probe->wanted_event);
		if (!strings__contains(&change->events, event))
			vec__push(browser->arena, &change->events, event);
	}
	*notes = context__join_notes(targets->context, browser->arena);
	return NULL;
}

const struct change *add_spec(struct browser *browser, const char *spec)
{
	struct change change = { spec };
	const char *notes = "";
	struct error *error;

	browser__announce(browser, "Adding...");
	error = add(browser, &change, &notes);
	if (error) {
		browser__complain(browser, error__append(error, "\nNothing was added."));
		return NULL;
	}
	browser__say(browser, *notes ? STYLE_WARNING : STYLE_GOOD,
		     "Added %s. w watches it, l lists all probes.\n%s",
		     strings__join(&browser->frame, &change.events, ", "), notes);
	return vec__push(browser->arena, &browser->changes, change);
}

const struct change *find_added(const struct browser *browser, const char *spec)
{
	vec_for_each(change, &browser->changes) {
		if (change->events.count && streq_or_null(change->spec, spec))
			return change;
	}
	return NULL;
}

static struct error *remove_event(struct browser *browser, const char *event)
{
	struct deletions deletions = {};
	struct probe_files *files;
	struct filter *filter;
	ARENA(arena);

	TRY(probe_files__open(subject__open(browser->subject, &arena, false)->context, &files));
	TRY(filter__parse(&arena, event, &filter));
	TRY(delete_events(files, filter, false, &deletions));
	if (!deletions.count)
		return error__new(ENOENT, "%s has gone already.", event);
	return deletions__failure(&deletions);
}

/* Deleting the only event of an add cancels that add. */
static void record_deletion(struct browser *browser, const char *event)
{
	struct change deletion = {};

	vec_for_each(change, &browser->changes) {
		if (change->spec && change->events.count == 1 &&
		    streq(change->events.items[0], event)) {
			change->events.count = 0;
			return;
		}
	}
	vec__push(browser->arena, &deletion.events, event);
	vec__push(browser->arena, &browser->changes, deletion);
}

void delete_event(struct browser *browser, const char *event)
{
	struct error *error;

	browser__announce(browser, "Deleting...");
	if (is_watching(browser, event))
		stop_watching(browser);
	error = remove_event(browser, event);
	browser->probes_read++;
	if (error) {
		browser__complain(browser, error);
		return;
	}
	browser__say(browser, STYLE_GOOD, "Removed event: %s", event);
	record_deletion(browser, event);
}

void print_changes(const struct browser *browser, const char *command)
{
	struct strings staying = {};

	vec_for_each(change, &browser->changes) {
		STRBUF(quoted);

		if (!change->events.count)
			continue;
		shell__quote(&quoted, change->spec ?: change->events.items[0]);
		print_line(stdout, "%s%s -%c %s", command, change->was_forced ? " -f" : "",
			   change->spec ? 'a' : 'd', quoted.text);
		if (change->spec)
			vec__push(browser->arena, &staying,
				  strings__join(browser->arena, &change->events, ", "));
	}
	if (staying.count)
		print_message("Added, and left in the kernel: %s",
			      strings__join(browser->arena, &staying, ", "));
}
