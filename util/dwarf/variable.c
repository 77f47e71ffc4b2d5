// SPDX-License-Identifier: GPL-2.0
#include "util/dwarf/variable.h"

#include <limits.h>

#include "util/base/string.h"
#include "util/base/strmap.h"
#include "util/dwarf/block.h"
#include "util/dwarf/compiler.h"
#include "util/dwarf/die.h"
#include "util/dwarf/elsewhere.h"
#include "util/dwarf/scope.h"
#include "util/dwarf/type.h"
#include "util/dwarf/variable-name.h"
#include "util/dwarf/view.h"

#define MAX_LINKS 8
#define MAX_IMPORTS 4096

struct variable_search {
	struct arena *arena;
	struct frame *frame;
	const char *name; /* NULL for all */
	struct variables *found;
	struct strmap positions; /* of each name in @found */
	size_t imports;
	bool is_hidden; /* by a name of a nearer scope that cannot be read */
};

bool is_result_parameter(Dwarf_Die *die)
{
	Dwarf_Attribute attribute;
	bool is_result = false;

	dwarf_formflag(dwarf_attr_integrate(die, DW_AT_variable_parameter, &attribute), &is_result);
	return is_result;
}

static bool is_static_member(Dwarf_Die *die)
{
	return dwarf_tag(die) == DW_TAG_member && dwarf_hasattr(die, DW_AT_declaration);
}

static bool is_wanted(const struct variable_search *search, Dwarf_Die *die,
		      struct variable *variable)
{
	int tag = dwarf_tag(die);
	const char *name;

	if (tag != DW_TAG_variable && tag != DW_TAG_formal_parameter && !is_static_member(die))
		return false;
	name = variable_name(search->frame->debuginfo->arena, &search->frame->scope, die);
	if (!is_identifier(name) || (search->name && !streq(search->name, name)))
		return false;
	*variable =
		(struct variable){ *die, name,
				   tag == DW_TAG_formal_parameter && !is_result_parameter(die) };
	return true;
}

static struct variable *namesake_of(struct variable_search *search, const struct variable *variable)
{
	size_t *position = strmap__get(&search->positions, variable->name);

	return position ? &search->found->items[*position] : NULL;
}

static void append(struct variable_search *search, const struct variable *variable)
{
	size_t *position = arena__new(search->arena, size_t);

	*position = search->found->count;
	strmap__set(search->arena, &search->positions, variable->name, position);
	vec__push(search->arena, search->found, *variable);
}

static bool has_storage(Dwarf_Die *die)
{
	return dwarf_hasattr(die, DW_AT_location) || dwarf_hasattr(die, DW_AT_const_value);
}

static bool is_static(Dwarf_Die *die)
{
	Dwarf_Attribute attribute;
	Dwarf_Op *ops;
	size_t count;

	if (dwarf_hasattr_integrate(die, DW_AT_external))
		return true;
	return !dwarf_getlocation(dwarf_attr_integrate(die, DW_AT_location, &attribute), &ops,
				  &count) &&
	       count && ops[count - 1].atom != DW_OP_stack_value &&
	       (ops[0].atom == DW_OP_addr || ops[0].atom == DW_OP_addrx ||
		ops[0].atom == DW_OP_GNU_addr_index);
}

static bool is_tracked(Dwarf_Die *die)
{
	Dwarf_Attribute attribute;

	return dwarf_attr(die, DW_AT_location, &attribute) && is_location_list(&attribute);
}

/* Whether the probe comes before the declaration of a local. */
static bool is_declared_later(struct frame *frame, struct variable *variable)
{
	int line;

	if (variable->is_parameter || is_static(&variable->die))
		return false;
	if (frame->opens_scope)
		return true;
	if (!frame->line || dwarf_decl_line(&variable->die, &line))
		return false;
	/* On its own line, as in the head of a loop, only a list can tell that it has a value. */
	return line > frame->line || (line == frame->line && !is_tracked(&variable->die));
}

static bool same_origin(Dwarf_Die *a, Dwarf_Die *b)
{
	Dwarf_Die left = die__origin(a), right = die__origin(b);

	return die__equal(&left, &right);
}

/* Scopes come from the outside in, so a later variable hides an earlier one. */
static void add_local(struct variable_search *search, struct variable *variable,
		      enum membership membership)
{
	struct variable *outer = namesake_of(search, variable);
	bool is_doubtful = membership == BLOCK_MAY_HOLD;

	if (is_declared_later(search->frame, variable))
		variable->reason = ABSENT_NOT_SET;
	if (!outer) {
		/* Past the end of its block, another variable may have taken its stack slot. */
		if (!is_doubtful || is_tracked(&variable->die) ||
		    dwarf_haspc(&variable->scope, search->frame->pc.value) > 0)
			append(search, variable);
	} else if (same_origin(&outer->die, &variable->die)) {
		if (has_storage(&variable->die))
			*outer = *variable;
	} else if (!variable->reason) {
		*outer = *variable;
		outer->reason = is_doubtful ? ABSENT_AMBIGUOUS_NAME : PRESENT;
	}
}

static void add_locals(struct variable_search *search, Dwarf_Die *parent, Dwarf_Die *scope,
		       enum membership membership)
{
	die_for_each_child(child, parent) {
		struct variable variable;

		if (dwarf_tag(&child) == DW_TAG_GNU_formal_parameter_pack &&
		    dwarf_tag(parent) != DW_TAG_GNU_formal_parameter_pack)
			add_locals(search, &child, scope, membership);
		if (!is_wanted(search, &child, &variable))
			continue;
		variable.scope = *scope;
		add_local(search, &variable, membership);
	}
}

static bool is_declared_between(Dwarf_Die *unit, const char *file, int first, int last)
{
	die_for_each_child(child, unit) {
		int line;

		if (dwarf_tag(&child) == DW_TAG_subprogram && !dwarf_decl_line(&child, &line) &&
		    line > first && line <= last &&
		    streq_or_null(die__file(&child, DW_AT_decl_file), file))
			return true;
	}
	return false;
}

static void add_statics(struct variable_search *search, Dwarf_Die *function)
{
	die_for_each_child(child, function) {
		struct variable variable;

		if (!is_static(&child) || !is_wanted(search, &child, &variable))
			continue;
		variable.scope = search->frame->scope;
		add_local(search, &variable, BLOCK_HOLDS);
	}
}

/*
 * clang leaves the statics of a function that is always inlined in a subprogram without a name, and
 * those of an imported one at home.
 */
static void add_stray_statics(struct variable_search *search)
{
	Dwarf_Die function = die__origin(&search->frame->scope), unit, first_static, original;
	const char *file;
	int first, line;

	if (die__equal(&function, &search->frame->scope) || dwarf_decl_line(&function, &first) ||
	    !dwarf_diecu(&function, &unit, NULL, NULL) || is_from_gcc(&unit))
		return;
	if (find_home_unit(search->frame->debuginfo, &function, &unit) &&
	    find_home_function(&unit, &function, &original))
		add_statics(search, &original);
	file = die__file(&function, DW_AT_decl_file);
	die_for_each_child(child, &unit) {
		if (dwarf_tag(&child) == DW_TAG_subprogram && !dwarf_diename(&child) &&
		    !die__has_code(&child) && die__first_child(&child, &first_static) &&
		    !dwarf_decl_line(&first_static, &line) && line >= first &&
		    streq_or_null(die__file(&first_static, DW_AT_decl_file), file) &&
		    !is_declared_between(&unit, file, first, line))
			add_locals(search, &child, &search->frame->scope, BLOCK_HOLDS);
	}
}

static bool declares_wanted(struct variable_search *search, Dwarf_Die *scope)
{
	struct variable variable;

	die_for_each_child(child, scope) {
		if (dwarf_tag(&child) == DW_TAG_GNU_formal_parameter_pack ||
		    is_wanted(search, &child, &variable))
			return true;
	}
	return false;
}

/* Statics, and locals that were optimized out, may be in the abstract origin alone. */
static void add_scope(struct variable_search *search, Dwarf_Die *scope, int depth)
{
	Dwarf_Die origin = die__origin(scope);

	if (declares_wanted(search, scope) || declares_wanted(search, &origin)) {
		enum membership membership =
			depth ? block_membership(search->frame, scope) : BLOCK_HOLDS;

		if (membership == BLOCK_EXCLUDES)
			return;
		if (!die__equal(&origin, scope))
			add_locals(search, &origin, scope, membership);
		add_locals(search, scope, scope, membership);
	}
	die_for_each_child(child, scope) {
		if (dwarf_tag(&child) == DW_TAG_lexical_block && depth < MAX_DIE_DEPTH)
			add_scope(search, &child, depth + 1);
	}
}

/* Finds the scope in which the copy has the variable @abstract. */
static bool find_instance(Dwarf_Die *scope, Dwarf_Die *abstract, int depth, Dwarf_Die *parent)
{
	die_for_each_child(child, scope) {
		*parent = *scope;
		if (dwarf_tag(&child) == DW_TAG_lexical_block ?
			    depth < MAX_DIE_DEPTH &&
				    find_instance(&child, abstract, depth + 1, parent) :
			    same_origin(&child, abstract))
			return true;
	}
	return false;
}

/* The line of a variable, or of the first in a block and those inside it; else INT_MAX. */
static int first_line_in(Dwarf_Die *die, int depth)
{
	int first = INT_MAX;

	if (dwarf_tag(die) == DW_TAG_variable)
		dwarf_decl_line(die, &first);
	if (dwarf_tag(die) != DW_TAG_lexical_block || depth == MAX_DIE_DEPTH)
		return first;
	die_for_each_child(child, die) {
		int line = first_line_in(&child, depth + 1);

		first = line < first ? line : first;
	}
	return first;
}

/* A declaration beside the abstract @block may show that, or a variable that the copy has kept. */
static bool has_ended(struct frame *frame, Dwarf_Die *parent, Dwarf_Die *block)
{
	int first = first_line_in(block, 0);
	Dwarf_Die kept;

	die_for_each_child(sibling, parent) {
		int line = first_line_in(&sibling, 0);

		if (first < line && line < frame->line)
			return true;
	}
	die_for_each_child(child, block) {
		if (dwarf_tag(&child) == DW_TAG_variable &&
		    find_instance(&frame->scope, &child, 0, &kept))
			return !die__equal(&kept, &frame->scope) &&
			       block_membership(frame, &kept) == BLOCK_EXCLUDES;
	}
	return false;
}

/* A variable that this copy has lost, and whose block has no addresses, may still hide another. */
static void check_lost_variables(struct variable_search *search, Dwarf_Die *abstract, int depth)
{
	die_for_each_child(child, abstract) {
		struct variable lost, *found;
		int line, found_line;
		Dwarf_Die parent;

		if (dwarf_tag(&child) == DW_TAG_lexical_block && depth < MAX_DIE_DEPTH &&
		    !has_ended(search->frame, abstract, &child))
			check_lost_variables(search, &child, depth + 1);
		found = depth && is_wanted(search, &child, &lost) ? namesake_of(search, &lost) :
								    NULL;
		if (found && !dwarf_decl_line(&child, &line) &&
		    !dwarf_decl_line(&found->die, &found_line) && found_line < line &&
		    line < search->frame->line &&
		    !find_instance(&search->frame->scope, &child, 0, &parent))
			found->reason = ABSENT_AMBIGUOUS_NAME;
	}
}

static void add_scopes(struct variable_search *search)
{
	Dwarf_Die *function = &search->frame->scope, origin = die__origin(function);

	add_stray_statics(search);
	add_scope(search, function, 0);
	if (search->frame->line && !die__equal(&origin, function))
		check_lost_variables(search, &origin, 0);
}

static bool has_globals(Dwarf_Die *die)
{
	int tag = dwarf_tag(die);

	return tag == DW_TAG_namespace || tag == DW_TAG_class_type || tag == DW_TAG_structure_type;
}

/* Whether the scope around @die has the names of @inner too. */
static bool lends_names(Dwarf_Die *die, Dwarf_Die *inner)
{
	*inner = *die;
	if (dwarf_tag(die) == DW_TAG_imported_unit)
		return die__reference(die, DW_AT_import, inner);
	return dwarf_tag(die) == DW_TAG_namespace &&
	       (!dwarf_diename(die) || dwarf_hasattr(die, DW_AT_export_symbols));
}

/* What follows "NAME::" in @path, if @die is that scope. */
static const char *path_inside(Dwarf_Die *die, const char *path)
{
	const char *name = has_globals(die) ? dwarf_diename(die) : NULL;

	path = name ? skip_prefix(path, name) : NULL;
	return path ? skip_prefix(path, "::") : NULL;
}

static bool has_enumerator(Dwarf_Die *type, const char *name)
{
	if (dwarf_tag(type) != DW_TAG_enumeration_type || dwarf_hasattr(type, DW_AT_enum_class))
		return false;
	die_for_each_child(child, type) {
		if (die__has_name(&child, name))
			return true;
	}
	return false;
}

static void add_global(struct variable_search *search, Dwarf_Die die)
{
	struct variable variable;

	if (dwarf_tag(&die) == DW_TAG_imported_declaration) {
		if (!die__reference(&die, DW_AT_import, &die))
			return;
	} else if (!dwarf_hasattr(&die, DW_AT_name)) {
		/* A definition belongs to the scope of its declaration. */
		return;
	}
	if (!is_wanted(search, &die, &variable) || namesake_of(search, &variable))
		return;
	variable.is_global = true;
	variable.reason = search->is_hidden ? ABSENT_AMBIGUOUS_NAME : PRESENT;
	append(search, &variable);
}

/* @path leads on from @scope, as "ns::Class::" or "". */
static void add_globals_in(struct variable_search *search, Dwarf_Die *scope, const char *path,
			   int depth)
{
	if (depth > MAX_LINKS || search->imports++ > MAX_IMPORTS)
		return;
	die_for_each_child(child, scope) {
		const char *rest = *path ? path_inside(&child, path) : NULL;
		Dwarf_Die inner;

		if (rest)
			add_globals_in(search, &child, rest, depth + 1);
		else if (lends_names(&child, &inner))
			add_globals_in(search, &inner, path, depth + 1);
		else if (!*path)
			add_global(search, child);
	}
	if (dwarf_tag(scope) == DW_TAG_namespace || !has_globals(scope))
		return;
	die_for_each_child(child, scope) {
		Dwarf_Die base;

		if (dwarf_tag(&child) == DW_TAG_inheritance &&
		    die__reference(&child, DW_AT_type, &base) && die__peel_type(&base, &base))
			add_globals_in(search, &base, path, depth + 1);
	}
}

static bool follow_link(Dwarf_Die *die)
{
	Dwarf_Attribute link;

	return dwarf_formref_die(dwarf_attr(die, DW_AT_abstract_origin, &link) ?:
					 dwarf_attr(die, DW_AT_specification, &link),
				 die);
}

/* The same search as in @scopes, which surround an imported function, but in its @home unit. */
static void add_home_globals(struct variable_search *search, Dwarf_Die *home, struct dies *scopes,
			     const char *path)
{
	const char *from_top = skip_prefix(path, "::");

	for (size_t depth = from_top ? 1 : scopes->count; depth; depth--) {
		const char *whole = from_top ?: path;

		for (size_t i = depth - 1; i; i--) {
			const char *name = dwarf_diename(&scopes->items[i]);

			if (name)
				whole = arena__printf(search->arena, "%s::%s", name, whole);
		}
		add_globals_in(search, home, whole, 0);
	}
}

static Dwarf_Die declaration_of(Dwarf_Die function)
{
	for (int i = 0; i < MAX_LINKS && follow_link(&function); i++)
		continue;
	return function;
}

/* The scopes of a lambda or a local class go on with those of the function that holds it. */
static void list_outer_scopes(struct arena *arena, Dwarf_Die *declaration, int depth,
			      struct dies *scopes)
{
	struct dies own = {};
	Dwarf_Die holder = {};
	size_t first;

	scopes_around(arena, declaration, &own);
	for (first = own.count; first && !holder.addr; first--) {
		if (dwarf_tag(&own.items[first - 1]) == DW_TAG_subprogram && depth < MAX_LINKS)
			holder = declaration_of(own.items[first - 1]);
	}
	if (holder.addr)
		list_outer_scopes(arena, &holder, depth + 1, scopes);
	for (; first < own.count; first++)
		vec__push(arena, scopes, own.items[first]);
}

/* A lambda sees the statics of the function around it. Its other variables still hide globals. */
static void add_uncaptured(struct variable_search *search, Dwarf_Die *scope, Dwarf_Die *inner)
{
	int last = INT_MAX, line;

	dwarf_decl_line(inner, &last);
	die_for_each_child(child, scope) {
		if (!dwarf_decl_line(&child, &line) && line > last)
			continue;
		if (is_static(&child))
			add_global(search, child);
		else if (search->name && die__has_name(&child, search->name))
			search->is_hidden = true;
	}
}

static void note_enumerators(struct variable_search *search, Dwarf_Die *scope)
{
	die_for_each_child(child, scope)
		search->is_hidden |= search->name && has_enumerator(&child, search->name);
}

/* From the namespaces of the function's declaration outwards. With LTO that is in another unit. */
static void add_globals(struct variable_search *search, const char *path)
{
	Dwarf_Die origin = die__origin(&search->frame->scope), unit;
	Dwarf_Die declaration = declaration_of(search->frame->scope), inner = declaration;
	const char *from_top = skip_prefix(path, "::");
	struct dies scopes = {};

	die_for_each_child(child, &origin) {
		if (!*path && dwarf_tag(&child) == DW_TAG_imported_declaration)
			add_global(search, child);
	}
	list_outer_scopes(search->arena, &declaration, 0, &scopes);
	if (find_home_unit(search->frame->debuginfo, &declaration, &unit))
		add_home_globals(search, &unit, &scopes, path);
	if (!*path)
		note_enumerators(search, &origin);
	for (size_t i = scopes.count; i--;) {
		Dwarf_Die *scope = &scopes.items[i];

		if (!i || (!from_top && has_globals(scope)))
			add_globals_in(search, scope, from_top ?: path, 0);
		else if (!*path && language_is_cxx(language_of(scope)))
			add_uncaptured(search, scope, &inner);
		if (has_globals(scope))
			inner = *scope;
		if (i && !*path)
			note_enumerators(search, scope);
	}
	if (dwarf_diecu(&search->frame->scope, &unit, NULL, NULL) &&
	    (!scopes.count || dwarf_tag(&scopes.items[0]) == DW_TAG_partial_unit))
		add_globals_in(search, &unit, from_top ?: path, 0);
}

static bool find_storage_in(Dwarf_Die *scope, Dwarf_Die *declaration, int depth,
			    Dwarf_Die *definition)
{
	die_for_each_child(child, scope) {
		Dwarf_Die link = child;
		int tag = dwarf_tag(&child);

		if (tag == DW_TAG_namespace && depth < MAX_LINKS &&
		    find_storage_in(&child, declaration, depth + 1, definition))
			return true;
		if (tag != DW_TAG_variable || !has_storage(&child))
			continue;
		for (int i = 0; i < MAX_LINKS && follow_link(&link); i++) {
			if (die__equal(&link, declaration)) {
				*definition = child;
				return true;
			}
		}
	}
	return false;
}

Dwarf_Die find_definition_of(struct frame *frame, Dwarf_Die *declaration)
{
	Dwarf_Die definition = *declaration, unit, other;

	if ((has_storage(declaration) && !dwarf_hasattr(declaration, DW_AT_declaration)) ||
	    !dwarf_diecu(&frame->scope, &unit, NULL, NULL) ||
	    find_storage_in(&unit, declaration, 0, &definition))
		return definition;
	if (dwarf_diecu(declaration, &other, NULL, NULL) && !die__equal(&unit, &other))
		find_storage_in(&other, declaration, 0, &definition);
	return definition;
}

static bool find_in_other_blocks(struct variable_search *search, Dwarf_Die *scope, int depth,
				 struct variable *variable)
{
	die_for_each_child(child, scope) {
		if (is_wanted(search, &child, variable) ||
		    (dwarf_tag(&child) == DW_TAG_lexical_block && depth < MAX_DIE_DEPTH &&
		     find_in_other_blocks(search, &child, depth + 1, variable)))
			return true;
	}
	return false;
}

void find_variables(struct arena *arena, struct frame *frame, bool with_globals,
		    struct variables *variables)
{
	struct variable_search search = { arena, frame, NULL, variables };

	add_scopes(&search);
	if (with_globals)
		add_globals(&search, "");
}

bool find_variable(struct frame *frame, const char *name, struct variable *variable)
{
	Dwarf_Die origin = die__origin(&frame->scope);
	struct variables found = {};
	ARENA(scratch);
	const char *colon = strrchr(name, ':'), *own_name = colon ? colon + 1 : name;
	struct variable_search search = { &scratch, frame, own_name, &found };

	if (!colon)
		add_scopes(&search);
	if (!found.count)
		add_globals(&search, arena__strndup(&scratch, name, own_name - name));
	if (found.count) {
		*variable = found.items[0];
		return true;
	}
	if (colon || !find_in_other_blocks(&search, &origin, 0, variable))
		return false;
	variable->reason = ABSENT_OTHER_BLOCK;
	return true;
}
