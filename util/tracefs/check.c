// SPDX-License-Identifier: GPL-2.0
#include "util/tracefs/check.h"

#include <errno.h>

#include "util/kernel/kernel.h"
#include "util/place/sdt/semaphore.h"
#include "util/target/program.h"
#include "util/tracefs/anchor.h"
#include "util/tracefs/limits.h"

bool is_for_this_kernel(const struct target *target)
{
	return target->is_running ||
	       (target->kind == TARGET_PROGRAM && target->arch == kernel__arch(target->context));
}

static struct error *check_entry_arguments(const struct probe_place *place)
{
	const struct target *target = place->target;

	if (place->kind != PLACE_ENTRY)
		return error__new(
			EINVAL,
			"$argN can be read only at the entry of a function, and %s is none. Name a variable, or try --no-inlines.",
			probe_place__describe(place));
	if (target->kind == TARGET_MODULE && !target->is_running && !target->owner->offline)
		return error__new(EINVAL,
				  "$argN can be read only in a loaded module. Try: modprobe %s",
				  target->name);
	return NULL;
}

static bool is_loaded_in_process(struct target *program)
{
	struct target_list loaded = {};

	if (!program->owner->pid || error__ignore(open_loaded_files(program->owner, &loaded)))
		return false;
	vec_for_each(file, &loaded) {
		if (*file == program)
			return true;
	}
	return false;
}

static struct error *check_marker_fires(struct target *target, const struct definition *definition)
{
	struct error *error = check_semaphore(target->context, target->file, definition);

	if (!error || !is_loaded_in_process(target))
		return error;
	error__free(error);
	context__warn(target->context,
		      "%s:%s fires only in processes that run before it is enabled.",
		      definition->group, definition->event);
	return NULL;
}

struct error *check_definition(const struct probe_place *place, const struct definition *definition)
{
	struct definition_needs needs;
	struct definition reread;
	struct site site;
	ARENA(scratch);
	STRBUF(line);

	TRY(check_limits(definition, place->target->arch, &needs));
	TRY(check_marker_fires(place->target, definition));
	if (needs.function_entry)
		TRY(check_entry_arguments(place));
	definition__format(definition, &line);
	TRY(definition__parse(&scratch, definition->kind, strbuf__str(&line), &reread));
	TRY(resolve_anchor(place->target, &reread, &site));
	if (!site__equal(site, place->site))
		return error__new(EINVAL, "'%s' would not reach %s.", strbuf__str(&line),
				  probe_place__describe(place));
	return NULL;
}
