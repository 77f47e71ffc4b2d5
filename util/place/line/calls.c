// SPDX-License-Identifier: GPL-2.0
/* A function that is asked for by name has the doubts of the line that declares it. */
#include "util/place/line/calls.h"

#include "util/dwarf/compiler.h"
#include "util/dwarf/die.h"
#include "util/dwarf/search.h"
#include "util/dwarf/type.h"
#include "util/place/line/check.h"

/* Each caller has to be read whole, and some functions have thousands. */
#define MAX_CALLERS 64
#define MAX_ENTRIES 1024

static bool are_too_many(const struct probe_places *entries)
{
	size_t callers = 0;

	if (entries->count > MAX_ENTRIES)
		return true;
	vec_for_each(entry, entries) {
		const struct probe_place *first = entries->items;

		while (first->symbol != entry->symbol)
			first++;
		callers += first == entry;
	}
	return callers > MAX_CALLERS;
}

/* clang leaves no sign of that if all copies are gone. */
static bool may_have_been_inlined(struct probe_place entry)
{
	return entry.scope.addr &&
	       (dwarf_hasattr(&entry.scope, DW_AT_abstract_origin) ||
		(!is_from_gcc(&entry.scope) && is_written_in_c_or_cxx(&entry.scope)));
}

static bool is_entry_of(struct probe_place entry, const struct listing *listing)
{
	return entry.target == listing->target && entry.scope.addr &&
	       source_line__equal(declared_line(entry.target, &entry.scope),
				  (struct source_line){ listing->file, listing->function_line });
}

/* Returns the copy that @entry opens, or NULL. */
static struct function_copy *add_body_around(struct listing *listing, struct arena *arena,
					     struct probe_place entry)
{
	Dwarf_Die subprogram = entry.scope;
	struct body *body;

	vec_for_each(known, &listing->bodies) {
		struct function_copy *copy = body__copy_of(*known, &entry.scope);

		if (copy)
			return copy;
	}
	if (entry.kind == PLACE_INLINED &&
	    !debuginfo__subprogram_around(entry.target->debuginfo, &entry.scope, entry.pc,
					  &subprogram))
		return NULL;
	body = body__open(arena, entry.target, &subprogram);
	if (!body)
		return NULL;
	vec__push(arena, &listing->bodies, body);
	return body__copy_of(body, &entry.scope);
}

/* Checks the function of the entry number @first, and marks its entries as done. */
static void check_function(const struct probe_places *entries, size_t first, bool *is_done)
{
	struct probe_place own = entries->items[first];
	struct source_line declared = declared_line(own.target, &own.scope);
	struct listing listing = { own.target,	    declared.file,
				   own.function,    own.function,
				   declared.number, .sources = target__sources(own.target) };
	struct function_copy *function = NULL;
	struct probe_places places = {};
	struct line_check check = { &listing, declared, &places, .function = own.function };
	ARENA(scratch);

	for (size_t i = 0; declared.file && i < entries->count; i++) {
		if (!is_entry_of(entries->items[i], &listing))
			continue;
		is_done[i] = true;
		vec__push(&scratch, &places, entries->items[i]);
		function = add_body_around(&listing, &scratch, entries->items[i]) ?: function;
	}
	if (!function)
		return;
	line_check__entries(&check, function);
	line_check__other_bodies(&check, function);
	line_check__tiny_copies(&check, function);
	line_check__warn(&check);
}

void warn_of_miscounted_calls(const struct probe_places *entries)
{
	bool is_done[MAX_ENTRIES] = {};

	if (are_too_many(entries))
		return;
	for (size_t i = 0; i < entries->count; i++) {
		if (!is_done[i] && may_have_been_inlined(entries->items[i]))
			check_function(entries, i, is_done);
	}
}
