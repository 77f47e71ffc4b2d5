// SPDX-License-Identifier: GPL-2.0
/*
 * To index all names takes several times as long as to sift the units for one (scan/sieve.c). So
 * the first run on a large file sifts, and saves just its answer. The index is built when a later
 * run asks for another name, or when one run asks for many.
 */
#include "util/dwarf/unit-search.h"

#include <string.h>

#include "util/base/log.h"
#include "util/elf/relocate.h"
#include "util/index/answer.h"

/* Less .debug_info than this is indexed in a few milliseconds. */
#define MIN_SIZE_TO_SIFT (8U << 20)
#define MAX_SIFTS 3

struct sifting {
	struct units *units;
	struct name_pattern name;
	const struct sieve *sieve;
	struct relocator *pending; /* set if the offsets of strings are still in its addends */
	bool *is_kept;		   /* by unit */
};

struct index *unit_search__index(struct unit_search *search)
{
	if (!search->functions)
		search->functions = units__index_functions(search->units);
	return search->functions;
}

static bool is_in_addends(const struct sifting *sifting, u32 number)
{
	const struct scan_file *file = &sifting->units->file;
	size_t size;
	const void *entries =
		relocator__entries(sifting->pending, file->info.bytes, file->unit_offsets[number],
				   scan_file__unit_end(file, number), &size);

	return sieve__finds(sifting->sieve, entries, size);
}

static void keep_if_mentioned(void *shared, struct scanner *scanner,
			      struct arena *arena __maybe_unused, size_t worker __maybe_unused,
			      u32 number)
{
	struct sifting *sifting = shared;

	sifting->is_kept[number] =
		scanner__may_have_name(scanner, sifting->units->file.unit_offsets[number],
				       sifting->sieve) ||
		(sifting->pending && is_in_addends(sifting, number));
}

static void keep_if_defined(void *shared, struct scanner *scanner,
			    struct arena *arena __maybe_unused, size_t worker __maybe_unused,
			    u32 number)
{
	struct sifting *sifting = shared;
	struct scanned_functions functions = {};
	bool is_kept =
		!scanner__functions(scanner, sifting->units->file.unit_offsets[number], &functions);

	for (size_t i = 0; i < functions.count && !is_kept; i++)
		is_kept = functions.items[i].name &&
			  name_pattern__matches(sifting->name, functions.items[i].name);
	sifting->is_kept[number] = is_kept;
}

static struct numbers kept_units(const struct sifting *sifting, struct arena *arena)
{
	struct numbers numbers = {};

	for (u32 number = 0; number < sifting->units->file.unit_count; number++) {
		if (sifting->is_kept[number])
			vec__push(arena, &numbers, number);
	}
	return numbers;
}

/* Relocates as little of a module as will do. Returns the relocator unless that was all. */
static struct relocator *relocate_for_sieve(struct units *units)
{
	struct relocator *relocator = units->debuginfo->relocator;

	if (relocator && !units->file.str_offsets.size && relocator__has_plain_addends(relocator) &&
	    !error__ignore(units__relocate_roots(units)))
		return relocator;
	error__ignore(units__relocate_all(units));
	return NULL;
}

static bool sift(struct units *units, struct name_pattern name, struct arena *arena,
		 struct numbers *found)
{
	struct sifting sifting = { units, name, sieve__new(arena, &units->file, name) };
	struct numbers mentions;

	if (!sifting.sieve)
		return false;
	pr_debug("Sifting %s for %s\n", units->debuginfo->file->path, name.text);
	sifting.pending = relocate_for_sieve(units);
	sifting.is_kept = arena__alloc(arena, units->file.unit_count, sizeof(bool));
	units__scan(units, arena, (struct unit_scan){ keep_if_mentioned, &sifting });
	mentions = kept_units(&sifting, arena);
	vec_for_each(number, &mentions)
		error__ignore(units__relocate(units, *number));
	units__scan(units, arena, (struct unit_scan){ keep_if_defined, &sifting, &mentions });
	*found = kept_units(&sifting, arena);
	return true;
}

/* False if the index of all names is to be asked. */
static bool recall_or_sift(struct unit_search *search, struct name_pattern name, const char *key,
			   struct numbers *found)
{
	struct debuginfo *debuginfo = search->units->debuginfo;
	const struct index_question question = {
		"function", { debuginfo->file, debuginfo->supplement }, key, strlen(key)
	};

	if (answer__recall_numbers(debuginfo->arena, debuginfo->context, &question, found))
		return true;
	if (!index__is_new(search->units->index) || search->sift_count++ >= MAX_SIFTS ||
	    !sift(search->units, name, debuginfo->arena, found))
		return false;
	answer__keep_numbers(debuginfo->context, &question, found);
	return true;
}

/* NULL if the index of all names is to be asked. */
static const struct numbers *answer_to(struct unit_search *search, struct name_pattern name)
{
	struct arena *arena = search->units->debuginfo->arena;
	struct numbers *answer;
	const char *key;

	if (search->functions || search->units->file.info.size < MIN_SIZE_TO_SIFT)
		return NULL;
	key = name_pattern__key(arena, name);
	answer = strmap__get(&search->answers, key);
	if (answer)
		return answer;
	answer = arena__new(arena, struct numbers);
	if (!recall_or_sift(search, name, key, answer))
		return NULL;
	strmap__set(arena, &search->answers, key, answer);
	return answer;
}

void unit_search__prepare(struct unit_search *search, struct name_pattern name)
{
	if (!answer_to(search, name))
		unit_search__index(search);
}

struct numbers unit_search__find(struct unit_search *search, struct arena *arena,
				 struct name_pattern name)
{
	const struct numbers *answer = answer_to(search, name);
	struct numbers found = {};

	if (!answer)
		return units_named(unit_search__index(search), arena, name);
	vec_for_each(number, answer)
		vec__push(arena, &found, *number);
	return found;
}
