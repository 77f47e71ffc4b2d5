// SPDX-License-Identifier: GPL-2.0
#include "util/place/sdt/marker.h"

#include <errno.h>

#include "util/base/string.h"
#include "util/operand/operand.h"
#include "util/place/sdt/note.h"
#include "util/place/sdt/operand.h"
#include "util/syntax/definition.h"

/* The kernel takes no more, and <sys/sdt.h> writes 12 at most. */
#define MAX_OPERANDS 128

struct marker_site {
	const struct sdt_note *note;
	const char *full_name;
	struct site site;
	struct definition *preset;
};

DEFINE_VEC(marker_sites, struct marker_site);

static const char *group_of(struct arena *arena, const struct sdt_note *note)
{
	return arena__printf(arena, SDT_GROUP_PREFIX "%s", note->provider);
}

/* The note of a marker in code that the linker dropped stays behind. */
static void read_sites(struct target *target, struct marker_sites *sites)
{
	struct arena *arena = target->context->arena;
	struct sdt_notes notes = {};
	struct site site;

	if (target->kind == TARGET_PROGRAM)
		sdt_notes__read(arena, target->file, &notes);
	vec_for_each(note, &notes) {
		if (layout__code_at(&target->layout, note->address, &site))
			vec__push(arena, sites,
				  (struct marker_site){ note,
							arena__printf(arena, "%s:%s",
								      group_of(arena, note),
								      note->name),
							site });
	}
}

void list_markers(struct target *target, struct strings *names)
{
	struct marker_sites sites = {};

	read_sites(target, &sites);
	vec_for_each(site, &sites)
		vec__push(target->context->arena, names, site->full_name);
	strings__sort_unique(names);
}

/* NULL, and *@obstacle says why, unless exactly one variable has the name. */
static const struct symbol *find_static(struct target *target, const struct sdt_operand *operand,
					const char **obstacle)
{
	const struct symbol *variable = NULL;
	struct symbol_list symbols = {};

	symbols__find(target->symbols, literal_name(operand->symbol), &symbols);
	*obstacle = "names a variable that the symbol table lacks";
	vec_for_each(symbol, &symbols) {
		if (!streq((*symbol)->name, operand->symbol))
			continue;
		if (variable && !site__equal(variable->site, (*symbol)->site)) {
			*obstacle = "names one of several variables that share their name";
			return NULL;
		}
		variable = *symbol;
	}
	return variable;
}

/* The tree of @operand; or NULL, and *@obstacle says why. */
static const struct expr *express(struct expr_pool *pool, struct target *target,
				  const struct sdt_operand *operand, const char **obstacle)
{
	const struct symbol *variable;
	const struct expr *base;

	*obstacle = operand->obstacle;
	if (operand->kind == OPERAND_UNREADABLE)
		return NULL;
	if (operand->kind == OPERAND_CONSTANT)
		return expr__constant(pool, operand->number);
	if (operand->kind == OPERAND_STATIC) {
		variable = find_static(target, operand, obstacle);
		if (!variable)
			return NULL;
		base = expr__address(pool, EXPR_IMAGE, site__address(variable->site).value);
	} else {
		base = expr__register(pool, operand->register_number);
	}
	if (operand->kind != OPERAND_REGISTER)
		base = expr__load(pool, expr__add(pool, base, operand->number), operand->size);
	return expr__bits(pool, base, 0, operand->size * 8ULL, operand->is_signed);
}

/* NULL if tracefs cannot fetch @value. */
static const char *spell(struct expr_pool *pool, struct target *target, struct site site,
			 const struct expr *value, const char *type)
{
	struct probe_place place = { target, site };
	struct operand_request request = { &place, pool, .is_bound = true };
	/* A constant keeps the sign that the note gives it. */
	struct field field = { .type = type, .facts.is_signed = true };

	return spell_operand(&request, value, &field) ? NULL : field.fetch;
}

static struct definition_argument convert_operand(struct expr_pool *pool, struct target *target,
						  const struct marker_site *site,
						  const struct sdt_operand *operand, size_t number)
{
	struct arena *arena = target->context->arena;
	struct argument_facts *facts = arena__new(arena, struct argument_facts);
	struct definition_argument argument = { arena__printf(arena, "arg%zu", number),
						.facts = facts };
	const char *obstacle;

	argument.type = arena__printf(arena, "%s%u",
				      operand->is_float	 ? "x" :
				      operand->is_signed ? "s" :
							   "u",
				      operand->size * 8);
	*facts = (struct argument_facts){
		.expression = argument.name,
		.origin = arena__printf(arena, "the marker's operand %s", operand->text),
		.value = express(pool, target, operand, &obstacle),
		.kind = operand->is_float ? SOURCE_FLOAT : SOURCE_UNKNOWN,
		.is_signed = operand->is_signed,
		.bits = operand->size * 8,
	};
	if (facts->value)
		argument.fetch = spell(pool, target, site->site, facts->value, argument.type);
	if (!argument.fetch)
		context__warn(target->context, "%s of %s is left out: '%s' %s.", argument.name,
			      site->full_name, operand->text, obstacle);
	return argument;
}

static struct error *read_semaphore(struct target *target, const struct marker_site *site)
{
	struct file_offset offset;
	struct site semaphore;

	if (!site->note->semaphore.value)
		return NULL;
	/* The kernel will write there, in every process that runs the file. */
	if (!layout__site_at(&target->layout, site->note->semaphore, &semaphore) ||
	    !semaphore.section->is_writable ||
	    !layout__file_offset(&target->layout, semaphore, &offset))
		return error__hint(
			error__new(
				ENOEXEC,
				"The semaphore of %s is not among the writable data in the file %s, so the kernel cannot set it.",
				site->full_name, target->name),
			"Define it with __attribute__((section(\".probes\"))).");
	site->preset->counter_offset = offset.value;
	return NULL;
}

static struct error *make_preset(struct target *target, struct marker_site *site)
{
	struct arena *arena = target->context->arena;
	struct expr_pool *pool = expr_pool__new(arena, target->arch);
	struct sdt_operands operands = {};

	site->preset = arena__new(arena, struct definition);
	site->preset->group = group_of(arena, site->note);
	site->preset->event = site->note->name;
	sdt_operands__parse(arena, target->arch, site->note->arguments, &operands);
	if (operands.count > MAX_OPERANDS)
		return error__new(E2BIG, "%s has more than %d arguments.", site->full_name,
				  MAX_OPERANDS);
	for (size_t i = 0; i < operands.count; i++)
		vec__push(arena, &site->preset->arguments,
			  convert_operand(pool, target, site, &operands.items[i], i + 1));
	return read_semaphore(target, site);
}

/* The sites of a marker stay one event, so an argument that one of them lacks goes from all. */
static void drop_unreadable(struct arena *arena, struct marker_sites *sites)
{
	struct strmap unreadable = {};

	vec_for_each(site, sites) {
		vec_for_each(argument, &site->preset->arguments) {
			if (!argument->fetch)
				strmap__set(arena, &unreadable,
					    arena__printf(arena, "%s %s", site->full_name,
							  argument->name),
					    site);
		}
	}
	vec_for_each(site, sites) {
		size_t kept = 0;

		vec_for_each(argument, &site->preset->arguments) {
			if (!strmap__get(&unreadable, arena__printf(arena, "%s %s", site->full_name,
								    argument->name)))
				site->preset->arguments.items[kept++] = *argument;
		}
		site->preset->arguments.count = kept;
	}
}

static bool is_named(struct arena *arena, const struct sdt_note *note,
		     const struct predefined_event *event)
{
	return glob_matches(event->name, note->name) &&
	       (!event->group || glob_matches(event->group, group_of(arena, note)) ||
		glob_matches(event->group, note->provider));
}

struct error *find_marker_places(struct target *target, const struct predefined_event *event,
				 bool needs_scope, struct probe_places *places)
{
	struct arena *arena = target->context->arena;
	struct marker_sites all = {}, named = {};

	read_sites(target, &all);
	vec_for_each(site, &all) {
		if (is_named(arena, site->note, event))
			TRY(make_preset(target, vec__push(arena, &named, *site)));
	}
	drop_unreadable(arena, &named);
	vec_for_each(site, &named) {
		struct probe_place place = { target,
					     .symbol = symbols__at(target->symbols, site->site) };

		if (needs_scope)
			TRY(probe_place__at(target, site->site, &place));
		/* Even as the first instruction of a function, a marker stays where it is. */
		place.kind = PLACE_INSIDE;
		place.site = site->site;
		place.pc = site->note->address;
		place.function = site->note->name;
		place.preset = site->preset;
		vec__push(arena, places, place);
	}
	return NULL;
}
