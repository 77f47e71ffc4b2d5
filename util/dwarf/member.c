// SPDX-License-Identifier: GPL-2.0
#include "util/dwarf/member.h"

#include <errno.h>

#include "util/dwarf/die.h"
#include "util/dwarf/scope.h"
#include "util/dwarf/search.h"

struct member_walk {
	struct arena *arena;
	struct members *members;
	size_t visited;
};

/* False if it is computed from the object, as for a virtual base. */
static bool read_offset(Dwarf_Die *member, u64 *offset)
{
	Dwarf_Attribute attribute;
	Dwarf_Op *ops;
	size_t count;

	*offset = 0;
	if (!dwarf_attr(member, DW_AT_data_member_location, &attribute) ||
	    die__number(member, DW_AT_data_member_location, offset))
		return true;
	/* DWARF 2 has an expression even for a constant. */
	if (dwarf_getlocation(&attribute, &ops, &count) || count != 1 ||
	    ops[0].atom != DW_OP_plus_uconst)
		return false;
	*offset = ops[0].number;
	return true;
}

/* Before DWARF 4, and from clang, bits count from the most significant of a storage unit. */
static void read_bits(struct member *member)
{
	struct type type;
	u64 unit = 0;

	if (!die__number(&member->die, DW_AT_bit_size, &member->bit_size) ||
	    die__number(&member->die, DW_AT_data_bit_offset, &member->bit_offset) ||
	    !die__number(&member->die, DW_AT_bit_offset, &member->bit_offset) ||
	    die__is_big_endian(&member->die))
		return;
	if (!die__number(&member->die, DW_AT_byte_size, &unit) && type__of(&member->die, &type))
		unit = type__size(&type);
	member->bit_offset = unit * 8 - member->bit_offset - member->bit_size;
}

static bool collect(struct member_walk *walk, Dwarf_Die *record, const struct member *outer,
		    int depth)
{
	die_for_each_child(child, record) {
		struct member member = { child, dwarf_diename(&child),
					 .inheritance = outer->inheritance };
		int tag = dwarf_tag(&child);
		struct type type;

		if (++walk->visited > MAX_MEMBERS || depth >= MAX_TYPE_DEPTH)
			return false;
		if (tag != DW_TAG_member && tag != DW_TAG_inheritance && tag != DW_TAG_variable)
			continue;
		member.is_base = tag == DW_TAG_inheritance;
		member.is_static =
			tag == DW_TAG_variable || dwarf_hasattr(&child, DW_AT_declaration);
		member.is_in_virtual_base =
			!read_offset(&child, &member.offset) || outer->is_in_virtual_base;
		member.offset += outer->offset;
		read_bits(&member);
		if (member.name) {
			vec__push(walk->arena, walk->members, member);
			continue;
		}
		if (!type__of(&child, &type) || type__class(&type) != TYPE_RECORD)
			continue;
		member.name = member.is_base ? dwarf_diename(&type.die) : NULL;
		if (member.name)
			vec__push(walk->arena, walk->members, member);
		member.inheritance += member.is_base;
		if (!collect(walk, &type.die, &member, depth + 1))
			return false;
	}
	return true;
}

struct error *type__members(struct arena *arena, struct type *record, struct members *members)
{
	struct member_walk walk = { arena, members };

	if (collect(&walk, &record->die, &(struct member){}, 0))
		return NULL;
	return error__new(
		ELOOP,
		"The type %s contains itself, nests more than %d deep or has more than %d members.",
		type__name(arena, record), MAX_TYPE_DEPTH, MAX_MEMBERS);
}

/* Looks in @scope for what @path names, from its entry @next on. */
static bool find_definition(Dwarf_Die *scope, const struct dies *path, size_t next,
			    Dwarf_Die *definition)
{
	const char *name = dwarf_diename(&path->items[next]);
	bool is_last = next + 1 == path->count;

	die_for_each_child(child, scope) {
		struct type type = { child, child };
		bool is_record = type__class(&type) == TYPE_RECORD;

		if ((!is_record && dwarf_tag(&child) != DW_TAG_namespace) ||
		    !die__has_name(&child, name))
			continue;
		if (!is_last && find_definition(&child, path, next + 1, definition))
			return true;
		if (is_last && is_record && !dwarf_hasattr(&child, DW_AT_declaration)) {
			*definition = child;
			return true;
		}
	}
	return false;
}

static bool same_declaration(Dwarf_Die *a, Dwarf_Die *b)
{
	u64 left = 0, right = 0;

	die__number(a, DW_AT_decl_line, &left);
	die__number(b, DW_AT_decl_line, &right);
	return left == right && dwarf_bytesize(a) == dwarf_bytesize(b);
}

/* In C, unlike C++, two files may mean different structs by one name. Then neither is taken. */
bool type__complete(struct debuginfo *debuginfo, struct type *record)
{
	bool is_c = is_written_in_c(&record->die);
	Dwarf_Die found = {}, other;
	struct dies path = {}, units = {};
	ARENA(scratch);

	if (!dwarf_hasattr(&record->die, DW_AT_declaration) ||
	    dwarf_hasattr(&record->die, DW_AT_byte_size))
		return true;
	scopes_around(&scratch, &record->die, &path);
	vec__push(&scratch, &path, record->die);
	if (path.count < 2 || !dwarf_diename(&record->die) || !debuginfo->dwarf)
		return false;
	if (error__ignore(debuginfo__all_units(debuginfo, &units)))
		return false;
	vec_for_each(unit, &units) {
		if ((found.addr && !is_c) || !find_definition(unit, &path, 1, &other))
			continue;
		if (found.addr && !same_declaration(&found, &other))
			return false;
		found = other;
	}
	if (found.addr)
		record->die = found;
	return found.addr;
}
