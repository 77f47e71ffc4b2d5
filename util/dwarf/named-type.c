// SPDX-License-Identifier: GPL-2.0
#include "util/dwarf/named-type.h"

#include "util/base/string.h"
#include "util/dwarf/die.h"
#include "util/dwarf/scope.h"

#define MAX_NESTING 32

struct name_walk {
	int tag;
	struct arena *arena;
	struct strmap imports; /* the units that dwz has made, of which each is read once */
	struct named_type found;
};

struct named_type find_enumerator_of(struct type *enumeration, const char *name)
{
	struct named_type found = { *enumeration, .is_enumerator = true };
	unsigned int unused = 64 - 8 * (type__size(enumeration) ?: 8);

	if (dwarf_tag(&enumeration->die) != DW_TAG_enumeration_type || unused >= 64)
		return found;
	die_for_each_child(child, &enumeration->die) {
		if (!die__has_name(&child, name) ||
		    !die__number(&child, DW_AT_const_value, &found.value))
			continue;
		/* Compilers differ on the sign of a full-width constant. */
		found.value = type__is_signed(enumeration) ?
				      (u64)((s64)(found.value << unused) >> unused) :
				      found.value << unused >> unused;
		found.is_found = true;
		break;
	}
	return found;
}

/* BTF has no lines to tell two structs of one name and size apart. */
static bool have_same_members(Dwarf_Die *a, Dwarf_Die *b)
{
	struct die_children left = die__children(a), right = die__children(b);

	for (; !left.status && !right.status;
	     die_children__advance(&left), die_children__advance(&right)) {
		if (!streq_or_null(dwarf_diename(&left.child), dwarf_diename(&right.child)))
			return false;
	}
	return left.status && right.status;
}

static bool is_same_type(struct type *a, struct type *b)
{
	u64 left = 0, right = 0;

	if (!a->die.addr || !b->die.addr)
		return a->die.addr == b->die.addr;
	if (dwarf_hasattr(&a->die, DW_AT_declaration) || dwarf_hasattr(&b->die, DW_AT_declaration))
		return streq_or_null(dwarf_diename(&a->die), dwarf_diename(&b->die));
	die__number(&a->die, DW_AT_decl_line, &left);
	die__number(&b->die, DW_AT_decl_line, &right);
	return left == right && type__size(a) == type__size(b) &&
	       type__class(a) == type__class(b) && type__encoding(a) == type__encoding(b) &&
	       (!is_written_in_c(&a->die) || !is_written_in_c(&b->die) ||
		have_same_members(&a->die, &b->die));
}

void named_type__merge(struct named_type *found, struct named_type other)
{
	if (!found->is_found)
		*found = other;
	else if (other.is_found)
		found->is_ambiguous |=
			other.is_ambiguous || found->value != other.value ||
			(!found->is_enumerator && !is_same_type(&found->type, &other.type));
}

static bool has_wanted_tag(int wanted, Dwarf_Die *die, int tag)
{
	bool is_class = tag == DW_TAG_structure_type || tag == DW_TAG_class_type;

	if (tag == wanted || (wanted == DW_TAG_structure_type && is_class))
		return true;
	return wanted == DW_TAG_typedef &&
	       (is_class || tag == DW_TAG_union_type || tag == DW_TAG_enumeration_type ||
		tag == DW_TAG_base_type) &&
	       !is_written_in_c(die);
}

static void walk_scope(struct name_walk *walk, Dwarf_Die *scope, const char *name, int depth);

static void walk_import(struct name_walk *walk, Dwarf_Die *import, const char *name, int depth)
{
	const char *key;
	Dwarf_Die unit;

	if (!die__reference(import, DW_AT_import, &unit))
		return;
	key = arena__printf(walk->arena, "%p", unit.addr);
	if (strmap__get(&walk->imports, key))
		return;
	strmap__set(walk->arena, &walk->imports, key, key);
	walk_scope(walk, &unit, name, depth + 1);
}

static void consider(struct name_walk *walk, Dwarf_Die *die, int tag, const char *name)
{
	struct named_type found = { { *die, *die }, .is_found = true };

	if (walk->tag == DW_TAG_enumerator) {
		if (tag == DW_TAG_enumeration_type)
			named_type__merge(&walk->found, find_enumerator_of(&found.type, name));
	} else if (has_wanted_tag(walk->tag, die, tag) && die__has_name(die, name) &&
		   !dwarf_hasattr(die, DW_AT_declaration)) {
		if (!die__peel_type(die, &found.type.die))
			found.type.die = (Dwarf_Die){};
		named_type__merge(&walk->found, found);
	}
}

static void walk_scope(struct name_walk *walk, Dwarf_Die *scope, const char *name, int depth)
{
	const char *colons = strstr(name, "::");
	const char *outer = colons ? arena__strndup(walk->arena, name, colons - name) : NULL;

	if (depth > MAX_NESTING)
		return;
	die_for_each_child(child, scope) {
		int tag = dwarf_tag(&child);

		if (tag == DW_TAG_imported_unit)
			walk_import(walk, &child, name, depth);
		else if (tag == DW_TAG_namespace &&
			 (!dwarf_diename(&child) || dwarf_hasattr(&child, DW_AT_export_symbols)))
			walk_scope(walk, &child, name, depth + 1);
		else if (!outer)
			consider(walk, &child, tag, name);
		else if (!die__has_name(&child, outer))
			continue;
		else if (tag == DW_TAG_enumeration_type && walk->tag == DW_TAG_enumerator)
			consider(walk, &child, tag, colons + 2);
		else
			walk_scope(walk, &child, colons + 2, depth + 1);
	}
}

static const char *without_root(const char *name)
{
	return skip_prefix(name, "::") ?: name;
}

/* Among the children of @scope. */
static struct named_type find_name_in(Dwarf_Die *scope, struct wanted_name wanted)
{
	ARENA(scratch);
	struct name_walk walk = { wanted.tag, &scratch };

	walk_scope(&walk, scope, without_root(wanted.name), 0);
	return walk.found;
}

struct named_type find_name_at(struct frame *frame, struct wanted_name wanted)
{
	Dwarf_Die declaration = die__declaration(&frame->scope);
	struct named_type found = {};
	struct dies scopes = {};
	ARENA(scratch);

	scopes_around(&scratch, &declaration, &scopes);
	if (starts_with(wanted.name, "::"))
		scopes.count = scopes.count ? 1 : 0;
	else
		scopes_at(&scratch, &frame->scope, frame->pc, &scopes);
	for (size_t i = scopes.count; i-- && !found.is_found;) {
		Dwarf_Die origin = die__origin(&scopes.items[i]);

		/* The types of a function that is inlined into this one are not this one's. */
		if (dwarf_tag(&scopes.items[i]) != DW_TAG_inlined_subroutine ||
		    die__equal(&scopes.items[i], &frame->scope))
			found = find_name_in(&origin, wanted);
	}
	return found;
}

struct named_type find_name_anywhere(struct debuginfo *debuginfo, struct wanted_name wanted)
{
	ARENA(scratch);
	struct name_walk walk = { wanted.tag, &scratch };
	struct dies units = {};

	error__ignore(debuginfo__all_units(debuginfo, &units));
	vec_for_each(unit, &units)
		walk_scope(&walk, unit, without_root(wanted.name), 0);
	return walk.found;
}
