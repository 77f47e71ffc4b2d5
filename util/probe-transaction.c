// SPDX-License-Identifier: GPL-2.0
/* The kernel has no transactions and no exclusive create, so a lock and a journal stand in. */
#include "util/probe-transaction.h"

#include <errno.h>

#include "util/base/interrupt.h"
#include "util/probe-limits.h"
#include "util/probe-list.h"
#include "util/tracefs.h"

static void record_deletion(struct arena *arena, const struct definition *definition,
			    struct error *error, struct deletions *deletions)
{
	struct deletion deletion = { definition->group, definition->event, DELETION_REMOVED };

	if (error) {
		deletion.outcome = error->code == EBUSY ? DELETION_IN_USE : DELETION_FAILED;
		deletion.message = arena__strdup(arena, error->message);
	}
	error__free(error);
	vec__push(arena, deletions, deletion);
}

struct error *deletions__failure(const struct deletions *deletions)
{
	STRBUF(text);

	vec_for_each(deletion, deletions) {
		if (deletion->message)
			strbuf__addf(&text, "%s%s", text.length ? "\n" : "", deletion->message);
	}
	return text.length ? error__new(EBUSY, "%s", text.text) : NULL;
}

/*
 * Removes those of @ours that the kernel has. Another tool may have used a name since, or added a
 * site to one of the events, so only sites that match go.
 */
static struct error *remove_own(struct probe_files *files, const struct definitions *ours,
				struct deletions *deletions)
{
	struct arena *arena = files->context->arena;
	struct strmap own_sites = {}, shared = {}, done = {};
	struct listed_probes listed = {};

	TRY(probe_files__read(files, &listed));
	vec_for_each(definition, ours)
		strmap__set(arena, &own_sites, definition__site_key(arena, definition), definition);
	vec_for_each(probe, &listed) {
		const struct definition *definition = &probe->definition;

		if (definition->event &&
		    (!probe->is_understood ||
		     !strmap__get(&own_sites, definition__site_key(arena, definition))))
			strmap__set(arena, &shared, definition__event_key(arena, definition),
				    probe);
	}
	vec_for_each(probe, &listed) {
		const struct definition *definition = &probe->definition;
		const char *event;

		if (!probe->is_understood ||
		    !strmap__get(&own_sites, definition__site_key(arena, definition)))
			continue;
		event = definition__event_key(arena, definition);
		if (strmap__get(&shared, event))
			record_deletion(arena, definition, probe_files__remove_site(files, probe),
					deletions);
		else if (!strmap__get(&done, event))
			record_deletion(arena, definition, probe_files__remove(files, definition),
					deletions);
		strmap__set(arena, &done, event, probe);
	}
	return NULL;
}

/* What cannot be removed now stays in the journal, for the next run. */
static struct error *roll_back(struct probe_files *files, struct journal *journal, size_t *removed)
{
	struct deletions deletions = {};
	struct error *error = remove_own(files, &journal->definitions, &deletions) ?:
				      deletions__failure(&deletions);

	*removed = deletions.count;
	if (!error)
		return journal__finish(journal);
	journal__abandon(journal);
	return journal->path ? error__append(error, "\n The next perf probe will try again.") :
			       error;
}

static void recover_locked(struct probe_files *files)
{
	struct journals journals = {};

	adopt_abandoned_journals(files, &journals);
	vec_for_each(journal, &journals) {
		size_t removed;
		struct error *error = roll_back(files, *journal, &removed);

		if (error)
			context__note(files->context,
				      "Warning: An unfinished run has left probes behind.\n%s",
				      error->message);
		else if (removed)
			context__note(
				files->context,
				"Warning: Removed %zu event%s that an unfinished run had left.",
				removed, removed == 1 ? "" : "s");
		error__free(error);
	}
}

void recover_probes(struct probe_files *files)
{
	if (!any_journal_is_abandoned(files) || error__ignore(probe_files__lock(files)))
		return;
	recover_locked(files);
	probe_files__unlock(files);
}

static struct error *check_plan_features(struct context *context, const struct probe_plan *plan)
{
	vec_for_each(probe, &plan->probes)
		TRY(check_features(context, &probe->definition));
	if (plan->probes.count > plan->taken_names.count)
		return kernel__require_feature(context, FEATURE_MULTIPLE_SITES);
	return NULL;
}

struct error *rehearse_probes(struct probe_files *files, struct probe_plan *plan)
{
	struct arena *arena = files->context->arena;
	struct listed_probes existing = {};
	struct strmap taken = {};

	TRY(probe_files__read(files, &existing));
	vec_for_each(probe, &existing) {
		if (probe->definition.event)
			strmap__set(arena, &taken, definition__event_key(arena, &probe->definition),
				    probe);
	}
	TRY(check_plan_features(files->context, plan));
	return probe_plan__rename(plan, arena, &taken);
}

/* Writes the probes of one spec, which start at *@next, and moves those added down to *@kept. */
static struct error *write_spec(struct probe_files *files, struct probe_plan *plan, size_t *next,
				size_t *kept)
{
	const struct probe_spec *spec = plan->probes.items[*next].spec;
	struct skipped_places skipped = {};
	size_t first = *kept;

	for (; *next < plan->probes.count && plan->probes.items[*next].spec == spec; ++*next) {
		const struct probe *probe = &plan->probes.items[*next];
		bool place_is_refused;
		struct error *error;

		TRY(interrupts__check());
		error = probe_files__add(files, &probe->definition, &place_is_refused);
		if (!error) {
			plan->probes.items[(*kept)++] = *probe;
		} else if (place_is_refused && probe->may_skip) {
			skipped_places__add(&skipped, &probe->place,
					    explain_refusal(&probe->place));
			error__ignore(error);
		} else if (place_is_refused && probe->place.target && error->code != EILSEQ) {
			return error__append(
				error, "\n %s",
				describe_obstacle(&probe->place, explain_refusal(&probe->place)));
		} else {
			return error;
		}
	}
	return skipped_places__report(&skipped, files->context, *kept - first);
}

static struct definitions definitions_of(struct arena *arena, const struct probe_plan *plan)
{
	struct definitions definitions = {};

	vec_for_each(probe, &plan->probes)
		vec__push(arena, &definitions, probe->definition);
	return definitions;
}

/* Without @lease the journal ends with the add, and removing it is what commits. */
static struct error *write_plan(struct probe_files *files, struct probe_plan *plan,
				struct journal **lease)
{
	struct definitions intended = definitions_of(files->context->arena, plan);
	struct journal *journal = journal__create(files, &intended);
	struct error *error = NULL, *leftover;
	size_t next = 0, kept = 0, removed;

	while (!error && next < plan->probes.count)
		error = write_spec(files, plan, &next, &kept);
	plan->probes.count = kept;
	journal->definitions = definitions_of(files->context->arena, plan);
	error = error ?: interrupts__check();
	if (!error && lease)
		*lease = journal;
	else if (!error)
		error = journal__finish(journal);
	if (!error)
		return NULL;
	plan->probes.count = 0;
	leftover = roll_back(files, journal, &removed);
	if (leftover)
		error__append(error, "\n%s", leftover->message);
	else if (removed || error->code == EINTR)
		error__append(error, "\n Nothing was added.");
	error__free(leftover);
	return error;
}

struct error *add_temporary_probes(struct probe_files *files, struct probe_plan *plan,
				   struct journal **journal)
{
	struct error *error;

	HOLD_INTERRUPTS(held);
	TRY(probe_files__lock(files));
	recover_locked(files);
	error = rehearse_probes(files, plan) ?: write_plan(files, plan, journal);
	probe_files__unlock(files);
	return error;
}

struct error *add_probes(struct probe_files *files, struct probe_plan *plan)
{
	return add_temporary_probes(files, plan, NULL);
}

struct error *remove_temporary_probes(struct probe_files *files, struct journal *journal)
{
	size_t removed;

	/* No other run takes a name while its event exists, so this need not wait for the lock. */
	HOLD_INTERRUPTS(held);
	return roll_back(files, journal, &removed);
}

static struct error *delete_matches(struct probe_files *files, const struct filter *filter,
				    bool dry_run, struct deletions *deletions)
{
	struct arena *arena = files->context->arena;
	struct listed_probes probes = {}, events = {};

	TRY(probe_files__read(files, &probes));
	select_events(arena, &probes, filter, &events);
	vec_for_each(event, &events) {
		TRY(interrupts__check());
		record_deletion(arena, &event->definition,
				dry_run ? NULL : probe_files__remove(files, &event->definition),
				deletions);
	}
	return NULL;
}

struct error *delete_events(struct probe_files *files, const struct filter *filter, bool dry_run,
			    struct deletions *deletions)
{
	struct error *error;

	if (dry_run)
		return delete_matches(files, filter, true, deletions);
	HOLD_INTERRUPTS(held);
	TRY(probe_files__lock(files));
	/* The user's pattern goes first, so that naming what a killed run left is no mistake. */
	error = delete_matches(files, filter, false, deletions);
	recover_locked(files);
	probe_files__unlock(files);
	return error;
}
