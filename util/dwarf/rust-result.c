// SPDX-License-Identifier: GPL-2.0
/*
 * Rust promises no calling convention. This keeps to what rustc has done from 1.63 to 1.95:
 *
 *	two numbers, such as a tag and what each variant holds	two registers
 *	anything else of up to 8 bytes				its bytes, in one register
 *	more than 16 bytes					the caller's memory
 *
 * What lies between has changed with the releases, and is refused.
 */
#include "util/dwarf/rust-result.h"

#include <sys/param.h>

#include "arch/result.h"
#include "util/dwarf/compiler.h"
#include "util/dwarf/die.h"

#define WORD 8ULL
#define MAX_VISITS 4096

/* From then on, a pair may hold a pointer in one variant and an integer in another. */
#define FIRST_TO_MIX_KINDS 78

struct leaf_number {
	u64 offset, size;
	u64 encoding; /* 0 for a pointer */
};

/* The numbers in all variants of a type. Those that share their bytes count once. */
struct leaf_survey {
	struct leaf_number numbers[3];
	size_t count;
	int visits;
	bool has_array, has_float, has_wide, has_mixed_kinds, is_unclear;
};

static void add_leaf(struct leaf_survey *survey, struct leaf_number number, bool is_tag)
{
	survey->has_float |= number.encoding == DW_ATE_float;
	survey->has_wide |= number.size > WORD;
	for (size_t i = 0; i < survey->count; i++) {
		if (survey->numbers[i].offset != number.offset ||
		    survey->numbers[i].size != number.size)
			continue;
		survey->has_mixed_kinds |=
			!is_tag && survey->numbers[i].encoding != number.encoding;
		return;
	}
	if (survey->count < ARRAY_SIZE(survey->numbers))
		survey->numbers[survey->count++] = number;
}

static void survey_children(struct leaf_survey *survey, Dwarf_Die *parent, u64 offset);

static void survey_member(struct leaf_survey *survey, Dwarf_Die *member, u64 offset, bool is_tag)
{
	struct type type;
	u64 start = 0;

	die__number(member, DW_AT_data_member_location, &start);
	if (!type__of(member, &type) || !type__size(&type))
		return;
	survey->is_unclear |= dwarf_tag(&type.die) == DW_TAG_union_type;
	if (type__class(&type) == TYPE_RECORD)
		survey_children(survey, &type.die, offset + start);
	else if (type__class(&type) == TYPE_ARRAY)
		survey->has_array = true;
	else
		add_leaf(survey,
			 (struct leaf_number){ offset + start, type__size(&type),
					       type__encoding(&type) },
			 is_tag);
}

static void survey_children(struct leaf_survey *survey, Dwarf_Die *parent, u64 offset)
{
	bool has_variants = dwarf_tag(parent) == DW_TAG_variant_part;
	Dwarf_Die tag;

	die_for_each_child(child, parent) {
		int kind = dwarf_tag(&child);

		if (++survey->visits > MAX_VISITS)
			return;
		if (kind == DW_TAG_variant_part || kind == DW_TAG_variant)
			survey_children(survey, &child, offset);
		else if (kind == DW_TAG_member && !has_variants)
			survey_member(survey, &child, offset, false);
	}
	/* It comes last, since it may lie in a value that a variant's member never has. */
	if (has_variants && die__reference(parent, DW_AT_discr, &tag))
		survey_member(survey, &tag, offset, true);
}

static void add_register(struct frame *frame, struct result_home *home, u64 offset, u64 size)
{
	unsigned int number = frame->arch->results->registers[home->fragments.count];

	vec__push(frame->debuginfo->arena, &home->fragments,
		  (struct fragment){ offset, size, expr__register(frame->pool, number) });
}

static enum absence place_pair(struct frame *frame, const struct leaf_survey *survey, u64 size,
			       struct result_home *home)
{
	bool is_swapped = survey->numbers[0].offset > survey->numbers[1].offset;
	const struct leaf_number *low = &survey->numbers[is_swapped];
	const struct leaf_number *high = &survey->numbers[!is_swapped];

	/* Of a bool's or a tag's byte, only one bit may be set. extern "C" has other rules. */
	if (low->size == 1 || high->size == 1 || low->offset ||
	    high->offset != MAX(low->size, high->size) || size != 2 * high->offset ||
	    !dwarf_hasattr_integrate(&frame->subprogram, DW_AT_linkage_name) ||
	    (survey->has_mixed_kinds && rustc_release(&frame->subprogram) < FIRST_TO_MIX_KINDS))
		return ABSENT_RESULT_UNKNOWN;
	add_register(frame, home, low->offset, low->size);
	add_register(frame, home, high->offset, high->size);
	return PRESENT;
}

enum absence place_rust_result(struct frame *frame, struct type *type, struct result_home *home)
{
	struct leaf_survey survey = { .is_unclear = dwarf_tag(&type->die) == DW_TAG_union_type };
	u64 size = type__size(type);

	survey_children(&survey, &type->die, 0);
	if (!size || survey.visits > MAX_VISITS || (survey.has_wide && size <= 4 * WORD))
		return ABSENT_RESULT_UNKNOWN;
	/* extern "C" returns a few floats in their own registers, on some processors. */
	home->is_in_memory = size > 2 * WORD && (!survey.has_float || size > 8 * WORD ||
						 frame->arch->results->floats == FLOATS_BY_WORD);
	if (home->is_in_memory)
		return PRESENT;
	if (survey.has_float || survey.is_unclear)
		return ABSENT_RESULT_UNKNOWN;
	if (survey.count == 2 && !survey.has_array)
		return place_pair(frame, &survey, size, home);
	if (size > WORD)
		return ABSENT_RESULT_UNKNOWN;
	add_register(frame, home, 0, size);
	return PRESENT;
}
