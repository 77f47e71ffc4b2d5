// SPDX-License-Identifier: GPL-2.0
#include "util/probe-check.h"

#include <errno.h>

#include "util/base/string.h"
#include "util/probe-anchor.h"

/* The kernel frees a module's init code once it has run, and its own exit code too. */
static bool is_freed(const struct probe_place *place)
{
	const char *section = place->site.section->name;

	if (!place->target->is_running)
		return false;
	return starts_with(section, ".init") ||
	       (place->target->kind == TARGET_KERNEL &&
		(starts_with(section, ".exit") || starts_with(section, ".altinstr")));
}

/* Completes "it ...", or is NULL if the place can be probed. */
static const char *obstacle(const struct probe_place *place, const struct probe_point *point)
{
	const struct target *target = place->target;

	if (is_freed(place))
		return "is in init code, which the kernel has freed";
	if (point->is_return && place->kind != PLACE_ENTRY)
		return "is not the entry of a function, which a return probe needs";
	if (site__address(place->site).value % target->arch->instruction_alignment)
		return "is not an instruction boundary";
	if (target->kind == TARGET_PROGRAM && place->symbol && place->symbol->is_thumb)
		return "is Thumb code, which uprobes cannot handle";
	return NULL;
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

struct error *drop_unprobeable_places(struct context *context, const struct probe_point *point,
				      struct probe_places *places)
{
	const char *first_refusal = NULL;
	size_t kept = 0, dropped;

	vec_for_each(place, places) {
		const char *reason = obstacle(place, point);

		if (!reason) {
			warn_if_before_entry(place);
			places->items[kept++] = *place;
		} else if (!first_refusal) {
			first_refusal = arena__printf(context->arena, "%s %s",
						      probe_place__describe(place), reason);
		}
	}
	dropped = places->count - kept;
	places->count = kept;
	if (dropped && !kept)
		return error__new(EINVAL, "%s.", first_refusal);
	if (dropped)
		context__note(context, "Warning: Skipped %zu of %zu places. For one, %s.", dropped,
			      dropped + kept, first_refusal);
	return NULL;
}

static struct error *check_word(const char *word)
{
	if (!word || is_tracefs_word(word))
		return NULL;
	return error__new(
		EINVAL,
		"'%s' cannot be written to tracefs, which has no way to quote white space or '#'.",
		word);
}

struct error *check_definition(const struct probe_place *place, const struct definition *definition)
{
	struct definition reread;
	struct site site;
	ARENA(scratch);
	STRBUF(line);

	TRY(check_word(definition->path));
	TRY(check_word(definition->module));
	vec_for_each(argument, &definition->arguments) {
		TRY(check_word(argument->fetch));
		TRY(check_word(argument->type));
	}
	definition__format(definition, &line);
	TRY(definition__parse(&scratch, definition->kind, strbuf__str(&line), &reread));
	TRY(resolve_anchor(place->target, &reread, &site));
	if (!site__equal(site, place->site))
		return error__new(EINVAL, "'%s' would not reach %s.", strbuf__str(&line),
				  probe_place__describe(place));
	return NULL;
}
