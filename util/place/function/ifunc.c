// SPDX-License-Identifier: GPL-2.0
/*
 * Finds the implementations of an IFUNC, such as memcpy. Its symbol is a resolver, which the loader
 * calls once to choose the code that suits the processor:
 *
 *	lea   memcpy_sse2(%rip), %rax
 *	lea   memcpy_avx(%rip), %rdx
 *	cmove %rdx, %rax
 *
 * No table lists the choices, but the resolver takes the address of each. So they are read from its
 * code, which works even if they have no symbols.
 */
#include "util/place/function/ifunc.h"

#include <errno.h>

#include "util/base/glob.h"
#include "util/base/string.h"
#include "util/base/suggest.h"
#include "util/code/reference.h"
#include "util/elf/slot.h"
#include "util/elf/unwind-index.h"

/* A resolver that is not optimized leaves the choice to a helper. */
#define MAX_HELPER_DEPTH 2

DEFINE_VEC(sites, struct site);

struct choices {
	struct target *target;
	struct arena *arena;
	struct sites sites;
	bool uses_vdso;
};

static bool starts_function(struct target *target, struct site site)
{
	const struct symbol *symbol = symbols__at(target->symbols, site);
	struct site start;

	if (starts_with(site.section->name, ".plt"))
		return false;
	if (symbol && symbol->size)
		return symbol->kind == SYMBOL_FUNCTION && site__equal(symbol->site, site);
	return unwind_index__start_before(target->file, &target->layout, site, &start) &&
	       site__equal(start, site);
}

static bool names_vdso_function(struct target *target, struct site site)
{
	size_t size;
	const u8 *bytes = site__bytes(site, &target->layout, target->file, &size);

	return bytes && size > strlen("__kernel_") &&
	       (starts_with((const char *)bytes, "__vdso_") ||
		starts_with((const char *)bytes, "__kernel_"));
}

/* Newer C libraries take those two from a table of the loader's, and no longer name them. */
static bool is_known_to_use_vdso(const struct symbol *ifunc, size_t length)
{
	return glob_matches_n("time", ifunc->name, length) ||
	       glob_matches_n("*gettimeofday", ifunc->name, length);
}

static void add_choice(struct choices *choices, struct reference reference)
{
	struct target *target = choices->target;
	struct pointer_slot slot = { .value = reference.address };
	struct site site;

	if ((reference.is_read &&
	     !read_pointer_slot(target->file, &target->layout, reference.address, &slot)) ||
	    !slot.value.value || !layout__site_at(&target->layout, slot.value, &site))
		return;
	choices->uses_vdso |= names_vdso_function(target, site);
	if (!site.section->is_code || !starts_function(target, site))
		return;
	vec_for_each(known, &choices->sites) {
		if (site__equal(*known, site))
			return;
	}
	vec__push(choices->arena, &choices->sites, site);
}

static struct error *read_resolver(struct choices *choices, const struct symbol *resolver,
				   int depth)
{
	struct target *target = choices->target;
	struct references references = {};
	struct instructions code = {};

	TRY(decode_instructions(choices->arena, target, resolver->site, resolver->size, &code));
	find_references(choices->arena, target, &code, &references);
	vec_for_each(reference, &references)
		add_choice(choices, *reference);
	if (choices->sites.count || depth == MAX_HELPER_DEPTH)
		return NULL;
	vec_for_each(call, &code) {
		const struct symbol *helper = destination_symbol(target, call);

		if (helper && !site__equal(helper->site, resolver->site) && !choices->sites.count)
			TRY(read_resolver(choices, helper, depth + 1));
	}
	return NULL;
}

struct error *find_implementations(struct target *target, const struct symbol *ifunc,
				   struct probe_places *places)
{
	ARENA(scratch);
	struct choices choices = { target, &scratch };
	int length = (int)strcspn(ifunc->name, "@");

	TRY(read_resolver(&choices, ifunc, 0));
	if (!choices.sites.count)
		return error__hint(
			error__new(
				ENOTSUP,
				"%.*s is an IFUNC, and the functions among which it chooses cannot be found.",
				length, ifunc->name),
			"Probe those by their own names.");
	if (choices.uses_vdso || is_known_to_use_vdso(ifunc, length))
		context__miscount(
			target->context,
			arena__strndup(target->context->arena, ifunc->name, length),
			"Calls of %.*s usually go straight to the kernel's vDSO, and are not seen.",
			length, ifunc->name);
	vec_for_each(site, &choices.sites) {
		struct probe_place place;

		TRY(probe_place__at(target, *site, &place));
		place.kind = PLACE_ENTRY;
		vec__push(target->context->arena, places, place);
	}
	return NULL;
}

bool is_resolver(struct target *target, const struct symbol *symbol)
{
	struct symbol_list aliases = {};

	if (target->kind == TARGET_PROGRAM)
		symbols__aliases(target->symbols, symbol, &aliases);
	vec_for_each(alias, &aliases) {
		if ((*alias)->kind == SYMBOL_IFUNC)
			return true;
	}
	return false;
}

static bool shares_a_choice(struct target *target, const struct symbol *other,
			    const struct probe_places *places)
{
	ARENA(scratch);
	struct choices choices = { target, &scratch };

	error__ignore(read_resolver(&choices, other, 0));
	vec_for_each(site, &choices.sites) {
		vec_for_each(place, places) {
			if (site__equal(*site, place->symbol ? place->symbol->site : place->site))
				return true;
		}
	}
	return false;
}

void warn_of_shared_implementations(const struct symbol *ifunc, const struct probe_places *places)
{
	struct target *target = places->items->target;
	struct arena *arena = target->context->arena;
	const char *own = arena__strndup(arena, ifunc->name, strcspn(ifunc->name, "@"));
	struct symbol_list all = {};
	struct strings others = {};

	symbols__find(target->symbols, (struct name_pattern){ "[!_]*", true }, &all);
	vec_for_each(item, &all) {
		const struct symbol *other = *item;

		if (other->kind == SYMBOL_IFUNC && other->is_global &&
		    !site__equal(other->site, ifunc->site) &&
		    shares_a_choice(target, other, places))
			vec__push(arena, &others,
				  arena__strndup(arena, other->name, strcspn(other->name, "@")));
	}
	strings__sort_unique(&others);
	if (others.count)
		context__qualify(target->context, NULL,
				 "%s shares code with %s, whose calls hit too.", own,
				 list_names(arena, &others, "and"));
}
