// SPDX-License-Identifier: GPL-2.0
/*
 * gcc may split a function into a small head, which it hopes to inline, and a tail that the head
 * calls:
 *
 *	f:         if (!p) return 0; return f.part.0(p);
 *	f.part.0:  the rest of f
 *
 * DWARF describes both as f. To probe both would count a call twice, so the tail is probed only if
 * no probed head calls it. If two functions have equal tails, both heads may call that of one.
 */
#include "util/place/function/split.h"

#include "util/base/string.h"
#include "util/dwarf/compiler.h"
#include "util/dwarf/die.h"
#include "util/dwarf/scope.h"
#include "util/dwarf/type.h"
#include "util/lang/demangle.h"

static bool same_function(Dwarf_Die *a, Dwarf_Die *b)
{
	Dwarf_Die left = die__origin(a), right = die__origin(b);

	return die__equal(&left, &right);
}

static bool same_number(Dwarf_Die *die, unsigned int attribute, unsigned int other)
{
	u64 value = 0, other_value = 0;

	die__number(die, attribute, &value);
	die__number(die, other, &other_value);
	return value == other_value;
}

/* Unlike real recursion, the call that gcc makes up lies at the function's own name. */
bool may_be_inlined_tail(Dwarf_Die *copy)
{
	return same_number(copy, DW_AT_call_line, DW_AT_decl_line) &&
	       (!dwarf_hasattr(copy, DW_AT_call_column) ||
		same_number(copy, DW_AT_call_column, DW_AT_decl_column));
}

/* The innermost function that holds @die. */
static bool find_host(Dwarf_Die *die, Dwarf_Die *outer, Dwarf_Die *host)
{
	struct dies scopes = {};
	ARENA(scratch);

	if (!outer || !scopes_between(&scratch, outer, die, &scopes)) {
		scopes.count = 0;
		scopes_around(&scratch, die, &scopes);
	}
	while (scopes.count--) {
		*host = scopes.items[scopes.count];
		if (die__is_function(host))
			return true;
	}
	return false;
}

bool is_inlined_tail(Dwarf_Die *copy, Dwarf_Die *outer)
{
	Dwarf_Die host;

	return may_be_inlined_tail(copy) && find_host(copy, outer, &host) &&
	       same_function(&host, copy);
}

static bool are_on_one_line(Dwarf_Die *function, Dwarf_Die *copy)
{
	u64 declared = 0, called = 0;

	die__number(function, DW_AT_decl_line, &declared);
	die__number(copy, DW_AT_call_line, &called);
	return declared == called && streq_or_null(die__file(function, DW_AT_decl_file),
						   die__file(copy, DW_AT_call_file));
}

/* One macro may define a function and call it, but then it defines the caller too, or is in it. */
enum inlined_call classify_inlined_call(Dwarf_Die *copy, Dwarf_Die *outer)
{
	Dwarf_Die function = die__declaration(copy), host;

	if (!may_be_inlined_tail(copy) || !find_host(copy, outer, &host))
		return INLINED_CALL;
	if (same_function(&host, copy))
		return INLINED_TAIL;
	if (!is_from_gcc(copy) || !are_on_one_line(&function, copy) ||
	    are_on_one_line(&host, copy) || find_host(&function, NULL, &host))
		return INLINED_CALL;
	/* In C++ the macro may also call it from an initializer. */
	return is_written_in_c(&function) ? INLINED_TAIL : INLINED_CALL_OR_TAIL;
}

struct call_counts {
	size_t from_heads;
	size_t from_elsewhere;
};

static void count_calls(Dwarf_Die *parent, Dwarf_Die *part, bool in_head, int depth,
			struct call_counts *counts)
{
	die_for_each_child(child, parent) {
		Dwarf_Die callee;

		if (call_site__callee(&child, &callee) && die__equal(&callee, part))
			++*(in_head ? &counts->from_heads : &counts->from_elsewhere);
		else if (depth < MAX_DIE_DEPTH && dwarf_haschildren(&child))
			count_calls(&child, part,
				    in_head || (die__is_function(&child) &&
						!die__equal(&child, part) &&
						same_function(&child, part)),
				    depth + 1, counts);
	}
}

static bool is_part(const struct probe_place *place)
{
	return place->kind == PLACE_ENTRY && place->symbol &&
	       symbol_name__piece(place->symbol->name) == PIECE_PART;
}

/* The debug info describes a part that several functions share as that of one. */
static bool is_borrowed(struct probe_place *part)
{
	const char *described = dwarf_diename(&part->scope);

	return described && !is_mangled(part->symbol->name) &&
	       !symbol_name__matches(part->symbol->name, literal_name(described));
}

/* Static functions of one name in other files have nothing to do with this part. */
static bool belong_together(struct probe_place *part, struct probe_place *piece)
{
	const char *file = part->symbol->source_file,
		   *other = piece->symbol ? piece->symbol->source_file : NULL;

	if (part->scope.addr && piece->scope.addr)
		return is_borrowed(part) ? part->scope.cu == piece->scope.cu :
					   same_function(&part->scope, &piece->scope);
	/* Nor have other C++ overloads. */
	if (piece->symbol && is_mangled(part->symbol->name) &&
	    strncmp(part->symbol->name, piece->symbol->name,
		    symbol_name__base_length(part->symbol->name)) != 0)
		return false;
	return !file || !other || streq(file, other);
}

bool should_probe_part(struct probe_place *part, struct probe_place *pieces, size_t count,
		       bool bodies_only)
{
	struct context *context = part->target->context;
	const char *name = part->symbol->name;
	struct call_counts counts = {};
	bool has_head = false;
	Dwarf_Die unit;

	for (size_t i = 0; i < count; i++) {
		if (!is_part(&pieces[i]) && !(bodies_only && pieces[i].kind == PLACE_INLINED))
			has_head |= belong_together(part, &pieces[i]);
	}
	if (!has_head) {
		context__qualify(
			context, part->function,
			"%s is only the later part of %s. Calls that return early are not seen.",
			name, part->function);
		return true;
	}
	if (!part->scope.addr) {
		context__qualify(
			context, part->function,
			"%s exists, so %s is partly inlined. Without debug info the inlined calls are not seen.",
			name, part->function);
		return false;
	}
	if (bodies_only || is_borrowed(part) || !dwarf_diecu(&part->scope, &unit, NULL, NULL))
		return false;
	count_calls(&unit, &part->scope, false, 0, &counts);
	if (counts.from_elsewhere && !counts.from_heads)
		return true;
	if (counts.from_elsewhere)
		context__qualify(
			context, part->function,
			"%zu of the %zu callers of %s skip the start of %s and are not seen. Probe %s by name for them.",
			counts.from_elsewhere, counts.from_elsewhere + counts.from_heads, name,
			part->function, name);
	return false;
}
