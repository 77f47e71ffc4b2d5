// SPDX-License-Identifier: GPL-2.0
/* A plan comes from elsewhere, so each field is checked as if a user had typed it. */
#include "util/plan/saved.h"

#include <errno.h>
#include <limits.h>

#include "util/base/json.h"
#include "util/base/string.h"
#include "util/tracefs/global.h"
#include "util/tracefs/limits.h"

struct plan_reader {
	struct arena *arena;
	struct strmap events; /* the first definition of each */
	struct strmap sites;
};

static struct error *bad_field(const char *key, const char *wanted)
{
	return error__new(EBADMSG, "\"%s\" must be %s.", key, wanted);
}

static struct error *read_string(struct plan_reader *reader, struct json object, const char *key,
				 const char **text)
{
	*text = json__string(reader->arena, json__member(object, key));
	return *text && **text ? NULL : bad_field(key, "a string that is not empty");
}

static struct error *read_optional_string(struct plan_reader *reader, struct json object,
					  const char *key, const char **text)
{
	struct json value = json__member(object, key);

	return value.node && !json__is_null(value) ? read_string(reader, object, key, text) : NULL;
}

static struct error *read_hex(struct plan_reader *reader, struct json object, const char *key,
			      u64 *number)
{
	const char *text = json__string(reader->arena, json__member(object, key));

	if (text && starts_with(text, "0x") && parse_u64(text, 16, number))
		return NULL;
	return bad_field(key, "a string such as \"0x1f\"");
}

static struct error *read_list(struct json object, const char *key, struct json *array)
{
	*array = json__member(object, key);
	return json__count(*array) ? NULL : bad_field(key, "an array that is not empty");
}

static struct error *read_arguments(struct plan_reader *reader, struct json array,
				    struct definition *definition)
{
	if (!json__is_array(array))
		return bad_field("arguments", "an array");
	for (size_t i = 0; i < json__count(array); i++) {
		struct definition_argument argument = {};
		struct json object = json__item(array, i);

		TRY(read_optional_string(reader, object, "name", &argument.name));
		TRY(read_string(reader, object, "fetch", &argument.fetch));
		TRY(read_optional_string(reader, object, "type", &argument.type));
		vec__push(reader->arena, &definition->arguments, argument);
	}
	return NULL;
}

/* The file is always that of the target, whose build ID gets checked. */
static struct error *read_place(struct plan_reader *reader, struct json object,
				const struct saved_target *target, struct saved_probe *probe)
{
	struct definition *definition = &probe->definition;

	TRY(read_hex(reader, object, "offset", &definition->offset));
	if (target->kind != TARGET_PROGRAM) {
		definition->kind = KPROBE;
		definition->module = target->kind == TARGET_MODULE ? target->name : NULL;
		return read_string(reader, object, "symbol", &definition->symbol);
	}
	definition->kind = UPROBE;
	definition->path = target->name;
	if (json__member(object, "semaphore").node)
		TRY(read_hex(reader, object, "semaphore", &definition->counter_offset));
	return read_hex(reader, object, "address", &probe->address.value);
}

static struct error *read_return(struct json object, struct definition *definition)
{
	struct json is_return = json__member(object, "return"),
		    maxactive = json__member(object, "maxactive");
	s64 count = 0;

	if (!json__is_bool(is_return))
		return bad_field("return", "true or false");
	if (maxactive.node && (!json__integer(maxactive, &count) || count < 0 || count > INT_MAX))
		return bad_field("maxactive", "a count");
	definition->is_return = json__is_true(is_return);
	definition->maxactive = count;
	return NULL;
}

static struct error *check_event(struct plan_reader *reader, const struct definition *definition)
{
	struct arena *arena = reader->arena;
	const char *event = definition__event_key(arena, definition),
		   *site = definition__site_key(arena, definition);
	const struct definition *first = strmap__get(&reader->events, event);

	if (strmap__get(&reader->sites, site))
		return error__new(EBADMSG, "%s has this site twice.", event);
	if (first && !definition__same_format(first, definition))
		return error__new(EBADMSG, "The sites of %s differ in kind or in arguments.",
				  event);
	strmap__set(arena, &reader->events, event, definition);
	strmap__set(arena, &reader->sites, site, site);
	return NULL;
}

/* A path that tracefs cannot spell gets a link later, and the line is then checked again. */
static struct error *check_saved_limits(struct definition definition, const struct arch *arch)
{
	struct definition_needs needs;

	if (definition.path)
		definition.path = "/";
	return check_limits(&definition, arch, &needs);
}

static struct error *read_probe(struct plan_reader *reader, struct json object,
				struct saved_target *target)
{
	struct saved_probe *probe = arena__new(reader->arena, struct saved_probe);
	struct definition *definition = &probe->definition;

	TRY(read_string(reader, object, "group", &definition->group));
	TRY(read_string(reader, object, "event", &definition->event));
	TRY(read_return(object, definition));
	TRY(read_place(reader, object, target, probe));
	TRY(read_arguments(reader, json__member(object, "arguments"), definition));
	TRY(check_saved_limits(*definition, target->arch));
	count_globals_from_ip(reader->arena, target->arch, definition);
	TRY(check_event(reader, definition));
	vec__push(reader->arena, &target->probes, *probe);
	return NULL;
}

static struct error *read_target_name(struct plan_reader *reader, struct json object,
				      struct saved_target *target)
{
	const char *kind;

	TRY(read_string(reader, object, "kind", &kind));
	if (streq(kind, target_kind__name(TARGET_KERNEL))) {
		*target = (struct saved_target){ TARGET_KERNEL, "kernel" };
		return NULL;
	}
	if (streq(kind, target_kind__name(TARGET_MODULE))) {
		target->kind = TARGET_MODULE;
		TRY(read_string(reader, object, "name", &target->name));
		return is_symbol_word(target->name) && !strchr(target->name, '.') ?
			       NULL :
			       bad_field("name", "a module's name, spelled with '_'");
	}
	if (!streq(kind, target_kind__name(TARGET_PROGRAM)))
		return bad_field("kind", "\"kernel\", \"module\" or \"program\"");
	target->kind = TARGET_PROGRAM;
	TRY(read_string(reader, object, "path", &target->name));
	return *target->name == '/' ? NULL : bad_field("path", "absolute");
}

static struct error *read_target(struct plan_reader *reader, struct json object,
				 struct saved_target *target)
{
	const char *architecture;
	struct json probes;

	TRY(read_target_name(reader, object, target));
	TRY(read_string(reader, object, "architecture", &architecture));
	target->arch = arch__from_uname(architecture);
	if (!target->arch)
		return bad_field("architecture", "one that perf supports");
	TRY(read_string(reader, object, "build_id", &target->build_id));
	if (target->build_id[strspn(target->build_id, "0123456789abcdef")])
		return bad_field("build_id", "hexadecimal, in lower case");
	TRY(read_list(object, "probes", &probes));
	for (size_t i = 0; i < json__count(probes); i++) {
		struct error *error = read_probe(reader, json__item(probes, i), target);

		if (error)
			return error__prepend(error, "probe %zu: ", i + 1);
	}
	return NULL;
}

static struct error *read_targets(struct arena *arena, struct json document,
				  struct saved_plan *saved)
{
	struct plan_reader reader = { arena };
	struct json targets;

	TRY(read_list(document, "targets", &targets));
	for (size_t i = 0; i < json__count(targets); i++) {
		struct saved_target target = {};
		struct error *error = read_target(&reader, json__item(targets, i), &target);

		if (error)
			return error__prepend(error, "target %zu: ", i + 1);
		vec__push(arena, &saved->targets, target);
	}
	return NULL;
}

static struct error *read_header(struct arena *arena, const char *name, const char *text,
				 size_t size, struct json *document)
{
	struct error *error;
	s64 version;

	if (!size)
		return error__new(EBADMSG, "%s is empty.", name);
	if (size > MAX_PLAN_SIZE)
		return error__new(EFBIG, "%s is larger than the %u MB that a plan may have.", name,
				  MAX_PLAN_SIZE >> 20);
	TRY(json__parse(arena, name, text, size, document));
	if (!streq_or_null(json__string(arena, json__member(*document, "format")), PLAN_FORMAT) ||
	    !json__integer(json__member(*document, "version"), &version))
		return error__new(EBADMSG, "%s is JSON, but not a plan.", name);
	if (version == PLAN_VERSION)
		return NULL;
	error = error__new(ENOTSUP, "%s is a plan of version %lld, and this perf reads version %d.",
			   name, version, PLAN_VERSION);
	return error__hint(error, "Apply it with the perf that exported it.");
}

struct error *saved_plan__parse(struct arena *arena, const char *name, const char *text,
				size_t size, struct saved_plan *saved)
{
	struct json document;
	struct error *error = read_header(arena, name, text, size, &document);

	*saved = (struct saved_plan){};
	if (error && error->code == EBADMSG)
		return error__hint(error, "A plan is what perf probe --export writes.");
	TRY(error);
	error = read_targets(arena, document, saved);
	if (!error)
		return NULL;
	return error__hint(error__prepend(error, "%s is damaged: ", name), "Export it again.");
}
