// SPDX-License-Identifier: GPL-2.0
#include "util/tracefs/refusal.h"

#include <dwarf.h>
#include <errno.h>

#include "arch/stepping.h"
#include "util/base/message.h"
#include "util/base/string.h"
#include "util/dwarf/scope.h"
#include "util/place/safety/harm.h"
#include "util/place/safety/kprobe-ban.h"
#include "util/tracefs/anchor.h"

/* The kernel frees a module's init code once it has run, and its own exit code too. */
static bool is_init_code(const struct probe_place *place)
{
	const char *section = place->site.section->name;

	return starts_with(section, ".init") ||
	       (place->target->kind == TARGET_KERNEL &&
		(starts_with(section, ".exit") || starts_with(section, ".altinstr")));
}

bool find_split_instruction(struct target *target, const struct symbol *holder, struct site site,
			    struct instruction *split)
{
	struct instructions code = {};
	ARENA(scratch);

	if (error__ignore(decode_instructions(&scratch, target, holder->site,
					      site.offset - holder->site.offset + 1, &code)) ||
	    !code.count)
		return false;
	*split = code.items[code.count - 1];
	return split->kind != INSTRUCTION_UNKNOWN && !site__equal(split->site, site);
}

/* The kernel checks this too, but -D and a module that is not loaded would not hear of it. */
static struct obstacle splits_kernel_instruction(const struct probe_place *place)
{
	struct instruction split;

	if (place->target->kind == TARGET_PROGRAM || !place->symbol ||
	    !find_split_instruction(place->target, place->symbol, place->site, &split))
		return NO_OBSTACLE;
	return inside_instruction(place->target->context->arena,
				  split.site.offset - place->symbol->site.offset, split.length);
}

static struct obstacle check_position(const struct probe_place *place,
				      const struct probe_point *point)
{
	const struct target *target = place->target;
	Dwarf_Die scope = place->scope;

	if (point->is_return && place->kind != PLACE_ENTRY && place->kind != PLACE_RETURN)
		return OBSTACLE(NOT_AN_ENTRY);
	if (site__address(place->site).value % target->arch->instruction_alignment)
		return OBSTACLE(MISALIGNED);
	if (target->kind == TARGET_PROGRAM && place->symbol && place->symbol->is_thumb)
		return OBSTACLE(THUMB);
	if (scope.addr && scopes_are_too_deep(&scope, place->pc))
		return OBSTACLE(TOO_DEEP);
	if (!place->is_cached && has_unknown_entry(place))
		return OBSTACLE(UNKNOWN_ENTRY);
	if (!point->offset && !point->is_address)
		return NO_OBSTACLE;
	/* See explain_fatal_kprobe(), which needs the instruction. */
	if (target->arch->stepping->explain_fatal_kprobe && !target->file && !place->is_cached &&
	    place->kind != PLACE_ENTRY)
		return OBSTACLE(UNKNOWN_INSTRUCTION);
	return splits_kernel_instruction(place);
}

/*
 * The debug info keeps such a function, and the linker its code, but not its symbol. A program may
 * also have lost symbols to strip, so there the name has to belong to other code.
 */
static bool is_overridden(const struct probe_place *place)
{
	const struct symbol *named;
	Dwarf_Die scope = place->scope;

	if (place->target->kind != TARGET_PROGRAM)
		return !place->symbol;
	/* A symbol without a size, as the startup code has them, only seems to hold the place. */
	if ((place->symbol && place->symbol->size) || !scope.addr ||
	    dwarf_tag(&scope) != DW_TAG_subprogram ||
	    !dwarf_hasattr_integrate(&scope, DW_AT_external) ||
	    dwarf_hasattr_integrate(&scope, DW_AT_linkage_name))
		return false;
	named = symbols__named(place->target->symbols, place->function);
	return named && named->kind == SYMBOL_FUNCTION && named->is_global &&
	       dwarf_haspc(&scope, site__address(named->site).value) == 0;
}

/* The operands of a cached probe, such as a distance from %ip, are for its very instruction. */
static struct obstacle settle_safely(struct probe_place *place, const struct probe_point *point)
{
	struct site wanted = place->site;
	struct obstacle harm = avoid_harm(place, point);

	if (harm.kind || !place->is_cached || site__equal(place->site, wanted))
		return harm;
	return OBSTACLE(NOT_AS_CACHED);
}

static struct obstacle find_ban(const struct probe_place *place, enum ban_search bans)
{
	struct target *target = place->target;
	bool is_kernel = target->kind == TARGET_KERNEL;
	struct obstacle ban;

	if (is_init_code(place) && (target->is_running || (is_kernel && bans == BANS_AFTER_BOOT)))
		return init_code_ban(target);
	if (bans == BANS_IGNORED)
		return NO_OBSTACLE;
	if (is_init_code(place) && is_kernel)
		context__warn(
			target->context,
			"Probes in init code work only from the kernel's command line, with kprobe_event=.");
	if (is_overridden(place))
		return OBSTACLE(OVERRIDDEN);
	ban = ban_in_tables(place);
	if (!ban.kind && bans != BANS_IN_TABLES && !place->target->file)
		return ban_in_kernel_lists(place, false);
	return ban;
}

static void warn_if_before_entry(const struct probe_place *place)
{
	struct target *target = place->target;

	if (place->symbol &&
	    site__compare(place->site, symbols__entry(target->symbols, place->symbol)) < 0)
		context__warn(target->context,
			      "%s lies before the local entry, so most calls do not pass it.",
			      probe_place__describe(place));
}

struct obstacle explain_refusal(const struct probe_place *place)
{
	struct obstacle ban = ban_in_kernel_lists(place, true);

	return ban.kind ? ban : OBSTACLE(REFUSED);
}

static bool never_runs(struct obstacle obstacle)
{
	return obstacle.kind == OBSTACLE_INIT_CODE || obstacle.kind == OBSTACLE_MODULE_INIT_CODE ||
	       obstacle.kind == OBSTACLE_OVERRIDDEN || obstacle.kind == OBSTACLE_PLT_STUB;
}

/* perf too goes on without these, and no probe of any tool can see into them. */
static bool bans_whole_function(struct obstacle obstacle)
{
	return obstacle.kind == OBSTACLE_BLACKLISTED || obstacle.kind == OBSTACLE_NOTRACE;
}

void skipped_places__add(struct skipped_places *skipped, const struct probe_place *place,
			 struct obstacle obstacle)
{
	struct arena *arena = place->target->context->arena;

	skipped->count++;
	if (!never_runs(obstacle)) {
		skipped->breaks_count |= !bans_whole_function(obstacle);
		caveats__add(skipped->caveats, arena, place->function,
			     arena__printf(arena,
					   "%s has no probe, so what passes there is not seen.",
					   probe_place__describe(place)));
	}
	vec_for_each(kind, &skipped->kinds) {
		if (kind->obstacle.kind == obstacle.kind &&
		    streq(kind->obstacle.detail ?: "", obstacle.detail ?: "")) {
			kind->count++;
			return;
		}
	}
	vec__push(arena, &skipped->kinds, (struct skipped_kind){ obstacle, *place, 1 });
}

struct error *skipped_places__report(const struct skipped_places *skipped, struct context *context,
				     size_t kept)
{
	STRBUF(reasons);

	if (!skipped->count)
		return NULL;
	vec_for_each(kind, &skipped->kinds) {
		message__addf(&reasons, reasons.length ? "\n %s" : "%s",
			      obstacle__describe(kind->obstacle, &kind->first));
		if (kind->count > 1)
			strbuf__addf(&reasons, " The same goes for %zu more.", kind->count - 1);
	}
	if (!kept && skipped->count == 1)
		return error__new(EINVAL, "%-s", reasons.text);
	if (!kept)
		return error__hint(
			error__new(EINVAL, "None of the %zu places can be probed:", skipped->count),
			"%-s", reasons.text);
	if (skipped->breaks_count && skipped->caveats && skipped->caveats->is_strict)
		context__miscount(context, NULL, "%zu of its %zu places cannot be probed:\n%-s",
				  skipped->count, skipped->count + kept, reasons.text);
	else
		context__warn(context, "Skipped %zu of %zu places:\n %-s", skipped->count,
			      skipped->count + kept, reasons.text);
	return NULL;
}

/* The line with which perf skips such a place, or NULL if it has none. */
static const char *perfs_refusal(const struct probe_place *place, struct obstacle found)
{
	if (found.kind == OBSTACLE_BLACKLISTED)
		return obstacle__describe(found, place);
	if (found.kind == init_code_ban(place->target).kind && place->symbol)
		return arena__printf(place->target->context->arena, "%s is out of .text, skip it.",
				     place->symbol->name);
	return NULL;
}

/* As perf has it: its @lines for the places, and then that nothing was found. */
static struct error *refuse_like_perf(const struct probe_point *point, const char *lines,
				      const struct skipped_places *skipped)
{
	struct error *error;
	STRBUF(name);

	probe_point__format(point, &name);
	error = error__new(EINVAL, "%-sProbe point '%s' not found.", lines, strbuf__str(&name));
	vec_for_each(kind, &skipped->kinds)
		error__hint(error, "%s",
			    kind->obstacle.kind == OBSTACLE_BLACKLISTED ?
				    "The kernel allows no kprobe there. Probe a caller." :
				    obstacle__describe(kind->obstacle, &kind->first));
	return error;
}

struct obstacle find_obstacle(struct probe_place *place, const struct probe_point *point,
			      enum ban_search bans)
{
	struct obstacle found = check_position(place, point);

	if (!found.kind)
		found = settle_safely(place, point);
	return found.kind ? found : find_ban(place, bans);
}

struct error *drop_unprobeable_places(struct context *context, const struct probe_point *point,
				      enum ban_search bans, struct probe_places *places)
{
	struct skipped_places skipped = { context->caveats };
	STRBUF(refusals);
	size_t kept = 0;

	vec_for_each(place, places) {
		struct obstacle found = find_obstacle(place, point, bans);

		if (found.kind) {
			const char *line = perfs_refusal(place, found);

			if (line)
				message__addf(&refusals, "%s\n", line);
			skipped_places__add(&skipped, place, found);
			continue;
		}
		warn_if_before_entry(place);
		places->items[kept++] = *place;
	}
	places->count = kept;
	if (!kept && refusals.length)
		return refuse_like_perf(point, refusals.text, &skipped);
	return skipped_places__report(&skipped, context, kept);
}
