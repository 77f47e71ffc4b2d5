// SPDX-License-Identifier: GPL-2.0
/*
 * Works out whether a C++ class is passed and returned as plain bytes, or by its address:
 *
 *	struct A { int n; };         as bytes, in a register
 *	struct B { int n; ~B(); };   by its address
 *
 * clang says so in the DWARF. For gcc it follows from the methods that the class declares.
 */
#include "util/dwarf/copying.h"

#include <sys/param.h>

#include "util/base/string.h"
#include "util/dwarf/compiler.h"
#include "util/dwarf/die.h"
#include "util/dwarf/member.h"

enum special {
	SPECIAL_NONE,
	SPECIAL_COPY,
	SPECIAL_MOVE,
	SPECIAL_DESTRUCTOR,
	SPECIAL_MOVE_ASSIGNMENT,
	SPECIAL_COUNT,
};

struct declared {
	bool as_written, as_default, as_deleted;
};

/* The tag of a method's parameter, if it refers to @record and has no others after it; else 0. */
static int reference_to_own(Dwarf_Die *method, struct type *record, bool *has_more)
{
	struct type type, object;
	int tag = 0;

	die_for_each_child(child, method) {
		if (dwarf_tag(&child) != DW_TAG_formal_parameter ||
		    dwarf_hasattr(&child, DW_AT_artificial))
			continue;
		*has_more = tag;
		if (tag)
			break;
		if (!type__of(&child, &type) || type__class(&type) != TYPE_REFERENCE ||
		    !type__inner(&type, &object) ||
		    !streq_or_null(dwarf_diename(&object.die), dwarf_diename(&record->die)))
			break;
		tag = dwarf_tag(&type.die);
	}
	return tag;
}

static enum special special_of(Dwarf_Die *method, struct type *record, bool *has_more)
{
	const char *name = dwarf_diename(method) ?: "", *own = dwarf_diename(&record->die) ?: "";
	size_t length = strcspn(own, "<");
	int tag = reference_to_own(method, record, has_more);

	if (*name == '~')
		return SPECIAL_DESTRUCTOR;
	if (streq(name, "operator=") && tag == DW_TAG_rvalue_reference_type)
		return SPECIAL_MOVE_ASSIGNMENT;
	if (!tag || strlen(name) != length || strncmp(name, own, length) != 0)
		return SPECIAL_NONE;
	return tag == DW_TAG_reference_type ? SPECIAL_COPY : SPECIAL_MOVE;
}

static bool is_declared(const struct declared *method)
{
	return method->as_written || method->as_default || method->as_deleted;
}

static enum copying copying_by_methods(struct type *record)
{
	struct declared declared[SPECIAL_COUNT] = {};
	enum copying copying = COPIED_AS_BYTES;

	die_for_each_child(child, &record->die) {
		u64 defaulted = DW_DEFAULTED_no;
		bool has_more = false;
		enum special special;

		if (dwarf_hasattr(&child, DW_AT_virtuality))
			return COPIED_BY_CODE;
		if (dwarf_tag(&child) != DW_TAG_subprogram ||
		    dwarf_hasattr(&child, DW_AT_artificial))
			continue;
		special = special_of(&child, record, &has_more);
		die__number(&child, DW_AT_defaulted, &defaulted);
		/* Further parameters may have defaults, and strict DWARF 4 has no "= default". */
		if (special && (has_more || unit_has_option(&child, "-gstrict-dwarf")))
			copying = COPYING_UNKNOWN;
		else if (dwarf_hasattr(&child, DW_AT_deleted))
			declared[special].as_deleted = true;
		else if (defaulted == DW_DEFAULTED_in_class)
			declared[special].as_default = true;
		else
			declared[special].as_written = true;
	}
	/* If a method is both written and defaulted or deleted, a "requires" clause chooses. */
	for (enum special i = SPECIAL_COPY; i <= SPECIAL_DESTRUCTOR; i++) {
		if (declared[i].as_written && !declared[i].as_default && !declared[i].as_deleted)
			return COPIED_BY_CODE;
		if (declared[i].as_written || declared[i].as_deleted)
			copying = COPYING_UNKNOWN;
	}
	/* A move assignment deletes the constructors that are not declared. */
	if (is_declared(&declared[SPECIAL_MOVE_ASSIGNMENT]) &&
	    !is_declared(&declared[SPECIAL_COPY]) && !is_declared(&declared[SPECIAL_MOVE]))
		return COPYING_UNKNOWN;
	return copying;
}

static enum copying copying_within(struct type type, int depth, int *budget)
{
	enum copying copying;
	u64 convention;

	while (type__class(&type) == TYPE_ARRAY && --*budget > 0)
		type__inner(&type, &type);
	if (type__class(&type) != TYPE_RECORD)
		return COPIED_AS_BYTES;
	if (die__number(&type.die, DW_AT_calling_convention, &convention))
		return convention == DW_CC_pass_by_value ? COPIED_AS_BYTES : COPIED_BY_CODE;
	if (dwarf_hasattr(&type.die, DW_AT_declaration) || depth > MAX_TYPE_DEPTH)
		return COPYING_UNKNOWN;
	copying = copying_by_methods(&type);
	die_for_each_child(child, &type.die) {
		int tag = dwarf_tag(&child);
		enum copying of_part;
		struct type part;

		if (--*budget <= 0)
			return COPYING_UNKNOWN;
		if ((tag != DW_TAG_member && tag != DW_TAG_inheritance) ||
		    dwarf_hasattr(&child, DW_AT_declaration) || !type__of(&child, &part))
			continue;
		of_part = copying_within(part, depth + 1, budget);
		copying = MAX(copying, of_part);
	}
	return copying;
}

enum copying copying_of(struct type *record)
{
	int budget = MAX_MEMBERS;

	return is_written_in_c(&record->die) ? COPIED_AS_BYTES :
					       copying_within(*record, 0, &budget);
}
