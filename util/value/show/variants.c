// SPDX-License-Identifier: GPL-2.0
#include "util/value/show/variants.h"

#include "util/dwarf/die.h"

static bool enter_die(struct object *object, Dwarf_Die *die)
{
	struct member member = { *die, dwarf_diename(die) ?: "" };

	die__number(die, DW_AT_data_member_location, &member.offset);
	return object__enter(object, &member) && object__fits_block(object);
}

static struct display *show_variant(struct builder *builder, struct object object,
				    Dwarf_Die *variant, show_function show_members)
{
	struct display *display;
	Dwarf_Die member;

	if (!die__first_child(variant, &member) || !enter_die(&object, &member))
		return builder__absent(builder, ABSENT_VARIANTS);
	display = show_members(builder, object);
	display->label = dwarf_diename(&member);
	return display;
}

static const struct expr *read_tag(struct value *tag)
{
	return expr__bits(tag->frame->pool, value__read(tag), 0, type__size(&tag->type) * 8, false);
}

/* The variant without a value of its own is meant where no other is. */
static const struct expr *test_variant(struct expr_pool *pool, Dwarf_Die *variants,
				       Dwarf_Die *variant, const struct expr *tag,
				       unsigned int bits)
{
	const struct expr *test = expr__constant(pool, 1);
	u64 mask = ~0ULL >> (64 - bits), value;

	if (die__number(variant, DW_AT_discr_value, &value))
		return expr__with_constant(pool, EXPR_EQUAL, tag, value & mask);
	die_for_each_child(other, variants) {
		if (die__number(&other, DW_AT_discr_value, &value))
			test = expr__binary(
				pool, EXPR_BOTH, test,
				expr__with_constant(pool, EXPR_UNEQUAL, tag, value & mask), false);
	}
	return test;
}

const struct expr *test_for_variant(struct value value, const char *name)
{
	struct object tag = object_of(value);
	Dwarf_Die die;

	die_for_each_child(variants, &value.type.die) {
		unsigned int bits;

		if (!die__reference(&variants, DW_AT_discr, &die) || !enter_die(&tag, &die) ||
		    !is_word_size(type__size(&tag.value.type)))
			continue;
		bits = type__size(&tag.value.type) * 8;
		die_for_each_child(variant, &variants) {
			if (die__first_child(&variant, &die) && die__has_name(&die, name))
				return test_variant(value.frame->pool, &variants, &variant,
						    read_tag(&tag.value), bits);
		}
	}
	return NULL;
}

struct display *show_variants(struct builder *builder, struct object object, Dwarf_Die *variants,
			      show_function show_members)
{
	struct display node = { DISPLAY_CHOICE }, *choice;
	const struct expr *number;
	struct object tag;
	Dwarf_Die die;

	if (!die__reference(variants, DW_AT_discr, &die))
		return die__first_child(variants, &die) ?
			       show_variant(builder, object, &die, show_members) :
			       builder__absent(builder, ABSENT_VARIANTS);
	builder__open_block(builder, &object, node);
	tag = object;
	if (!enter_die(&tag, &die) || !is_word_size(type__size(&tag.value.type)))
		return builder__absent(builder, ABSENT_VARIANTS);
	node.bits = type__size(&tag.value.type) * 8;
	number = read_tag(&tag.value);
	choice = builder__read(builder, &tag, node);
	if (choice->kind == DISPLAY_ABSENT)
		return choice;
	die_for_each_child(variant, variants) {
		const struct expr *before;
		struct display *part;

		if (dwarf_tag(&variant) != DW_TAG_variant)
			continue;
		before = builder__assume(builder, test_variant(builder->pool, variants, &variant,
							       number, node.bits));
		part = show_variant(builder, object, &variant, show_members);
		part->is_default = !die__number(&variant, DW_AT_discr_value, &part->selector);
		builder__add_part(builder, choice, part);
		builder->condition = before;
	}
	return choice;
}
