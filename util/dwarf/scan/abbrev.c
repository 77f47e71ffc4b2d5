// SPDX-License-Identifier: GPL-2.0
#include "util/dwarf/scan/abbrev.h"

/* Compilers number their abbreviations in order and give each a few dozen attributes at most. */
#define MAX_CODE_GAP 16
#define MAX_ABBREV_SIZE 256

#define COMMON_FORMS (DW_FORM_addrx4 + 1)

/* Notes whether such a DIE has code, and where its name is. Its own name wins over its origin's. */
static void study_function(struct abbrev *abbrev, struct cursor attributes,
			   struct encoding encoding)
{
	bool has_code = false, has_name = false, is_declaration = false;
	struct attribute attribute;
	unsigned int distance = 0;

	while (cursor__attribute(&attributes, &attribute)) {
		u64 name = attribute.name;
		u8 quick_form = name == DW_AT_name ? DW_FORM_strp : DW_FORM_ref4;
		u8 shape = form_shape(attribute.form, encoding);

		has_code |= name == DW_AT_low_pc || name == DW_AT_ranges || name == DW_AT_entry_pc;
		is_declaration |= name == DW_AT_declaration;
		if (!has_name && (name == DW_AT_name || name == DW_AT_abstract_origin)) {
			bool is_quick =
				attribute.form == quick_form && shape == 4 && distance <= UINT8_MAX;

			has_name = name == DW_AT_name;
			abbrev->name_form = is_quick ? quick_form : 0;
			abbrev->name_distance = distance;
		}
		distance += shape < SHAPE_LEB ? shape : UINT8_MAX + 1;
	}
	if (has_code)
		abbrev->role = ROLE_FUNCTION;
	else if (!is_declaration)
		abbrev->role = ROLE_OTHER;
}

static bool may_be_leapt(u64 tag)
{
	return tag == DW_TAG_structure_type || tag == DW_TAG_union_type ||
	       tag == DW_TAG_enumeration_type || tag == DW_TAG_subroutine_type ||
	       tag == DW_TAG_array_type || tag == DW_TAG_subprogram || tag == DW_TAG_call_site ||
	       tag == DW_TAG_GNU_call_site;
}

static void add_step(struct abbrev *abbrev, unsigned int size, u8 shape)
{
	if (abbrev->step_count < MAX_STEPS && size <= UINT8_MAX) {
		abbrev->steps[abbrev->step_count].size = size;
		abbrev->steps[abbrev->step_count++].shape = shape;
	} else {
		abbrev->step_count = MAX_STEPS + 1;
	}
}

/* A bit for each form that leads to another unit or file. GNU's forms all count as form 0. */
#define OUTWARD_FORMS                                                                            \
	(1ULL | 1ULL << DW_FORM_ref_addr | 1ULL << DW_FORM_ref_sig8 | 1ULL << DW_FORM_ref_sup4 | \
	 1ULL << DW_FORM_ref_sup8 | 1ULL << DW_FORM_strp_sup)

static inline bool compile(struct abbrev_table *table, const u8 *shapes, struct cursor *bytes,
			   struct abbrev *abbrev)
{
	u64 tag = cursor__uleb(bytes), forms = 0;
	struct attribute attribute, last = {};
	unsigned int size = 0;

	cursor__skip(bytes, 1); /* whether it has children */
	abbrev->attributes = bytes->at - table->bytes.at;
	for (; cursor__attribute(bytes, &attribute); last = attribute) {
		bool is_common = attribute.form < COMMON_FORMS;
		u8 shape = is_common ? shapes[attribute.form] :
				       form_shape(attribute.form, table->encoding);

		forms |= 1ULL << (is_common ? attribute.form : 0);
		if (shape < SHAPE_LEB) {
			size += shape;
			continue;
		}
		if (shape == SHAPE_UNKNOWN)
			return false;
		add_step(abbrev, size, shape);
		size = 0;
	}
	if (bytes->at - table->bytes.at - abbrev->attributes > MAX_ABBREV_SIZE)
		return false;
	if (size > UINT8_MAX)
		add_step(abbrev, size, 0);
	table->refers_outside |= (forms & OUTWARD_FORMS) != 0;
	abbrev->tail = size;
	abbrev->role =
		last.name == DW_AT_sibling && last.form == DW_FORM_ref4 && may_be_leapt(tag) ?
			ROLE_NO_CODE :
			ROLE_OTHER;
	abbrev->is_inlined = tag == DW_TAG_inlined_subroutine;
	if (abbrev->is_inlined || tag == DW_TAG_subprogram)
		study_function(abbrev, abbrev_table__attributes(table, abbrev), table->encoding);
	return true;
}

bool abbrev_table__parse(struct abbrev_table *table, struct arena *arena, struct cursor *bytes,
			 struct encoding encoding)
{
	struct cursor next = *bytes; /* stays in registers */
	u8 shapes[COMMON_FORMS];
	u64 code;

	for (int form = 0; form < COMMON_FORMS; form++)
		shapes[form] = form_shape(form, encoding);
	if (cursor__left(&next) > UINT32_MAX)
		cursor__limit(&next, UINT32_MAX);
	*table = (struct abbrev_table){ next, encoding, table->by_code };
	table->by_code.count = 0;
	/* Code 0 ends a list of children, and is passed like a DIE without attributes. */
	vec__push(arena, &table->by_code, (struct abbrev){ .role = ROLE_OTHER });
	while ((code = cursor__uleb(&next)) && code - table->by_code.count <= MAX_CODE_GAP) {
		while (table->by_code.count <= code)
			vec__push(arena, &table->by_code, (struct abbrev){});
		if (!compile(table, shapes, &next, &table->by_code.items[code]))
			break;
	}
	*bytes = next;
	return !code && !next.has_failed;
}

/* Two zeros end an abbreviation, and nothing but the next code can follow two zeros. */
static const u8 *find_code(const struct cursor *table, u64 code)
{
	u8 first = code < 0x80 ? code : code | 0x80;

	for (const u8 *at = table->at; (at = memchr(at, first, table->end - at)); at++) {
		struct cursor candidate = { at, table->end };

		if ((at == table->at || (at - table->at > 2 && !at[-1] && !at[-2])) &&
		    cursor__uleb(&candidate) == code)
			return candidate.at;
	}
	return NULL;
}

bool abbrev__seek(struct cursor *bytes, u64 code)
{
	const u8 *tag = code ? find_code(bytes, code) : NULL;

	bytes->at = tag ?: bytes->end;
	cursor__uleb(bytes);
	return cursor__skip(bytes, 1);
}
