// SPDX-License-Identifier: GPL-2.0
#include "util/value/compute/inheritance.h"

#include <errno.h>

#include "util/base/string.h"
#include "util/dwarf/die.h"
#include "util/dwarf/scope.h"

struct base_class {
	bool is_found, is_virtual;
	u64 offset;
};

static bool points_to_class(struct type *pointer, struct type *class)
{
	return type__class(pointer) == TYPE_POINTER && type__inner(pointer, class) &&
	       type__class(class) == TYPE_RECORD && language_is_cxx(language_of(&class->die));
}

/* Each unit has its own description of a class. */
static bool is_same_class(struct type *a, struct type *b)
{
	struct dies left = {}, right = {};
	ARENA(scratch);

	if (!streq_or_null(dwarf_diename(&a->die), dwarf_diename(&b->die)))
		return false;
	scopes_around(&scratch, &a->die, &left);
	scopes_around(&scratch, &b->die, &right);
	for (size_t i = 1; i < left.count && i < right.count; i++) {
		if (!streq(dwarf_diename(&left.items[i]) ?: "",
			   dwarf_diename(&right.items[i]) ?: ""))
			return false;
	}
	return left.count == right.count;
}

static struct error *find_base(struct computer *computer, struct type *derived_pointer,
			       struct type *base_pointer, struct base_class *base)
{
	struct type derived, wanted, type;
	struct members members = {};

	*base = (struct base_class){};
	if (!points_to_class(derived_pointer, &derived) ||
	    !points_to_class(base_pointer, &wanted) || is_same_class(&derived, &wanted) ||
	    !type__complete(computer__frame(computer)->debuginfo, &derived))
		return NULL;
	TRY(type__members(computer->arena, &derived, &members));
	vec_for_each(member, &members) {
		if (!member->is_base || !type__of(&member->die, &type) ||
		    !is_same_class(&type, &wanted))
			continue;
		if (base->is_found && !(base->is_virtual && member->is_in_virtual_base))
			return error__new(EINVAL, "%s inherits from %s more than once.",
					  dwarf_diename(&derived.die), member->name);
		*base = (struct base_class){ true, member->is_in_virtual_base, member->offset };
	}
	return NULL;
}

/* A null pointer stays null. tracefs cannot choose, but it only follows the result. */
static void move_within_object(struct computer *computer, struct scalar *pointer,
			       struct base_class base, bool is_to_base)
{
	struct expr_pool *pool = computer->pool;
	const struct expr *moved =
		expr__add(pool, pointer->expr, is_to_base ? base.offset : -base.offset);

	if (base.is_virtual)
		pointer->expr = expr__absent(pool, ABSENT_VIRTUAL_BASE, NULL);
	else if (base.offset && pool->computes)
		pointer->expr = expr__select(pool, pointer->expr, moved, expr__constant(pool, 0));
	else
		pointer->expr = moved;
}

struct error *cast_within_object(struct computer *computer, struct scalar *pointer, struct type *to)
{
	struct base_class up, down;

	if (!pointer->is_pointer)
		return NULL;
	TRY(find_base(computer, &pointer->type, to, &up));
	TRY(find_base(computer, to, &pointer->type, &down));
	move_within_object(computer, pointer, up.is_found ? up : down, up.is_found);
	return NULL;
}

static struct error *convert_to_base(struct computer *computer, struct scalar *pointer,
				     struct type *to)
{
	struct base_class base;

	TRY(find_base(computer, &pointer->type, to, &base));
	move_within_object(computer, pointer, base, true);
	if (base.is_found)
		pointer->type = *to;
	return NULL;
}

struct error *convert_to_common_base(struct computer *computer, struct scalar *left,
				     struct scalar *right)
{
	if (!left->is_pointer || !right->is_pointer)
		return NULL;
	return convert_to_base(computer, left, &right->type) ?:
		       convert_to_base(computer, right, &left->type);
}
