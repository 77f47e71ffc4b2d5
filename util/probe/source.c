// SPDX-License-Identifier: GPL-2.0
#include "util/probe/source.h"

#include "util/base/string.h"
#include "util/kernel/kernel.h"

static bool has_listing(const struct listings *listings, const struct listing *wanted)
{
	vec_for_each(listing, listings) {
		if (streq(listing->file, wanted->file) &&
		    listing->function_line == wanted->function_line)
			return true;
	}
	return false;
}

/* A function from a header is listed once, however many modules have it. */
static struct error *search_module(struct targets *targets, const char *name,
				   struct name_pattern function, const char *file,
				   struct listings *listings)
{
	struct listings found = {};
	struct target *module;

	if (error__ignore(targets__module(targets, name, &module)))
		return NULL;
	TRY(find_listings(module, function, file, 0, &found));
	vec_for_each(listing, &found) {
		if (!has_listing(listings, listing))
			vec__push(targets->context->arena, listings, *listing);
	}
	return NULL;
}

/* For an inlined function or a file. A misspelt name must not download every module's DWARF. */
static struct error *search_every_module(struct targets *targets, struct name_pattern function,
					 const char *file, struct listings *listings)
{
	bool was_local = targets->stays_local;
	struct strings modules = {};
	struct error *error = NULL;

	targets->stays_local = true;
	kernel__list_modules(targets->context, &modules);
	for (size_t i = 0; i < modules.count && !listings->count && !error; i++)
		error = search_module(targets, modules.items[i], function, file, listings);
	targets->stays_local = was_local;
	return error;
}

struct error *search_listings(struct target *target, struct name_pattern function, const char *file,
			      struct listings *listings)
{
	struct strings modules = {};

	TRY(find_listings(target, function, file, 0, listings));
	if (listings->count || target->kind != TARGET_KERNEL || !target->is_running)
		return NULL;
	/* A probe would go to this function, though its source is unknown. */
	if (function.text && !file && symbols__named(target->symbols, function.text))
		return NULL;
	if (function.text)
		error__ignore(targets__modules_defining(target->owner, function, &modules));
	vec_for_each(module, &modules)
		TRY(search_module(target->owner, *module, function, file, listings));
	return modules.count ? NULL : search_every_module(target->owner, function, file, listings);
}
