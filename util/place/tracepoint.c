// SPDX-License-Identifier: GPL-2.0
#include "util/place/tracepoint.h"

#include <errno.h>

#include "util/base/file.h"
#include "util/base/glob.h"
#include "util/base/string.h"
#include "util/base/suggest.h"
#include "util/kernel/tracefs.h"

struct tracepoint_search {
	struct targets *targets;
	struct arena *arena;
	struct target_list owners; /* vmlinux, and the modules that have had a match */
};

/* Each is "GROUP:NAME". */
static struct error *list_events(struct context *context, struct strings *events)
{
	struct arena *arena = context->arena;
	struct error *error;
	const char *root;
	char *text;

	error = tracefs__root(context, &root) ?:
			file__read(arena, arena__printf(arena, "%s/available_events", root), &text,
				   NULL);
	if (error)
		return error->code == EACCES ?
			       error__hint(error, "Only root can list the tracepoints. Use sudo.") :
			       error;
	strings__split(arena, text, "\n", events);
	strings__sort_unique(events);
	return NULL;
}

static struct tracepoint parse_event(struct arena *arena, const char *event)
{
	size_t length = strcspn(event, ":");
	struct tracepoint tracepoint = { arena__strndup(arena, event, length),
					 event + length + !!event[length] };
	const char *left = skip_prefix(tracepoint.name, "sys_exit_");
	const char *call = left ?: skip_prefix(tracepoint.name, "sys_enter_");

	if (call && streq(tracepoint.group, "syscalls")) {
		tracepoint.syscall = arena__printf(arena, "sys_%s", call);
		tracepoint.is_syscall_exit = left;
	}
	return tracepoint;
}

static bool place_in(struct target *target, const char *iterator, struct probe_place *place)
{
	const struct symbol *symbol = symbols__named(target->symbols, iterator);

	if (!symbol)
		return false;
	place->target = target;
	place->site = symbol->site;
	place->pc = site__address(symbol->site);
	return true;
}

static const char *iterator_of(struct arena *arena, const struct tracepoint *tracepoint)
{
	const char *shared = tracepoint->is_syscall_exit ? "sys_exit" : "sys_enter";

	return arena__printf(arena, TRACEPOINT_ITERATOR "%s",
			     tracepoint->syscall ? shared : tracepoint->name);
}

/* Leaves the target NULL for an event that is no tracepoint, such as a probe's. */
static struct error *find_owner(struct tracepoint_search *search, struct probe_place *place)
{
	const char *iterator = iterator_of(search->arena, place->tracepoint);
	struct strings modules = {};
	struct target *module;

	vec_for_each(owner, &search->owners) {
		if (place_in(*owner, iterator, place))
			return NULL;
	}
	TRY(targets__modules_defining(search->targets, literal_name(iterator), &modules));
	if (!modules.count)
		return NULL;
	TRY(targets__module(search->targets, modules.items[0], &module));
	vec__push(search->arena, &search->owners, module);
	place_in(module, iterator, place);
	return NULL;
}

static struct error *explain_no_match(struct arena *arena, const struct tracepoint_name *wanted,
				      const struct strings *events)
{
	const char *typed = arena__printf(arena, "%s:%s", wanted->group, wanted->name);
	struct error *error = error__new(ENOENT, "The kernel has no tracepoint '%s'.", typed);
	bool has_group = false;

	vec_for_each(event, events) {
		struct tracepoint known = parse_event(arena, *event);

		if (streq(known.name, wanted->name))
			return error__hint(error, "Did you mean '%s'?", *event);
		has_group |= glob_matches(wanted->group, known.group);
	}
	if (error__suggest_from(error, typed, events)->suggests)
		return error;
	if (has_group)
		return error__hint(error, "To list the group: perf probe -V '%s:*'", wanted->group);
	return error__hint(
		error,
		"A module has its tracepoints only while it is loaded. In a function, a line is FUNC:NUMBER and the return FUNC%%return.");
}

struct error *find_tracepoint_places(struct targets *targets, const struct tracepoint_name *wanted,
				     struct probe_places *places)
{
	struct tracepoint_search search = { targets, targets->context->arena };
	struct strings events = {};
	const char *other = NULL;
	struct target *kernel;

	TRY(list_events(targets->context, &events));
	TRY(targets__kernel(targets, &kernel));
	vec__push(search.arena, &search.owners, kernel);
	vec_for_each(event, &events) {
		struct tracepoint found = parse_event(search.arena, *event);
		struct probe_place place = { .kind = PLACE_TRACEPOINT, .function = *event };

		if (!glob_matches(wanted->group, found.group) ||
		    !glob_matches(wanted->name, found.name))
			continue;
		place.tracepoint = arena__new(search.arena, struct tracepoint);
		*place.tracepoint = found;
		TRY(find_owner(&search, &place));
		if (place.target)
			vec__push(search.arena, places, place);
		else
			other = *event;
	}
	if (places->count)
		return NULL;
	if (!other)
		return explain_no_match(search.arena, wanted, &events);
	return error__hint(
		error__new(ENOENT, "%s is an event of tracefs, but no tracepoint.", other),
		"perf record -e %s records it. For a probe, give --trace its place.", other);
}

u64 tracepoint_address(const struct probe_place *place)
{
	struct target *target = place->target;
	const struct symbol *anchor = symbols__named(
		target->symbols, target->kind == TARGET_KERNEL ?
					 "_stext" :
					 iterator_of(target->context->arena, place->tracepoint));
	const struct kallsyms *kallsyms;

	if (!anchor || error__ignore(targets__kallsyms(target->owner, &kallsyms)))
		return 0;
	vec_for_each(kallsym, kallsyms) {
		if (streq(kallsym->name, anchor->name) && kallsym->address)
			return kallsym->address + site__address(place->site).value -
			       site__address(anchor->site).value;
	}
	return 0;
}
