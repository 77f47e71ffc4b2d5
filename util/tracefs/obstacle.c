// SPDX-License-Identifier: GPL-2.0
#include "util/tracefs/obstacle.h"

#include <dwarf.h>
#include <errno.h>

#include "util/base/message.h"
#include "util/base/string.h"
#include "util/code/instruction.h"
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

/* The kernel checks this too, but -D and a module that is not loaded would not hear of it. */
static const char *splits_kernel_instruction(const struct probe_place *place)
{
	struct instructions code = {};
	const struct instruction *last;
	u64 offset, before;
	ARENA(scratch);

	if (place->target->kind == TARGET_PROGRAM || !place->symbol)
		return NULL;
	offset = place->site.offset - place->symbol->site.offset;
	if (error__ignore(decode_instructions(&scratch, place->target, place->symbol->site,
					      offset + 1, &code)) ||
	    !code.count)
		return NULL;
	last = &code.items[code.count - 1];
	if (last->kind == INSTRUCTION_UNKNOWN || site__equal(last->site, place->site))
		return NULL;
	before = last->site.offset - place->symbol->site.offset;
	return arena__printf(place->target->context->arena,
			     "is not an instruction boundary. The nearest are +%llu and +%llu",
			     before, before + last->length);
}

/* Completes "it ...", or is NULL if the place can be probed. */
static const char *obstacle(const struct probe_place *place, const struct probe_point *point)
{
	const struct target *target = place->target;

	if (point->is_return && place->kind != PLACE_ENTRY && place->kind != PLACE_RETURN)
		return "is not the entry of a function, which a return probe needs";
	if (site__address(place->site).value % target->arch->instruction_alignment)
		return "is not an instruction boundary";
	if (target->kind == TARGET_PROGRAM && place->symbol && place->symbol->is_thumb)
		return "is Thumb code, which uprobes cannot handle";
	if (!place->is_cached && has_unknown_entry(place))
		return "shares its name, and kallsyms does not say where its entry is. Give the kernel's file with -k";
	if (!point->offset && !point->is_address)
		return NULL;
	/* See explain_fatal_kprobe(), which needs the instruction. */
	if (target->arch == &arch_ppc64le && !target->file && !place->is_cached &&
	    place->kind != PLACE_ENTRY)
		return "may be an instruction on which a kprobe crashes a ppc64le kernel, and kallsyms cannot tell. Give the kernel's file with -k, or probe the function's entry";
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
static const char *settle_safely(struct probe_place *place, const struct probe_point *point)
{
	struct site wanted = place->site;
	const char *reason = avoid_harm(place, point);

	if (reason || !place->is_cached || site__equal(place->site, wanted))
		return reason;
	return "is not the instruction that the event was cached for. Add it by its function";
}

static const char *find_ban(const struct probe_place *place, enum ban_search bans)
{
	struct target *target = place->target;
	bool is_kernel = target->kind == TARGET_KERNEL;
	const char *ban;

	if (is_init_code(place) && (target->is_running || (is_kernel && bans == BANS_AFTER_BOOT)))
		return init_code_ban(target);
	if (bans == BANS_IGNORED)
		return NULL;
	if (is_init_code(place) && is_kernel)
		context__note(
			target->context,
			"Warning: Probes in init code work only from the kernel's command line, with kprobe_event=.");
	if (is_overridden(place))
		return "is in a weak function that another has replaced, so it never runs";
	ban = ban_in_tables(place);
	if (!ban && bans != BANS_IN_TABLES && !place->target->file)
		return ban_in_kernel_lists(place, false);
	return ban;
}

static void warn_if_before_entry(const struct probe_place *place)
{
	struct target *target = place->target;

	if (place->symbol &&
	    site__compare(place->site, symbols__entry(target->symbols, place->symbol)) < 0)
		context__note(
			target->context,
			"Warning: %s lies before the local entry, so most calls do not pass it.",
			probe_place__describe(place));
}

const char *describe_obstacle(const struct probe_place *place, const char *obstacle)
{
	bool is_whole_function = obstacle == on_blacklist && place->symbol;

	return arena__printf(place->target->context->arena, "%s %s.",
			     is_whole_function ? place->symbol->name : probe_place__describe(place),
			     obstacle);
}

const char *explain_refusal(const struct probe_place *place)
{
	return ban_in_kernel_lists(place, true) ?:
		       "is an instruction that the kernel rewrites or cannot step over: try the one before or after";
}

void skipped_places__add(struct skipped_places *skipped, const struct probe_place *place,
			 const char *obstacle)
{
	skipped->count++;
	vec_for_each(kind, &skipped->kinds) {
		if (streq(kind->obstacle, obstacle)) {
			kind->count++;
			return;
		}
	}
	vec__push(place->target->context->arena, &skipped->kinds,
		  (struct skipped_kind){ obstacle, *place, 1 });
}

struct error *skipped_places__report(const struct skipped_places *skipped, struct context *context,
				     size_t kept)
{
	STRBUF(reasons);

	if (!skipped->count)
		return NULL;
	vec_for_each(kind, &skipped->kinds) {
		message__addf(&reasons, "\n %s", describe_obstacle(&kind->first, kind->obstacle));
		if (kind->count > 1)
			strbuf__addf(&reasons, " The same goes for %zu more.", kind->count - 1);
	}
	if (!kept && skipped->count == 1)
		return error__new(EINVAL, "%-s", strbuf__str(&reasons) + strlen("\n "));
	if (!kept)
		return error__new(EINVAL, "None of the %zu places can be probed:%-s",
				  skipped->count, strbuf__str(&reasons));
	context__note(context, "Warning: Skipped %zu of %zu places:%-s", skipped->count,
		      skipped->count + kept, strbuf__str(&reasons));
	return NULL;
}

/* The line with which perf skips such a place, or NULL if it has none. */
static const char *perfs_refusal(const struct probe_place *place, const char *reason)
{
	if (reason == on_blacklist)
		return describe_obstacle(place, reason);
	if (reason == init_code_ban(place->target) && place->symbol)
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
			    kind->obstacle == on_blacklist ?
				    "The kernel allows no kprobe there. Probe a caller." :
				    describe_obstacle(&kind->first, kind->obstacle));
	return error;
}

struct error *drop_unprobeable_places(struct context *context, const struct probe_point *point,
				      enum ban_search bans, struct probe_places *places)
{
	struct skipped_places skipped = {};
	STRBUF(refusals);
	size_t kept = 0;

	vec_for_each(place, places) {
		const char *reason = obstacle(place, point) ?: settle_safely(place, point);

		reason = reason ?: find_ban(place, bans);
		if (reason) {
			const char *line = perfs_refusal(place, reason);

			if (line)
				message__addf(&refusals, "%s\n", line);
			skipped_places__add(&skipped, place, reason);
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
