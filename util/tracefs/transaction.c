// SPDX-License-Identifier: GPL-2.0
/*
 * The kernel has no transactions, and adding a line under a name that is taken joins that event
 * instead of failing. So a lock and a journal make an add all or nothing:
 *
 *	lock tracefs, and remove what killed runs left in their journals
 *	read what the kernel has (the "census"), and choose free names
 *	write the journal, add each line, delete the journal
 *
 * Deleting the journal commits. On a failure or a signal, the journal's probes are removed, and
 * the events that they were to replace are put back.
 */
#include "util/tracefs/transaction.h"

#include <errno.h>

#include "util/base/interrupt.h"
#include "util/base/string.h"
#include "util/kernel/features.h"
#include "util/kernel/kernel.h"
#include "util/tracefs/binding.h"
#include "util/tracefs/global.h"
#include "util/tracefs/limits.h"
#include "util/tracefs/link.h"
#include "util/tracefs/list.h"
#include "util/tracefs/name.h"
#include "util/tracefs/refusal.h"
#include "util/tracefs/restore.h"
#include "util/tracefs/trial.h"

/* What the kernel has, as read under the lock. */
struct census {
	struct listed_probes probes;
	struct strmap events; /* a struct listed_probe of each, by event key */
	struct strmap sites;  /* the same by site key */
};

static struct error *take_census(struct probe_files *files, struct census *census)
{
	struct arena *arena = files->context->arena;

	*census = (struct census){};
	TRY(probe_files__read(files, &census->probes));
	vec_for_each(probe, &census->probes) {
		const struct definition *definition = &probe->definition;

		if (definition->event)
			strmap__set(arena, &census->events,
				    definition__event_key(arena, definition), probe);
		if (probe->is_understood)
			strmap__set(arena, &census->sites, definition__site_key(arena, definition),
				    probe);
	}
	return NULL;
}

/*
 * The kernel's line with the site and the values of @definition, or NULL. A global matches whether
 * it is written as "@+N" or from %ip.
 */
static const struct definition *census__find(const struct census *census, struct context *context,
					     const struct definition *definition)
{
	struct arena *arena = context->arena;
	const struct listed_probe *listed =
		strmap__get(&census->sites, definition__site_key(arena, definition));
	struct definition respelled;

	if (!listed ||
	    error__ignore(definition__parse(arena, definition->kind, listed->line, &respelled)))
		return NULL;
	if (reads_at_file_offset(&respelled) && kernel__arch(context))
		count_globals_from_ip(arena, kernel__arch(context), &respelled);
	return definition__same_values(definition, &respelled) ? &listed->definition : NULL;
}

static void free_error(void *error)
{
	error__free(error);
}

static void record_deletion(struct arena *arena, const struct definition *definition,
			    struct error *error, struct deletions *deletions)
{
	struct deletion deletion = { definition->group, definition->event, DELETION_REMOVED };

	if (error) {
		deletion.outcome = error->code == EBUSY ? DELETION_IN_USE : DELETION_FAILED;
		deletion.error = error;
		arena__on_release(arena, free_error, error);
	}
	vec__push(arena, deletions, deletion);
}

struct error *deletions__failure(const struct deletions *deletions)
{
	struct error *failure = NULL;

	vec_for_each(deletion, deletions) {
		if (!deletion->error)
			continue;
		failure = failure ?: error__new(EBUSY, "%s", "");
		error__include(failure, deletion->error);
	}
	return failure;
}

static bool is_among(const struct strmap *sites, struct arena *arena,
		     const struct listed_probe *probe)
{
	return probe->is_understood &&
	       strmap__get(sites, definition__site_key(arena, &probe->definition));
}

/*
 * Removes those of @ours that the kernel has. Another tool may have used a name since, or added a
 * site to one of the events, so only sites that match go.
 */
static void remove_own(struct probe_files *files, const struct census *census,
		       const struct definitions *ours, bool dry_run, struct deletions *deletions)
{
	struct arena *arena = files->context->arena;
	struct strmap own_sites = {}, shared = {}, done = {};

	vec_for_each(definition, ours)
		strmap__set(arena, &own_sites, definition__site_key(arena, definition), definition);
	vec_for_each(probe, &census->probes) {
		if (probe->definition.event && !is_among(&own_sites, arena, probe))
			strmap__set(arena, &shared,
				    definition__event_key(arena, &probe->definition), probe);
	}
	vec_for_each(probe, &census->probes) {
		const struct definition *definition = &probe->definition;
		struct error *error = NULL;
		const char *event;

		if (!is_among(&own_sites, arena, probe))
			continue;
		event = definition__event_key(arena, definition);
		if (!dry_run && strmap__get(&shared, event))
			error = probe_files__remove_site(files, probe);
		else if (!dry_run && !strmap__get(&done, event))
			error = probe_files__remove(files, definition);
		if (error || !strmap__get(&done, event))
			record_deletion(arena, definition, error, deletions);
		strmap__set(arena, &done, event, probe);
	}
}

/*
 * Drops from the journal the probes that did go. Their names are free again, and if a later run
 * adds the same probes for good, they must not be taken for leftovers.
 */
static struct error *keep_only_leftovers(struct probe_files *files, struct journal *journal)
{
	struct arena *arena = files->context->arena;
	struct definitions leftovers = {};
	struct census census;

	if (error__ignore(take_census(files, &census)))
		return NULL;
	vec_for_each(definition, &journal->definitions) {
		if (strmap__get(&census.sites, definition__site_key(arena, definition)))
			vec__push(arena, &leftovers, *definition);
	}
	journal->definitions = leftovers;
	return journal->path ? journal__save(journal, files) : NULL;
}

/* What cannot be removed now stays in the journal, for the next run. */
static struct error *roll_back(struct probe_files *files, struct journal *journal, size_t *removed)
{
	struct deletions deletions = {};
	struct census census;
	struct error *error = take_census(files, &census);

	if (!error) {
		remove_own(files, &census, &journal->definitions, false, &deletions);
		error = deletions__failure(&deletions);
	}
	*removed = deletions.count;
	restore_events(files, &journal->replaced);
	if (!error)
		return journal__finish(journal);
	error = error__combine(error, keep_only_leftovers(files, journal));
	journal__abandon(journal);
	return journal->path ? error__hint(error, "The next perf probe will try again.") : error;
}

struct recovery {
	struct definitions leftovers; /* could not be removed */
	bool has_restored;
};

/* Rolls back every abandoned journal. */
static struct recovery recover_locked(struct probe_files *files)
{
	struct recovery recovery = {};
	struct journals journals = {};

	adopt_abandoned_journals(files, &journals);
	vec_for_each(journal, &journals) {
		size_t removed;
		struct error *error = roll_back(files, *journal, &removed);

		if (error)
			context__warn(files->context,
				      "An unfinished run has left probes behind.\n%-s",
				      error__text(error));
		else if (removed)
			context__warn(files->context,
				      "Removed %zu event%s that an unfinished run had left.",
				      removed, removed == 1 ? "" : "s");
		for (size_t i = 0; error && i < (*journal)->definitions.count; i++)
			vec__push(files->context->arena, &recovery.leftovers,
				  (*journal)->definitions.items[i]);
		vec_for_each(restoration, &(*journal)->replaced.restorations) {
			context__warn(files->context, "After an unfinished run, %-s",
				      restoration__describe(restoration, files->context->arena));
			recovery.has_restored = true;
		}
		error__free(error);
	}
	return recovery;
}

void recover_probes(struct probe_files *files)
{
	if (!any_journal_is_abandoned(files) || error__ignore(probe_files__lock(files)))
		return;
	recover_locked(files);
	probe_files__unlock(files);
}

static struct error *fit_to_kernel(struct probe_plan *plan, struct context *context,
				   struct census *census)
{
	size_t events = census->events.count;
	/* The names in a saved plan, whose probes have no spec, cannot change. */
	bool splits = plan->probes.count > 1 && plan->probes.items[0].spec &&
		      kernel__lacks_feature(context, FEATURE_MULTIPLE_SITES);

	vec_for_each(probe, &plan->probes)
		TRY(check_features(context, &probe->definition));
	TRY(probe_plan__rename(plan, context->arena, &census->events, splits));
	if (plan->probes.count > census->events.count - events)
		return kernel__require_feature(context, FEATURE_MULTIPLE_SITES);
	return NULL;
}

struct error *rehearse_probes(struct probe_files *files, struct probe_plan *plan)
{
	struct census census;

	TRY(take_census(files, &census));
	return fit_to_kernel(plan, files->context, &census);
}

/* Writes the probes of one spec, which start at *@next, and moves those added down to *@kept. */
static struct error *write_spec(struct probe_files *files, struct probe_plan *plan, size_t *next,
				size_t *kept)
{
	const struct probe_spec *spec = plan->probes.items[*next].spec;
	struct skipped_places skipped = { plan->probes.items[*next].caveats };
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
			if (!probe->is_unasked)
				skipped_places__add(&skipped, &probe->place,
						    explain_refusal(&probe->place));
			error__ignore(error);
		} else if (place_is_refused && probe->place.target && error->code != EILSEQ) {
			return error__hint(
				error, "%s",
				obstacle__describe(explain_refusal(&probe->place), &probe->place));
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

/*
 * If a program has changed meanwhile, an offset may now lie inside an instruction. It is not too
 * late to check: nothing has enabled the probes yet.
 */
static struct error *check_programs(const struct probe_plan *plan)
{
	vec_for_each(probe, &plan->probes) {
		if (probe->program && has_changed_since_opened(probe->program))
			return error__new(
				ESTALE, "%s has changed since it was read. Run the command again.",
				probe->program->path);
	}
	return NULL;
}

/*
 * The probes of a temporary add stay in @journal. Otherwise that is deleted, which commits the add.
 */
static struct error *write_plan(struct probe_files *files, struct probe_plan *plan,
				struct journal *journal, bool is_temporary)
{
	struct definitions intended = definitions_of(files->context->arena, plan);
	struct error *error = check_file_offsets(files, &intended), *leftover;
	size_t next = 0, kept = 0, removed;

	journal->definitions = intended;
	error = error ?: journal__save(journal, files);
	while (!error && next < plan->probes.count)
		error = write_spec(files, plan, &next, &kept);
	plan->probes.count = kept;
	journal->definitions = definitions_of(files->context->arena, plan);
	error = error ?: check_programs(plan);
	error = error ?: interrupts__check();
	if (!error && !is_temporary)
		error = journal__finish(journal);
	if (!error) {
		record_uprobe_files(files, &intended);
		return NULL;
	}
	plan->probes.count = 0;
	leftover = roll_back(files, journal, &removed);
	if (leftover)
		error__include(error, leftover);
	else if (removed || error->code == EINTR)
		error__hint(error, "Nothing was added.");
	error__free(leftover);
	return error;
}

static struct error *lock_and_add(struct probe_files *files, struct probe_plan *plan,
				  struct journal *journal, bool is_temporary)
{
	struct error *error;

	HOLD_INTERRUPTS(held);
	TRY(probe_files__lock(files));
	recover_locked(files);
	error = rehearse_probes(files, plan) ?: write_plan(files, plan, journal, is_temporary);
	probe_files__unlock(files);
	return error;
}

struct error *add_probes(struct probe_files *files, struct probe_plan *plan)
{
	return lock_and_add(files, plan, journal__new(files->context->arena), false);
}

struct error *add_temporary_probes(struct probe_files *files, struct probe_plan *plan,
				   struct journal **journal)
{
	struct journal *ours = journal__new(files->context->arena);

	TRY(lock_and_add(files, plan, ours, true));
	*journal = ours;
	return NULL;
}

/* A uprobe is bound to an inode, so a program that was installed again has lost its probes. */
static struct error *check_still_bound(struct context *context, const struct probe_plan *present)
{
	struct strmap records = {};

	vec_for_each(probe, &present->probes) {
		const struct definition *definition = &probe->definition;
		const char *change = definition->kind == UPROBE ?
					     explain_staleness(context, &records, definition) :
					     NULL;

		if (change)
			return error__hint(error__new(ESTALE, "%s:%s is there, but %s %s since.",
						      definition->group, definition->event,
						      path_from_tracefs(context, definition->path),
						      change),
					   "Remove it with --undo, then apply the plan again.");
	}
	return NULL;
}

static struct error *set_aside_present(struct probe_files *files, struct probe_plan *plan,
				       struct probe_plan *present)
{
	struct arena *arena = files->context->arena;
	struct probe_plan missing = {};
	struct census census;

	TRY(take_census(files, &census));
	vec_for_each(probe, &plan->probes) {
		const struct definition *definition = &probe->definition;
		const struct definition *listed = census__find(&census, files->context, definition);

		if (!strmap__get(&census.events, definition__event_key(arena, definition)))
			vec__push(arena, &missing.probes, *probe);
		else if (listed)
			vec__push(arena, &present->probes, *probe)->definition = *listed;
		else
			return error__hint(
				error__new(
					EEXIST,
					"Error: event \"%s\" already exists, with other sites or values than the plan's.",
					definition->event),
				"Remove it first: perf probe -d %s:%s", definition->group,
				definition->event);
	}
	*plan = missing;
	TRY(check_still_bound(files->context, present));
	return fit_to_kernel(plan, files->context, &census);
}

static struct error *check_none_is_leftover(const struct probe_plan *present,
					    const struct definitions *leftovers)
{
	vec_for_each(leftover, leftovers) {
		vec_for_each(probe, &present->probes) {
			if (is_same_event(&probe->definition, leftover))
				return error__hint(
					error__new(
						EBUSY,
						"%s:%s is from an unfinished run, and a later run will remove it.",
						leftover->group, leftover->event),
					"Disable it, then apply the plan again.");
		}
	}
	return NULL;
}

struct error *add_missing_probes(struct probe_files *files, struct probe_plan *plan, bool dry_run,
				 struct probe_plan *present)
{
	struct definitions leftovers, kept;
	struct error *error;

	if (dry_run)
		return set_aside_present(files, plan, present);
	HOLD_INTERRUPTS(held);
	TRY(probe_files__lock(files));
	leftovers = recover_locked(files).leftovers;
	error = set_aside_present(files, plan, present);
	kept = definitions_of(files->context->arena, present);
	error = error ?: check_none_is_leftover(present, &leftovers);
	error = error ?: check_file_offsets(files, &kept);
	error = error ?: write_plan(files, plan, journal__new(files->context->arena), false);
	probe_files__unlock(files);
	return error;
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
	/* Delete before recovering, so that a pattern which names leftovers still matches. */
	error = delete_matches(files, filter, false, deletions);
	if (recover_locked(files).has_restored && !error)
		error = delete_matches(files, filter, false, deletions);
	record_uprobe_files(files, &(struct definitions){});
	probe_files__unlock(files);
	return error;
}

/* Tells in @error what became of the deleted events, and drops those that are back. */
static void report_restorations(struct arena *arena, const struct replaced_events *replaced,
				struct deletions *deletions, struct error *error)
{
	vec_for_each(restoration, &replaced->restorations) {
		size_t kept = 0;

		error__hint(error, "%-s", restoration__describe(restoration, arena));
		vec_for_each(deletion, deletions) {
			if (restoration->failure ||
			    !streq_or_null(deletion->event, restoration->event->event) ||
			    !streq_or_null(deletion->group, restoration->event->group))
				deletions->items[kept++] = *deletion;
		}
		deletions->count = kept;
	}
}

struct error *replace_probes(struct probe_files *files, const struct filter *filter,
			     struct probe_plan *plan, struct deletions *deletions)
{
	struct journal *journal = journal__new(files->context->arena);
	struct error *error;
	size_t removed;

	HOLD_INTERRUPTS(held);
	TRY(probe_files__lock(files));
	recover_locked(files);
	error = save_events(files, filter, &journal->replaced) ?: journal__save(journal, files);
	error = error ?: delete_matches(files, filter, false, deletions);
	error = error ?: deletions__failure(deletions) ?: rehearse_probes(files, plan);
	if (error)
		error = error__combine(error, roll_back(files, journal, &removed));
	else
		error = write_plan(files, plan, journal, false);
	if (error) {
		report_restorations(files->context->arena, &journal->replaced, deletions, error);
		record_uprobe_files(files, &(struct definitions){});
	}
	probe_files__unlock(files);
	return error;
}

static struct error *withdraw_matches(struct probe_files *files, const struct probe_plan *plan,
				      bool dry_run, struct deletions *deletions)
{
	struct arena *arena = files->context->arena;
	struct definitions ours = {};
	struct census census;

	TRY(take_census(files, &census));
	vec_for_each(probe, &plan->probes) {
		const struct definition *definition = &probe->definition;

		if (census__find(&census, files->context, definition))
			vec__push(arena, &ours, *definition);
		else if (strmap__get(&census.events, definition__event_key(arena, definition)))
			context__warn(
				files->context,
				"%s:%s has other sites or values than the plan's. Those are left alone.",
				definition->group, definition->event);
	}
	remove_own(files, &census, &ours, dry_run, deletions);
	return NULL;
}

struct error *withdraw_probes(struct probe_files *files, const struct probe_plan *plan,
			      bool dry_run, struct deletions *deletions)
{
	struct error *error;

	if (dry_run)
		return withdraw_matches(files, plan, true, deletions);
	HOLD_INTERRUPTS(held);
	TRY(probe_files__lock(files));
	recover_locked(files);
	error = withdraw_matches(files, plan, false, deletions);
	probe_files__unlock(files);
	return error;
}
