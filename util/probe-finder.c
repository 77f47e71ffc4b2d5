// SPDX-License-Identifier: GPL-2.0
/* From a point in the source to places in the code, and back. */
#include "util/probe-finder.h"

#include <errno.h>

#include "util/base/string.h"
#include "util/dwarf/die.h"
#include "util/dwarf/function-line.h"
#include "util/dwarf/scope.h"
#include "util/place/function/places.h"
#include "util/place/line/entry.h"
#include "util/place/line/places.h"
#include "util/place/line/recursion.h"
#include "util/place/sdt/marker.h"
#include "util/place/shown-name.h"

/* In a program an address is a file offset, as in perf; in a module's file, one into .text. */
static bool offline_code_at(struct target *target, u64 address, struct site *site)
{
	if (target->kind == TARGET_PROGRAM)
		return layout__code_at_file_offset(&target->layout, (struct file_offset){ address },
						   site);
	if (target->kind == TARGET_KERNEL)
		return layout__code_at(&target->layout, (struct image_addr){ address }, site);
	vec_for_each(section, &target->layout.sections) {
		if (streq(section->name, ".text"))
			return site__in_section(section, address, site);
	}
	return false;
}

static struct error *find_address(struct target *target, const struct probe_point *point,
				  struct probe_places *places)
{
	struct probe_place place;
	struct site site;

	if (target->is_running)
		TRY(targets__code_at(target->owner, (struct runtime_addr){ point->address },
				     &target, &site));
	else if (!offline_code_at(target, point->address, &site))
		return error__new(ENXIO, "Address 0x%llx is not in the code of %s.", point->address,
				  target->file->path);
	TRY(probe_place__at(target, site, &place));
	/* A stripped program has code without symbols, which only an address leads to. */
	if (!place.symbol && (target->kind != TARGET_PROGRAM || target->debug_file))
		return error__new(ENXIO, "Address 0x%llx lies in no symbol of %s.", point->address,
				  target->name);
	if (!place.symbol && point->is_return)
		place.kind = PLACE_ENTRY;
	place.function = arena__printf(target->context->arena, "abs_%llx", point->address);
	vec__push(target->context->arena, places, place);
	return NULL;
}

struct error *find_places(struct target *target, const struct probe_point *point,
			  const struct finder_options *options, struct probe_places *places)
{
	struct probe_places starts = {};

	if (point->predefined.name)
		return find_marker_places(target, &point->predefined, true, places);
	if (point->is_address)
		return find_address(target, point, places);
	if (point->line || point->lazy_pattern || !point->function.text)
		return find_line_places(target, point, options, places);
	TRY(find_function_places(target, point, options->no_inlines, &starts));
	warn_of_namesakes(point, &starts);
	if (!point->function.is_glob)
		warn_of_looped_recursion(&starts);
	add_true_entries(&starts, places);
	return NULL;
}

static bool starts_at(Dwarf_Die *function, struct image_addr pc)
{
	struct image_addr entry;

	return die__entry(function, &entry) && entry.value == pc.value;
}

static struct source_line call_line(Dwarf_Die *inlined)
{
	u64 number = 0;

	die__number(inlined, DW_AT_call_line, &number);
	return (struct source_line){ die__file(inlined, DW_AT_call_file), (int)number };
}

/* Fills @point as FUNCTION:LINE@FILE, if @line can be one of @function's. */
static bool set_relative_line(struct target *target, Dwarf_Die *function, struct source_line line,
			      struct probe_point *point)
{
	struct source_line first = line_of_definition(function);
	const char *name = shown_die_name(target, function);

	if (!name || !first.file || !line.file || !path_tail_matches(first.file, line.file) ||
	    !first.number || line.number <= first.number)
		return false;
	*point = (struct probe_point){ .function = literal_name(name),
				       .file = first.file,
				       .line = line.number - first.number };
	return true;
}

/* The start of an inlined copy counts as the line that calls it, as in perf. */
static void find_line(struct probe_place *place, struct probe_point *point)
{
	struct dies scopes = {}, functions = {};
	struct source_line line = {};
	size_t depth = 1;
	ARENA(scratch);

	scopes_at(&scratch, &place->scope, place->pc, &scopes);
	vec_for_each(scope, &scopes) {
		if (die__is_function(scope))
			vec__push(&scratch, &functions, *scope);
	}
	while (depth < functions.count && !starts_at(&functions.items[depth], place->pc))
		depth++;
	if (depth < functions.count)
		line = call_line(&functions.items[depth]);
	else if (!line_at(&place->scope, place->pc, &line))
		return;
	while (functions.count && depth-- &&
	       !set_relative_line(place->target, &functions.items[depth], line, point))
		line = call_line(&functions.items[depth]);
}

struct error *find_point(struct target *target, struct site site, struct probe_point *point)
{
	struct probe_place place;

	TRY(probe_place__at(target, site, &place));
	if (!place.symbol && !place.scope.addr)
		return error__new(ENXIO, "%s lies in no symbol of %s.",
				  probe_place__describe(&place), target->name);
	*point = (struct probe_point){};
	if (place.symbol)
		point->function =
			literal_name(shown_symbol_name(target, place.symbol->name, false));
	if (place.symbol && place.kind != PLACE_ENTRY)
		point->offset = site.offset - place.symbol->site.offset;
	if (!place.scope.addr)
		return NULL;
	point->file = line_of_definition(&place.scope).file;
	if (place.kind == PLACE_ENTRY || !place.symbol)
		point->function.text = shown_die_name(target, &place.scope) ?: point->function.text;
	if (place.kind != PLACE_ENTRY)
		find_line(&place, point);
	return NULL;
}
