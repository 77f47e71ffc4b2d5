// SPDX-License-Identifier: GPL-2.0
#include "util/plan/operands.h"
#include "util/plan/saved.h"

#include <errno.h>

#include "util/base/json.h"
#include "util/tracefs/anchor.h"

static void add_arguments(struct json array, const struct definition *definition)
{
	vec_for_each(argument, &definition->arguments) {
		struct json object = json__add_object(array, NULL);

		json__add_string(object, "name", argument->name);
		json__add_string(object, "fetch", argument->fetch);
		json__add_string(object, "type", argument->type);
	}
}

static void add_probe(struct json array, const struct probe *probe)
{
	struct json object = json__add_object(array, NULL);
	struct definition definition = probe->definition;

	anchor_at_kernel_start(&probe->place, &definition);
	json__add_string(object, "spec", probe->spec->text);
	json__add_string(object, "place", probe_place__describe(&probe->place));
	json__add_string(object, "group", definition.group);
	json__add_string(object, "event", definition.event);
	json__add_bool(object, "return", definition.is_return);
	if (definition.maxactive)
		json__add_integer(object, "maxactive", definition.maxactive);
	if (definition.kind == KPROBE)
		json__add_string(object, "symbol", definition.symbol);
	else
		json__add_hex(object, "address", site__address(probe->place.site).value);
	json__add_hex(object, "offset", definition.offset);
	if (definition.counter_offset)
		json__add_hex(object, "semaphore", definition.counter_offset);
	add_arguments(json__add_array(object, "arguments"), &definition);
}

static struct error *find_build_id(const struct target *target, const char **build_id)
{
	*build_id = target__build_id(target);
	if (*build_id)
		return NULL;
	return error__hint(
		error__new(
			ENODATA,
			"%s has no build ID, so another machine could not tell that its copy is the same.",
			target->file ? target->file->path : target->name),
		"Link it with -Wl,--build-id.");
}

static struct error *add_target(struct json array, const struct probe_plan *plan,
				const struct target *target)
{
	struct json object = json__add_object(array, NULL), probes;
	const char *build_id;

	TRY(find_build_id(target, &build_id));
	json__add_string(object, "kind", target_kind__name(target->kind));
	if (target->kind == TARGET_MODULE)
		json__add_string(object, "name", target->name);
	if (target->kind == TARGET_PROGRAM)
		json__add_string(object, "path", target->file->inner_path ?: target->name);
	json__add_string(object, "architecture", target->arch->name);
	json__add_string(object, "build_id", build_id);
	probes = json__add_array(object, "probes");
	vec_for_each(probe, &plan->probes) {
		if (probe->place.target == target)
			add_probe(probes, probe);
	}
	return NULL;
}

struct error *probe_plan__export(const struct probe_plan *plan, struct arena *arena,
				 struct strbuf *text)
{
	struct target_list targets = {};
	struct json document, array;

	vec_for_each(probe, &plan->probes)
		TRY(check_no_module_address(&probe->definition));
	TRY(json__new(arena, &document));
	json__add_string(document, "format", PLAN_FORMAT);
	json__add_integer(document, "version", PLAN_VERSION);
	array = json__add_array(document, "targets");
	probe_plan__targets(plan, arena, &targets);
	vec_for_each(target, &targets)
		TRY(add_target(array, plan, *target));
	json__format(document, JSON_INDENTED, text);
	if (text->length > MAX_PLAN_SIZE)
		return error__new(EFBIG,
				  "The plan would be larger than %u MB. Export fewer probes.",
				  MAX_PLAN_SIZE >> 20);
	return NULL;
}
