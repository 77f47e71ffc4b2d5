// SPDX-License-Identifier: GPL-2.0
#include "util/place/function/thunks.h"

#include "util/base/string.h"
#include "util/code/reference.h"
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

struct error *add_copies_in_thunks(struct target *target, struct probe_places *places)
{
	struct arena *arena = target->context->arena;
	struct symbol_list thunks = {};
	struct strmap functions = {}; /* by their symbols */

	vec_for_each(place, places) {
		struct symbol_list aliases = {};

		if (place->kind == PLACE_ENTRY && place->symbol && is_mangled(place->symbol->name))
			symbols__aliases(target->symbols, place->symbol, &aliases);
		vec_for_each(alias, &aliases) {
			if (streq(path_of_symbol(arena, (*alias)->name), place->function))
				strmap__set(arena, &functions, (*alias)->name,
					    (void *)place->function);
		}
	}
	if (functions.count)
		symbols__find(target->symbols, (struct name_pattern){ "_ZT[hvc]*", true }, &thunks);
	vec_for_each(item, &thunks) {
		const struct symbol *thunk = *item;
		const char *function = strmap__get(&functions, symbol_behind(arena, thunk->name));
		struct probe_place place;

		if (!function || thunk->kind != SYMBOL_FUNCTION ||
		    has_place_in(places, thunk, function) || goes_on_to(target, thunk, function))
			continue;
		TRY(probe_place__in_symbol(target, thunk, thunk->site, &place));
		place.kind = PLACE_INLINED;
		place.function = function;
		place.scope = (Dwarf_Die){};
		vec__push(arena, places, place);
	}
	return NULL;
}
