// SPDX-License-Identifier: GPL-2.0
/* Assignments that a function's text does not show, as in swap(a, b) or get_user(n, p). */
#include "util/value/routine/macros.h"

#include "util/dwarf/die.h"
#include "util/dwarf/type.h"

static bool calls_function(Dwarf_Die *scope, const struct token *name, int depth)
{
	die_for_each_child(child, scope) {
		Dwarf_Die callee = child;

		if (dwarf_tag(&child) == DW_TAG_lexical_block) {
			if (depth < MAX_DIE_DEPTH && calls_function(&child, name, depth + 1))
				return true;
		} else if ((dwarf_tag(&child) == DW_TAG_inlined_subroutine ||
			    call_site__callee(&child, &callee)) &&
			   token__is(name, dwarf_diename(&callee) ?: "")) {
			return true;
		}
	}
	return false;
}

/* The debug info names no macros, so whatever it does not know as a function may be one. */
const struct token *assigning_taker(Dwarf_Die *function, const struct tokens *tokens,
				    const struct token *before, const struct token *after)
{
	const struct token *name = before;

	if (!strchr("(,", *before->text) || !strchr(",)", *after->text))
		return NULL;
	for (int depth = 1; depth; name--) {
		if (name < tokens->items + 3 || token__is(name, ";"))
			return NULL;
		depth += token__is(name, ")") - token__is(name, "(");
	}
	if (!token__may_be_callee(name) || token__is(name, "sizeof"))
		return NULL;
	/* A function of C++ may take a reference. */
	if (is_written_in_c(function) &&
	    (token__is_member(name) || calls_function(function, name, 0)))
		return NULL;
	return name;
}

/* @definition begins with "#", "define" and the macro's name. */
static bool has_parameter(const struct tokens *definition, const char *name)
{
	const struct token *macro = &definition->items[2];

	for (size_t i = 3; i < definition->count && macro->text[macro->length] == '(' &&
			   !token__is(&definition->items[i], ")");
	     i++) {
		if (token__is(&definition->items[i], name))
			return true;
	}
	return false;
}

void find_macros_naming(struct arena *arena, const struct source *source, const char *name,
			struct tokens *macros)
{
	struct tokens definition = {};

	for (int line = 0; read_next_macro(arena, source, &line, &definition);) {
		for (size_t i = 3; i < definition.count; i++) {
			const struct token *word = &definition.items[i];

			if (tokens__contain(macros, word) ||
			    (token__is(word, name) && !token__is_member(word) &&
			     !has_parameter(&definition, name))) {
				vec__push(arena, macros, definition.items[2]);
				break;
			}
		}
	}
}
