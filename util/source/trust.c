// SPDX-License-Identifier: GPL-2.0
#include "util/source/trust.h"

#include "util/base/string.h"
#include "util/dwarf/checksum.h"
#include "util/dwarf/die.h"
#include "util/dwarf/function-line.h"
#include "util/dwarf/type.h"
#include "util/source/tokens.h"

struct declarations {
	const struct source *source;
	const char *file;
	size_t found, missing;
};

/* A macro may declare any name. Its use has parentheses, or a name that looks like one. */
static bool may_be_macro(const struct token *token)
{
	return strchr("()", *token->text) || starts_with(token->text, "__") ||
	       (*token->text >= 'A' && *token->text <= 'Z');
}

static void look_for(struct declarations *declarations, Dwarf_Die *die)
{
	const char *name = dwarf_diename(die);
	bool is_excused = false;
	struct lexer lexer;
	u64 line;

	if (!name || !is_identifier(name) || dwarf_hasattr_integrate(die, DW_AT_artificial) ||
	    !die__number(die, DW_AT_decl_line, &line) || !line ||
	    !streq_or_null(die__file(die, DW_AT_decl_file), declarations->file))
		return;
	lexer = lexer__open(declarations->source, (int)line, NULL);
	while (lexer__next(&lexer) && lexer.token.line == (int)line) {
		if (token__is(&lexer.token, name)) {
			declarations->found++;
			return;
		}
		is_excused |= may_be_macro(&lexer.token);
	}
	declarations->missing += !is_excused;
}

static void look_for_variables(struct declarations *declarations, Dwarf_Die *scope, int depth)
{
	die_for_each_child(child, scope) {
		int tag = dwarf_tag(&child);

		if (tag == DW_TAG_variable || tag == DW_TAG_formal_parameter || tag == DW_TAG_label)
			look_for(declarations, &child);
		else if (tag == DW_TAG_lexical_block && depth < MAX_DIE_DEPTH)
			look_for_variables(declarations, &child, depth + 1);
	}
}

enum source_match source__match(const struct source *source, Dwarf_Die *function)
{
	struct declarations declarations = { source, line_of_definition(function).file };
	Dwarf_Die origin = die__origin(function);
	bool is_listed;

	if (find_checksum(&origin, &source->md5, &is_listed))
		return is_listed ? SOURCE_MATCHES : SOURCE_DIFFERS;
	if (is_written_in_c_or_cxx(function)) {
		look_for(&declarations, &origin);
		look_for_variables(&declarations, &origin, 0);
	}
	/* Macros may have changed some names, so in an older file the majority decides. */
	if (declarations.missing > (source->is_newer ? 0 : declarations.found))
		return SOURCE_DIFFERS;
	return source->is_newer ? SOURCE_MAY_DIFFER : SOURCE_MATCHES;
}

const struct source *sources__get_own(struct sources *sources, const char *path,
				      Dwarf_Die *function)
{
	static const struct source none;
	const struct source *source = sources__get(sources, path);

	return source->lines.count && source__match(source, function) == SOURCE_MATCHES ? source :
											  &none;
}
