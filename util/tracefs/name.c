// SPDX-License-Identifier: GPL-2.0
#include "util/tracefs/name.h"

#include "arch/convention.h"
#include "util/base/string.h"
#include "util/place/go.h"
#include "util/syntax/function-name.h"
#include "util/tracefs/limits.h"

/* A name that is too long ends in a hash of the whole, which keeps it distinct. */
static const char *legal_name(struct arena *arena, const char *stem, const char *suffix)
{
	char *name = arena__printf(arena, "%s%s", *stem >= '0' && *stem <= '9' ? "_" : "", stem);
	int room = MAX_EVENT_NAME - (int)strlen(suffix);

	for (char *c = name; *c; c++) {
		if (!is_identifier_char(*c))
			*c = '_';
	}
	if ((int)strlen(name) <= room)
		return arena__printf(arena, "%s%s", name, suffix);
	return arena__printf(arena, "%.*s_%08x%s", room - 9, name, hash_bytes(stem, strlen(stem)),
			     suffix);
}

static void add_word(struct strbuf *stem, const char *word, size_t length)
{
	if (stem->length)
		strbuf__add_char(stem, '_');
	strbuf__add_bytes(stem, word, length);
}

/* The words of a name: "Box::operator+(char *)" is "Box_operator_plus_char_p". */
static const char *spell_out(struct arena *arena, const char *name)
{
	STRBUF(stem);

	for (size_t length; *name; name += length ?: 1) {
		const char *word = NULL;
		size_t sign_length = 0;

		for (length = 0; is_identifier_char(name[length]);)
			length++;
		if (length)
			add_word(&stem, name, length);
		if (name_pattern__matches_n(literal_name("operator"), name, length))
			word = operator_word(name + length, &sign_length);
		else if (*name == '~')
			word = "destroy";
		else if (*name == '&' || (*name == '*' && !is_identifier_char(name[1])))
			word = *name == '&' ? "r" : "p";
		else if (starts_with(name, "()") || starts_with(name, "[]"))
			word = *name == '(' ? "void" : "array";
		if (word)
			add_word(&stem, word, strlen(word));
		length += sign_length;
	}
	return arena__strdup(arena, stem.length ? stem.text : "function");
}

/* All the functions that one name stands for make one event, named as the user wrote it. */
static const char *event_stem(const struct probe_point *point, const struct probe_place *place)
{
	struct arena *arena = place->target->context->arena;
	const char *typed = point->function.text, *name = place->function;

	if (typed && !point->function.is_glob && !streq(typed, name) &&
	    (place->target->kind == TARGET_PROGRAM || strchr(name, ':') ||
	     streq(syscall_function(place->target->arch, typed), name)))
		name = arena__strndup(arena, typed, symbol_name__base_length(typed));
	return is_identifier(name) ? name : spell_out(arena, name);
}

const char *group_name(const struct probe_spec *spec, const struct probe_place *place)
{
	struct arena *arena = place->target->context->arena;
	const char *file = path_basename(place->target->file && place->target->file->inner_path ?
						 place->target->file->inner_path :
						 place->target->name);
	int length = 0;

	if (spec->group)
		return spec->group;
	if (place->preset)
		return legal_name(arena, place->preset->group, "");
	if (place->target->kind != TARGET_PROGRAM)
		return "probe";
	while (is_identifier_char(file[length]))
		length++;
	return legal_name(arena, arena__printf(arena, "probe_%.*s", length, file), "");
}

/* Go's "main.work:3" is parsed as a file and its line. */
static bool names_function(const struct probe_point *point, const struct probe_place *place)
{
	return point->function.text ||
	       (point->file && is_go_code(place->target, place->site) &&
		!ends_with(point->file, ".go") && !ends_with(point->file, ".s"));
}

const char *event_name(const struct probe_spec *spec, const struct probe_place *place)
{
	const char *suffix = spec->point.is_return ? "__return" : "";

	if (place->preset && !spec->event)
		return legal_name(place->target->context->arena, place->preset->event, "");
	if (spec->point.line && !spec->event && names_function(&spec->point, place))
		suffix = arena__printf(place->target->context->arena, "_L%d", spec->point.line);
	return legal_name(place->target->context->arena,
			  spec->event ?: event_stem(&spec->point, place), suffix);
}

const char *numbered_name(struct arena *arena, const char *name, unsigned int number)
{
	return legal_name(arena, name, arena__printf(arena, "_%u", number));
}

const char *partial_name(struct arena *arena, const char *name)
{
	return legal_name(arena, name, "_partial");
}

const char *full_event_name(struct arena *arena, const struct definition *definition)
{
	return arena__printf(arena, "%s:%s", definition->group, definition->event);
}

bool is_same_event(const struct definition *a, const struct definition *b)
{
	return streq_or_null(a->group, b->group) && streq_or_null(a->event, b->event);
}
