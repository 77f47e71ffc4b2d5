// SPDX-License-Identifier: GPL-2.0
#include "util/dwarf/location.h"

#include <string.h>

#include "util/base/strbuf.h"
#include "util/base/string.h"
#include "util/dwarf/die.h"
#include "util/dwarf/scope.h"
#include "util/dwarf/type.h"
#include "util/dwarf/view.h"
#include "util/elf/loader.h"

static enum absence locate_constant(struct frame *frame, Dwarf_Attribute *attribute,
				    struct location *location)
{
	const char *text = dwarf_formstring(attribute);
	Dwarf_Word value;

	*location = (struct location){ LOCATION_BYTES, expr__constant(frame->pool, 0) };
	if (text) {
		location->bytes = (Dwarf_Block){ strlen(text) + 1, (unsigned char *)text };
		return PRESENT;
	}
	if (!dwarf_formblock(attribute, &location->bytes))
		return PRESENT;
	if (dwarf_formudata(attribute, &value))
		return ABSENT_NOT_A_NUMBER;
	*location = (struct location){ LOCATION_VALUE, expr__constant(frame->pool, value) };
	return PRESENT;
}

/* clang gives the declaration of a static member its initial value, even if that can change. */
static bool has_only_initial_value(Dwarf_Die *variable)
{
	Dwarf_Die type = *variable;

	if (!dwarf_hasattr(variable, DW_AT_declaration) &&
	    (dwarf_hasattr(variable, DW_AT_const_value) ||
	     !dwarf_hasattr(variable, DW_AT_specification)))
		return false;
	for (int depth = 0; depth < MAX_TYPE_DEPTH && die__reference(&type, DW_AT_type, &type);
	     depth++) {
		if (dwarf_tag(&type) != DW_TAG_typedef)
			break;
	}
	return dwarf_tag(&type) != DW_TAG_const_type;
}

/* The declaration of a static member may lack its symbol. Box::made has _ZN3Box4madeE. */
static const char *symbol_of(struct arena *arena, Dwarf_Die variable)
{
	struct dies scopes = {};
	const char *name = die__text(&variable, DW_AT_linkage_name);
	STRBUF(symbol);

	if (name || is_written_in_c(&variable))
		return name ?: dwarf_diename(&variable);
	die__reference(&variable, DW_AT_specification, &variable);
	scopes_around(arena, &variable, &scopes);
	if (!scopes.count ||
	    type__class(&(struct type){ .die = scopes.items[scopes.count - 1] }) != TYPE_RECORD)
		return dwarf_diename(&variable);
	vec__push(arena, &scopes, variable);
	for (size_t i = 1; i < scopes.count; i++) {
		name = dwarf_diename(&scopes.items[i]) ?: "";
		if (!is_identifier(name))
			return NULL;
		strbuf__addf(&symbol, "%zu%s", strlen(name), name);
	}
	return arena__printf(arena, "_ZN%sE", strbuf__str(&symbol));
}

/* gcc for arm64 gives a thread-local variable no location. */
static bool locate_static_in_thread(struct frame *frame, Dwarf_Die *variable,
				    struct location *location)
{
	const struct elf_file *file = frame->debuginfo->file;
	const char *name = dwarf_diename(variable);
	struct dies scopes = {};
	GElf_Phdr segment;
	GElf_Sym symbol;
	Dwarf_Die unit;

	if (!frame->pool->computes || !file || !name || dwarf_tag(variable) != DW_TAG_variable ||
	    !find_segment(frame->debuginfo->image, PT_TLS, &segment) ||
	    !dwarf_diecu(variable, &unit, NULL, NULL) ||
	    !find_static_thread_local(file, path_basename(dwarf_diename(&unit) ?: ""), name,
				      &symbol))
		return false;
	scopes_around(frame->debuginfo->arena, variable, &scopes);
	*location = (struct location){
		LOCATION_MEMORY,
		expr__make(frame->pool, (struct expr){ EXPR_THREAD_LOCAL,
						       .operands = { expr__constant(
							       frame->pool, symbol.st_value) } })
	};
	return scopes.count == 1;
}

/* One that is defined in another file is found as the linker found it. */
static enum absence locate_by_name(struct frame *frame, Dwarf_Die *variable,
				   struct location *location)
{
	struct expr symbol = { EXPR_SYMBOL };

	/* Of a prototype, whose types do not tell where it is passed. */
	if (dwarf_tag(variable) == DW_TAG_formal_parameter &&
	    dwarf_hasattr(variable, DW_AT_declaration))
		return ABSENT_NO_LOCATION;
	if (!dwarf_hasattr_integrate(variable, DW_AT_external))
		return locate_static_in_thread(frame, variable, location) ? PRESENT :
									    ABSENT_OPTIMIZED_OUT;
	symbol.name = symbol_of(frame->debuginfo->arena, *variable);
	*location = (struct location){ LOCATION_MEMORY, expr__make(frame->pool, symbol) };
	return symbol.name ? PRESENT : ABSENT_NO_LOCATION;
}

static bool is_same_operation(const Dwarf_Op *a, const Dwarf_Op *b)
{
	return a->atom == b->atom && a->number == b->number && a->number2 == b->number2;
}

/*
 * Go 1.19 lists each piece of some parameters twice. Moves *@ops to a copy with each piece once.
 * False if there are too many pieces in any other way.
 */
static bool drop_repeated_pieces(struct arena *arena, u64 bytes, Dwarf_Op **ops, size_t *count)
{
	size_t first = 0, kept = 0;
	Dwarf_Op *all = *ops;
	u64 total = 0;

	for (size_t i = 0; i < *count; i++)
		total += all[i].atom == DW_OP_piece ? all[i].number : 0;
	if (total <= bytes)
		return true;
	*ops = arena__alloc(arena, *count, sizeof(*all));
	for (size_t i = 0; i < *count; i++) {
		size_t length = i + 1 - first;

		if (all[i].atom != DW_OP_piece)
			continue;
		for (size_t at = first; at <= i; at++) {
			if (at + length >= *count ||
			    !is_same_operation(&all[at], &all[at + length]))
				return false;
			(*ops)[kept++] = all[at];
		}
		i += length;
		first = i + 1;
	}
	*count = kept;
	return total == 2 * bytes;
}

static enum absence select_piece(struct frame *frame, Dwarf_Attribute *attribute, Dwarf_Op *ops,
				 size_t count, struct bit_range bits, struct piece *piece)
{
	size_t first = 0;

	for (size_t i = 0; i < count; i++) {
		if (ops[i].atom != DW_OP_piece && ops[i].atom != DW_OP_bit_piece)
			continue;
		piece->size = ops[i].number * (ops[i].atom == DW_OP_piece ? 8 : 1);
		if (piece->offset < piece->size) {
			if (bits.size > piece->size - piece->offset)
				return ABSENT_SPLIT;
			piece->shift = ops[i].atom == DW_OP_bit_piece ? ops[i].number2 : 0;
			return evaluate_expression(frame, attribute, &ops[first], i - first,
						   piece->size, &piece->location) ?
				       PRESENT :
				       ABSENT_OPTIMIZED_OUT;
		}
		piece->offset -= piece->size;
		first = i + 1;
	}
	if (first ||
	    !evaluate_expression(frame, attribute, ops, count, piece->size, &piece->location))
		return ABSENT_OPTIMIZED_OUT;
	return PRESENT;
}

enum absence locate_piece(struct frame *frame, Dwarf_Die *variable, struct bit_range bits,
			  struct piece *piece)
{
	Dwarf_Attribute attribute;
	struct type type;
	Dwarf_Op *ops;
	size_t count;

	*piece = (struct piece){ .offset = bits.start };
	if (type__of(variable, &type))
		piece->size = type__size(&type) * 8;
	if (!dwarf_attr_integrate(variable, DW_AT_location, &attribute)) {
		if (dwarf_attr_integrate(variable, DW_AT_const_value, &attribute) &&
		    !has_only_initial_value(variable))
			return locate_constant(frame, &attribute, &piece->location);
		return locate_by_name(frame, variable, &piece->location);
	}
	piece->is_tracked = is_location_list(&attribute);
	if (!select_expression(frame, variable, &attribute, &ops, &count))
		return ABSENT_NOT_HERE;
	if (language_of(variable) == DW_LANG_Go &&
	    !drop_repeated_pieces(frame->debuginfo->arena, piece->size / 8, &ops, &count))
		return ABSENT_MALFORMED;
	return select_piece(frame, &attribute, ops, count, bits, piece)	    ?:
		       expr__first_break(frame->pool, piece->location.expr) ? ABSENT_COMPUTED :
									      PRESENT;
}
