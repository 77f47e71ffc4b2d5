// SPDX-License-Identifier: GPL-2.0
/*
 * A unit that has a function of some name must hold a trace of that name:
 *
 *	DW_FORM_strp, line_strp   the offset of the name, which may be the tail of a longer string
 *	DW_FORM_strx              that offset, in the unit's part of .debug_str_offsets
 *	DW_FORM_string            the name itself
 *
 * Else it takes names from other units, which its abbreviations show. Searching for four bytes of
 * each trace is several times as fast as stepping over the DIEs.
 */
#include <sys/param.h>

#include "arch/word-set.h"
#include "util/base/glob-filter.h"
#include "util/base/parallel.h"
#include "util/base/string.h"
#include "util/dwarf/scan/unit.h"

#define STRINGS_PER_ITEM (256U << 10)

struct sieve {
	struct word_set traces;
};

struct string_search {
	struct name_pattern name;
	struct word_set start; /* the first four bytes of each name that matches */
	struct scan_section strings;
	struct {
		u64 offsets[MAX_WORDS];
		size_t count;
	} found[MAX_WORKERS];
};

static void search_strings(void *shared, size_t worker, size_t item)
{
	struct string_search *search = shared;
	const u8 *bytes = search->strings.bytes, *at = bytes + item * STRINGS_PER_ITEM;
	size_t left = bytes + search->strings.size - at, *count = &search->found[worker].count;
	const u8 *end = at + MIN(left, STRINGS_PER_ITEM + sizeof(u32) - 1);

	for (; *count < MAX_WORDS && (at = word_set__find(&search->start, at, end - at)); at++) {
		if (name_pattern__matches(search->name, (const char *)at))
			search->found[worker].offsets[(*count)++] = at - bytes;
	}
}

static void find_offsets(struct string_search *search, struct scan_section strings)
{
	search->strings = strings;
	parallel_job__run(&(struct parallel_job){
		search_strings, search, (strings.size + STRINGS_PER_ITEM - 1) / STRINGS_PER_ITEM,
		strings.size });
}

static bool starts_plainly(struct name_pattern name)
{
	struct glob_filter filter = glob_filter(name.text);

	if (name.is_glob)
		return filter.is_prefix && filter.length >= sizeof(u32);
	return strlen(name.text) + 1 >= sizeof(u32);
}

const struct sieve *sieve__new(struct arena *arena, const struct scan_file *file,
			       struct name_pattern name)
{
	struct sieve *sieve = arena__new(arena, struct sieve);
	struct string_search *search = arena__new(arena, struct string_search);
	u8 offset[sizeof(u32)];

	if (!word_set__is_supported() || !starts_plainly(name) || file->supplement)
		return NULL;
	search->name = name;
	word_set__add(&search->start, name.text);
	word_set__finish(&search->start);
	find_offsets(search, file->str);
	find_offsets(search, file->line_str);
	word_set__add(&sieve->traces, name.text);
	for (size_t worker = 0; worker < MAX_WORKERS; worker++) {
		for (size_t i = 0; i < search->found[worker].count; i++) {
			store_number(offset, sizeof(offset), file->is_big_endian,
				     search->found[worker].offsets[i]);
			if (!word_set__add(&sieve->traces, offset))
				return NULL;
		}
	}
	word_set__finish(&sieve->traces);
	return sieve;
}

bool sieve__finds(const struct sieve *sieve, const void *bytes, size_t size)
{
	return size && word_set__find(&sieve->traces, bytes, size);
}

static bool may_lead_outside(u8 form)
{
	return form == DW_FORM_ref_addr || form == DW_FORM_indirect || form == DW_FORM_ref_sig8 ||
	       form == DW_FORM_ref_sup4 || form == DW_FORM_ref_sup8 ||
	       form == ((DW_FORM_GNU_ref_alt & 0x7f) | 0x80);
}

/* The byte may mean something else. After two zeros it does: it is the code of an abbreviation. */
static bool may_refer_outside(const u8 *table, const u8 *end, u8 attribute)
{
	for (const u8 *at = table + 2; (at = memchr(at, attribute, end - 1 - at)); at++) {
		if (may_lead_outside(at[1]) && (at[-1] || at[-2]))
			return true;
	}
	return false;
}

/* Parsing would take as long as all the rest. The table ends where the next unit's begins. */
static bool may_borrow_names(const struct scan_unit *unit)
{
	const struct scan_file *file = unit->file;
	struct scan_unit next;
	u64 end = file->abbrev.size;
	const u8 *table;

	if (scan_unit__read_header(&next, file, unit->dies.end - file->info.bytes))
		end = next.abbrev_offset;
	if (end > file->abbrev.size || end < unit->abbrev_offset + 3 ||
	    memcmp(file->abbrev.bytes + end - 3, "\0\0", 3) != 0)
		return true;
	table = file->abbrev.bytes + unit->abbrev_offset;
	return may_refer_outside(table, file->abbrev.bytes + end, DW_AT_abstract_origin) ||
	       may_refer_outside(table, file->abbrev.bytes + end, DW_AT_specification);
}

/* The base lies just past a header: a length, a version and some padding. */
static bool is_in_string_offsets(const struct sieve *sieve, const struct scan_unit *unit)
{
	const struct scan_file *file = unit->file;
	struct cursor offsets;

	if (!unit->str_offsets_base.form)
		return file->str_offsets.size && unit->comp_dir.form != DW_FORM_line_strp &&
		       unit->comp_dir.form != DW_FORM_strp;
	offsets = scan_file__cursor(file, file->str_offsets,
				    unit->str_offsets_base.number -
					    2ULL * unit->encoding.offset_size);
	cursor__enter(&offsets);
	return cursor__left(&offsets) <= 4 ||
	       sieve__finds(sieve, offsets.at, cursor__left(&offsets));
}

bool scanner__may_have_name(struct scanner *scanner, u64 offset, const struct sieve *sieve)
{
	struct scan_unit unit;

	return !scanner__open_unit(scanner, offset, &unit) || unit.type == DW_UT_skeleton ||
	       may_borrow_names(&unit) || is_in_string_offsets(sieve, &unit) ||
	       sieve__finds(sieve, unit.dies.at, cursor__left(&unit.dies));
}

bool scanner__may_be_about(struct scanner *scanner, u64 offset, const char *basename)
{
	struct scanned_paths paths;
	struct scan_unit unit;

	if (!scanner__open_unit(scanner, offset, &unit) || unit.type == DW_UT_skeleton ||
	    may_borrow_names(&unit) || !scanner__paths(scanner, offset, &paths) ||
	    streq(path_basename(scan_unit__string(&unit, unit.name) ?: basename), basename))
		return true;
	vec_for_each(path, &paths) {
		if (streq(path_basename(path->name), basename))
			return true;
	}
	return false;
}
