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

const char *describe_obstacle(const struct probe_place *place, const char *obstacle)
{
	return arena__printf(place->target->context->arena, "%s %s.", probe_place__describe(place),
			     obstacle);
}

const char *explain_refusal(const struct probe_place *place __maybe_unused)
{
	return "is an instruction that the kernel will not probe";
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
		strbuf__addf(&reasons, "\n %s", describe_obstacle(&kind->first, kind->obstacle));
		if (kind->count > 1)
			strbuf__addf(&reasons, " The same goes for %zu more.", kind->count - 1);
	}
	if (!kept && skipped->count == 1)
		return error__new(EINVAL, "%s", strbuf__str(&reasons) + strlen("\n "));
	if (!kept)
		return error__new(EINVAL, "None of the %zu places can be probed:%s", skipped->count,
				  strbuf__str(&reasons));
	context__note(context, "Warning: Skipped %zu of %zu places:%s", skipped->count,
		      skipped->count + kept, strbuf__str(&reasons));
	return NULL;
}

struct error *drop_unprobeable_places(struct context *context, const struct probe_point *point,
				      struct probe_places *places)
{
	struct skipped_places skipped = {};
	size_t kept = 0;

	vec_for_each(place, places) {
		const char *reason = obstacle(place, point);

		if (reason) {
			skipped_places__add(&skipped, place, reason);
			continue;
		}
		warn_if_before_entry(place);
		places->items[kept++] = *place;
	}
	places->count = kept;
	return skipped_places__report(&skipped, context, kept);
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
