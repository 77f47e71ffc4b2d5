// SPDX-License-Identifier: GPL-2.0
/* DIEs lie one after another, so finding all of one kind needs no tree: only the size of each. */
#include "util/dwarf/scan/unit.h"

/* As in dwarf_attr_integrate(). */
#define MAX_ORIGIN_CHAIN 16
#define CHUNK_SIZE 256
#define FETCH_SIZE 8192
#define CACHE_LINE 64

/* A DIE's own name, or else the reference that leads to it. */
struct naming {
	struct form_value value;
	bool is_reference;
};

static struct naming read_naming_slowly(const struct scan_unit *unit, const struct abbrev *abbrev,
					struct cursor *die)
{
	struct cursor attributes = abbrev_table__attributes(unit->abbrevs, abbrev);
	struct form_value origin = {}, specification = {};
	struct attribute attribute;

	while (cursor__attribute(&attributes, &attribute)) {
		struct form_value value = cursor__value(die, attribute.form, unit->encoding);

		if (attribute.name == DW_AT_name)
			return (struct naming){ value };
		if (attribute.name == DW_AT_abstract_origin)
			origin = value;
		else if (attribute.name == DW_AT_specification)
			specification = value;
	}
	return (struct naming){ origin.form ? origin : specification, true };
}

static struct naming read_naming(const struct scan_unit *unit, const struct abbrev *abbrev,
				 struct cursor *die)
{
	if (!abbrev->name_form)
		return read_naming_slowly(unit, abbrev, die);
	cursor__skip(die, abbrev->name_distance);
	return (struct naming){ { abbrev->name_form, cursor__number(die, 4) },
				abbrev->name_form == DW_FORM_ref4 };
}

/* Puts @die at the target of a reference, and gives the target's unit. */
static const struct scan_unit *follow(struct scanner *scanner, const struct scan_unit *unit,
				      struct form_value reference, struct cursor *die)
{
	u64 offset = reference.number;

	if (reference.form < DW_FORM_ref1 || reference.form > DW_FORM_ref_udata) {
		bool is_in_supplement = reference.form == DW_FORM_GNU_ref_alt ||
					reference.form == DW_FORM_ref_sup4 ||
					reference.form == DW_FORM_ref_sup8;

		if (!is_in_supplement && reference.form != DW_FORM_ref_addr)
			return NULL;
		unit = scanner__visit(
			scanner, is_in_supplement ? unit->file->supplement : unit->file, offset);
		if (!unit)
			return NULL;
		offset -= unit->start - unit->file->info.bytes;
	}
	*die = (struct cursor){ unit->start, unit->dies.end, unit->dies.is_big_endian };
	return cursor__skip(die, offset) ? unit : NULL;
}

/* What dwarf_diename() gives. @die is past the code of its abbreviation. */
static bool read_name(struct scanner *scanner, const struct scan_unit *unit,
		      const struct abbrev *abbrev, struct cursor die, const char **name)
{
	for (int i = 0; abbrev && i < MAX_ORIGIN_CHAIN; i++) {
		struct naming naming = read_naming(unit, abbrev, &die);

		if (die.has_failed)
			return false;
		if (!naming.is_reference || !naming.value.form) {
			*name = scan_unit__string(unit, naming.value);
			return *name || !naming.value.form;
		}
		unit = follow(scanner, unit, naming.value, &die);
		abbrev = unit ? abbrev_table__read(unit->abbrevs, &die) : NULL;
	}
	return false;
}

static const u8 *skip_slowly(const struct scan_unit *unit, const struct abbrev *abbrev,
			     const u8 *at)
{
	struct cursor attributes = abbrev_table__attributes(unit->abbrevs, abbrev);
	struct cursor die = { at, unit->dies.end, unit->dies.is_big_endian };
	struct attribute attribute;

	while (cursor__attribute(&attributes, &attribute))
		cursor__skip_shape(&die, form_shape(attribute.form, unit->encoding));
	return die.has_failed ? NULL : die.at;
}

static inline void skip_attributes(const struct scan_unit *unit, const struct abbrev *abbrev,
				   struct cursor *die)
{
	if (abbrev->step_count > MAX_STEPS) {
		const u8 *end = skip_slowly(unit, abbrev, die->at);

		cursor__skip(die, end ? (u64)(end - die->at) : UINT64_MAX);
		return;
	}
	for (int i = 0; i < abbrev->step_count; i++) {
		cursor__skip(die, abbrev->steps[i].size);
		cursor__skip_shape(die, abbrev->steps[i].shape);
	}
	cursor__skip(die, abbrev->tail);
}

static inline void skip_children(const struct scan_unit *unit, struct cursor *die)
{
	u64 sibling = load_number(die->at - 4, 4, die->is_big_endian);

	cursor__skip(die, sibling - (die->at - unit->start));
}

/* In other languages a type may hold the code of its methods. */
static bool is_c(const struct scan_unit *unit)
{
	u64 language = unit->language.number;

	return language == DW_LANG_C89 || language == DW_LANG_C || language == DW_LANG_C99 ||
	       language == DW_LANG_C11;
}

/* Nearly every function of gcc's has its name, or its origin's, at a fixed distance. Else NULL. */
static const char *read_name_quickly(const struct scan_unit *unit, const struct abbrev *abbrev,
				     const u8 *attributes)
{
	struct cursor die = { attributes, unit->dies.end, unit->dies.is_big_endian };
	u64 offset;

	if (abbrev->name_form == DW_FORM_ref4) {
		cursor__skip(&die, abbrev->name_distance);
		offset = cursor__number(&die, 4);
		die.at = unit->start;
		cursor__skip(&die, offset);
		abbrev = abbrev_table__read(unit->abbrevs, &die);
	}
	if (!abbrev || abbrev->name_form != DW_FORM_strp)
		return NULL;
	cursor__skip(&die, abbrev->name_distance);
	offset = cursor__number(&die, 4);
	if (die.has_failed || offset >= unit->file->str.size)
		return NULL;
	return (const char *)unit->file->str.bytes + offset;
}

static __attribute__((noinline)) bool add_function(struct scanner *scanner,
						   const struct scan_unit *unit,
						   const struct abbrev *abbrev, const u8 *start,
						   const u8 *attributes)
{
	struct scanned_function *function =
		vec__push(scanner->arena, &scanner->functions, (struct scanned_function){});

	function->offset = start - unit->file->info.bytes;
	function->is_inlined = abbrev->is_inlined;
	function->name = read_name_quickly(unit, abbrev, attributes);
	/* The caller is about to read the name. */
	__builtin_prefetch(function->name);
	return function->name ||
	       read_name(scanner, unit, abbrev,
			 (struct cursor){ attributes, unit->dies.end, unit->dies.is_big_endian },
			 &function->name);
}

/* Skipping types defeats the processor's own prefetching. Returns how far it has fetched. */
static const u8 *fetch_ahead(const u8 *fetched, const struct cursor *die)
{
	size_t size = cursor__left(die) < FETCH_SIZE ? cursor__left(die) : FETCH_SIZE;

	for (size_t at = fetched > die->at ? fetched - die->at : 0; at < size; at += CACHE_LINE)
		__builtin_prefetch(die->at + at);
	return die->at + size;
}

static bool scan_dies(struct scanner *scanner, const struct scan_unit *unit)
{
	const struct abbrev *abbrevs = unit->abbrevs->by_code.items;
	size_t abbrev_count = unit->abbrevs->by_code.count;
	struct cursor die = unit->dies;
	const u8 *fetched = die.at, *chunk_end = die.at;
	bool can_leap = is_c(unit);

	while (die.at < die.end) {
		const u8 *start = die.at;
		const struct abbrev *abbrev;
		u64 code;

		if (start >= chunk_end) {
			fetched = fetch_ahead(fetched, &die);
			chunk_end = cursor__left(&die) > CHUNK_SIZE ? start + CHUNK_SIZE : die.end;
		}
		code = cursor__uleb(&die);
		if (code >= abbrev_count)
			return false;
		abbrev = &abbrevs[code];
		if (abbrev->role == ROLE_UNDEFINED)
			return false;
		if (abbrev->role == ROLE_FUNCTION &&
		    !add_function(scanner, unit, abbrev, start, die.at))
			return false;
		skip_attributes(unit, abbrev, &die);
		if (abbrev->role == ROLE_NO_CODE && can_leap && !die.has_failed)
			skip_children(unit, &die);
	}
	return !die.has_failed;
}

bool scanner__functions(struct scanner *scanner, u64 offset, struct scanned_functions *found)
{
	struct scan_unit unit;

	scanner->functions.count = 0;
	if (!scanner__open_dies(scanner, offset, &unit) || unit.type == DW_UT_skeleton)
		return false;
	if (!scan_unit__is_types(&unit) && !scan_dies(scanner, &unit))
		return false;
	*found = scanner->functions;
	return true;
}
