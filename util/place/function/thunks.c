// SPDX-License-Identifier: GPL-2.0
#include "util/place/function/thunks.h"

#include "arch/effect.h"
#include "util/base/string.h"
#include "util/code/reference.h"
#include "util/dwarf/type.h"
#include "util/lang/demangle.h"
#include "util/place/function/lookup.h"

/* "h16_" or "v0_n24_" */
static const char *skip_call_offset(const char *text)
{
	for (int left = *text == 'v' ? 2 : 1; text && left; left--) {
		text = strchr(text, '_');
		text = text ? text + 1 : NULL;
	}
	return text;
}

/* _ZThn16_N1B3getEv is that of _ZN1B3getEv. After "_ZTc" come two offsets. */
static const char *symbol_behind(struct arena *arena, const char *thunk)
{
	const char *rest = thunk + strlen("_ZT");

	if (*rest == 'c')
		rest = skip_call_offset(rest + 1);
	rest = rest ? skip_call_offset(rest) : NULL;
	return arena__printf(arena, "_Z%s", rest ?: "");
}

/* Also if that cannot be told. A destructor's thunk may go on to any of its variants. */
static bool goes_on_to(struct target *target, const struct symbol *thunk, const char *function)
{
	struct instructions code = {};
	ARENA(scratch);

	if (error__ignore(decode_instructions(&scratch, target, thunk->site, thunk->size, &code)))
		return true;
	vec_for_each(branch, &code) {
		const struct symbol *callee = destination_symbol(target, branch);
		const char *name = callee_name(target, branch);
		struct symbol_list aliases = {};

		if (callee && site__equal(callee->site, thunk->site))
			continue;
		if (name && streq(path_of_symbol(&scratch, name), function))
			return true;
		if (callee)
			symbols__aliases(target->symbols, callee, &aliases);
		vec_for_each(alias, &aliases) {
			if (streq(path_of_symbol(&scratch, (*alias)->name), function))
				return true;
		}
	}
	return !code.count;
}

static bool has_place_in(const struct probe_places *places, const struct symbol *thunk,
			 const char *function)
{
	vec_for_each(place, places) {
		if (place->symbol && site__equal(place->symbol->site, thunk->site) &&
		    streq(place->function, function))
			return true;
	}
	return false;
}

/* The arguments are those of the function, but for "this", which may follow a result's address. */
static void hide_this(struct probe_place *place)
{
	const struct arch *arch = place->target->arch;
	struct type result;
	unsigned int count = 1 + (place->scope.addr && type__of(&place->scope, &result) &&
				  type__class(&result) == TYPE_RECORD);

	place->is_before_store = !arch->argument_register_count;
	for (unsigned int i = 0; i < count && i < arch->argument_register_count; i++)
		place->overwritten |=
			register_bit(register_from_dwarf(arch, arch->argument_registers[i]));
}

struct error *add_copies_in_thunks(struct target *target, struct probe_places *places)
{
	struct arena *arena = target->context->arena;
	struct symbol_list thunks = {};
	struct strmap entries = {}; /* by their symbols */

	vec_for_each(place, places) {
		struct symbol_list aliases = {};

		if (place->kind == PLACE_ENTRY && place->symbol && is_mangled(place->symbol->name))
			symbols__aliases(target->symbols, place->symbol, &aliases);
		vec_for_each(alias, &aliases) {
			if (streq(path_of_symbol(arena, (*alias)->name), place->function))
				strmap__set(arena, &entries, (*alias)->name,
					    memcpy(arena__new(arena, struct probe_place), place,
						   sizeof(*place)));
		}
	}
	if (entries.count)
		symbols__find(target->symbols, (struct name_pattern){ "_ZT[hvc]*", true }, &thunks);
	vec_for_each(item, &thunks) {
		const struct symbol *thunk = *item;
		const struct probe_place *entry =
			strmap__get(&entries, symbol_behind(arena, thunk->name));
		struct probe_place place;

		if (!entry || thunk->kind != SYMBOL_FUNCTION ||
		    has_place_in(places, thunk, entry->function) ||
		    goes_on_to(target, thunk, entry->function))
			continue;
		place = *entry;
		place.symbol = thunk;
		TRY(function_entry(target, thunk, &place.site));
		hide_this(&place);
		vec__push(arena, places, place);
	}
	return NULL;
}
