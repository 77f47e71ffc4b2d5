// SPDX-License-Identifier: GPL-2.0
#include "util/follow/locate.h"

#include <limits.h>

#include "util/base/string.h"
#include "util/dwarf/die.h"
#include "util/dwarf/function-line.h"
#include "util/dwarf/markers.h"
#include "util/dwarf/scope.h"
#include "util/dwarf/type.h"
#include "util/place/function/split.h"
#include "util/place/shown-name.h"
#include "util/source/tokens.h"
#include "util/source/trust.h"

/* In instructions. */
#define MAX_WAY_TO_MARKER 64

static const struct source *source_of(struct target *target, Dwarf_Die *function, const char *file)
{
	return sources__get(target__sources(target),
			    source_path(target->context->arena, function, file));
}

static const char *text_of(struct followed_image *image, Dwarf_Die *function,
			   struct source_line line)
{
	const struct source *source = source_of(image->target, function, line.file);
	const char *text;

	if ((size_t)line.number > source->lines.count ||
	    source__match(source, function) == SOURCE_DIFFERS)
		return NULL;
	text = source->lines.items[line.number - 1];
	return text + strspn(text, BLANKS);
}

/* As it was named to the compiler, less the way up from where that ran. */
static const char *shorten(Dwarf_Die *function, const char *file)
{
	const char *folder = NULL, *rest;
	Dwarf_Attribute attribute;
	Dwarf_Die unit;

	if (dwarf_diecu(function, &unit, NULL, NULL))
		folder = dwarf_formstring(dwarf_attr(&unit, DW_AT_comp_dir, &attribute));
	if (folder && (rest = skip_prefix(file, folder)) && *rest == '/')
		file = rest + 1;
	while ((rest = skip_prefix(file, "../") ?: skip_prefix(file, "./")))
		file = rest;
	return file;
}

static struct source_spot spot_of(struct followed_image *image, Dwarf_Die *function,
				  struct source_line line)
{
	struct source_spot spot = { shown_die_name(image->target, function) ?: "?",
				    .is_inlined = dwarf_tag(function) != DW_TAG_subprogram,
				    .scope = *function };

	if (!line.file || line.number <= 0)
		return spot;
	spot.file = shorten(function, line.file);
	spot.line = line.number;
	spot.text = text_of(image, function, line);
	return spot;
}

struct source_spot locate_in_function(struct followed_image *image, Dwarf_Die *function, int number)
{
	return spot_of(image, function,
		       (struct source_line){ line_of_definition(function).file, number });
}

const char *located_line__text_beside(struct located_line *located, struct followed_image *image,
				      int number)
{
	Dwarf_Die *function = &located->place.scope;
	struct source_line first = line_of_definition(function);
	const struct source *source;
	struct lexer lexer;

	if (!first.file || number < first.number || !innermost(located)->text)
		return NULL;
	source = source_of(image->target, function, first.file);
	if (number > source__function_end(source, first.number, innermost(located)->line))
		return NULL;
	for (lexer = lexer__open(source, first.number, NULL);
	     lexer__next(&lexer) && lexer.token.line < number;)
		continue;
	return lexer.token.line == number ? lexer.token.text : NULL;
}

/* Those of @file that the unit of @function has code of. */
static struct line_numbers compiled_lines(struct arena *arena, Dwarf_Die *function,
					  const char *file)
{
	struct line_numbers lines = {};
	struct line_table table;
	bool has_table = line_table__open(&table, function);

	for (size_t i = 0; has_table && i < table.count; i++) {
		struct source_line line = line_table__row(&table, i).line;

		if (streq_or_null(line.file, file))
			vec__push(arena, &lines, line.number);
	}
	return lines;
}

static bool parse_function(struct target *target, Dwarf_Die *function, struct function_text *text)
{
	struct source_line first = line_of_definition(function);
	struct arena *arena = target->context->arena;
	struct line_numbers compiled;
	ARENA(scratch);

	if (!first.file || !is_written_in_c_or_cxx(function))
		return false;
	compiled = compiled_lines(&scratch, function, first.file);
	return read_function_tokens(arena, source_of(target, function, first.file), first.number,
				    &compiled, &text->tokens) &&
	       statements__parse(&text->statements, arena, &text->tokens, first.number,
				 dwarf_diename(function) ?: "");
}

const struct function_text *located_line__parse(struct located_line *located,
						struct followed_image *image)
{
	Dwarf_Die *function = &located->place.scope;
	struct function_text *text = idmap__get(&image->texts, (uintptr_t)function->addr);

	if (text)
		return text;
	text = arena__new(image->target->context->arena, struct function_text);
	idmap__set(&image->texts, (uintptr_t)function->addr, text);
	if (!innermost(located)->text || !parse_function(image->target, function, text))
		*text = (struct function_text){};
	return text;
}

/* SYSCALL_DEFINE() makes three functions, of which only the last has lines of its own. */
static bool is_syscall_macro(Dwarf_Die *inlined)
{
	const char *name = dwarf_diename(inlined) ?: "";

	return starts_with(name, "__se_sys_") || starts_with(name, "__do_sys_");
}

static u32 line_before(const struct code_body *body, u32 line)
{
	const struct instruction *previous = line ? &body->lines.items[line - 1].instruction : NULL;

	if (previous && instruction__falls_through(previous) &&
	    !instruction__may_be_padding(previous))
		return line - 1;
	return body->lines.items[line].only_way_in;
}

/* The last marker on the way to the instruction @line, within @scope. */
static bool find_marker(const struct code_body *body, u32 line, Dwarf_Die *scope,
			struct line_row *marker)
{
	struct line_table table;

	if (!line_table__open(&table, scope))
		return false;
	for (int left = MAX_WAY_TO_MARKER; left && line != NO_LINE; left--) {
		struct image_addr pc = { code_body__address(body, line) };

		if (dwarf_haspc(scope, pc.value) <= 0)
			return false;
		for (size_t i = line_table__count_up_to(&table, pc); i--;) {
			*marker = line_table__row(&table, i);
			if (marker->is_end || marker->address != pc.value)
				break;
			if (marker->is_statement)
				return true;
		}
		line = line_before(body, line);
	}
	return false;
}

/* gcc gives what is left of an "if" without branches the line of one of its values. */
static void go_by_marker(const struct code_body *body, u32 at, Dwarf_Die *scope,
			 struct source_line *line)
{
	struct line_row marker;

	if (find_marker(body, at, scope, &marker) && streq_or_null(marker.line.file, line->file) &&
	    marker.line.number > line_of_definition(scope).number)
		*line = marker.line;
}

static void find_spots(struct followed_function *function, u32 at, struct located_line *located)
{
	struct followed_image *image = function->image;
	struct arena *arena = image->target->context->arena;
	struct probe_place *place = &located->place;
	struct dies scopes = {};
	struct source_line line;
	ARENA(scratch);

	located->subprogram = place->scope;
	scopes_at(&scratch, &place->scope, place->pc, &scopes);
	vec_for_each(scope, &scopes) {
		u64 number = 0;

		if (scope == scopes.items || !die__is_function(scope))
			continue;
		die__number(scope, DW_AT_call_line, &number);
		line = (struct source_line){ die__file(scope, DW_AT_call_file), (int)number };
		if (!is_syscall_macro(scope) && !is_inlined_tail(scope, &place->scope))
			vec__push(arena, &located->spots, spot_of(image, &place->scope, line));
		place->scope = *scope;
	}
	if (!line_at(&place->scope, place->pc, &line))
		line = (struct source_line){};
	located->row_line = line.number;
	if (function->body->lines.items[at].role == LINE_PLAIN &&
	    has_statement_markers(&located->subprogram))
		go_by_marker(function->body, at, &place->scope, &line);
	vec__push(arena, &located->spots, spot_of(image, &place->scope, line));
}

struct located_line *locate_line(struct followed_function *function, u32 line)
{
	struct located_line *located = idmap__get(&function->located_lines, line);
	struct target *target = function->image->target;
	struct arena *arena = target->context->arena;

	if (located)
		return located;
	located = arena__new(arena, struct located_line);
	idmap__set(&function->located_lines, line, located);
	if (line != NO_LINE &&
	    !error__ignore(probe_place__at(
		    target, function->body->lines.items[line].instruction.site, &located->place)) &&
	    located->place.scope.addr)
		find_spots(function, line, located);
	else
		vec__push(arena, &located->spots, (struct source_spot){ function->name });
	return located;
}

struct located_line located_line__caller(const struct located_line *located)
{
	struct located_line caller = { located->spots, located->place, located->subprogram };

	caller.spots.count--;
	caller.place.scope = innermost(&caller)->scope;
	caller.row_line = innermost(&caller)->line;
	return caller;
}

bool is_in_copy(const struct located_line *located, const struct located_line *model)
{
	size_t depth = model->spots.count - 1;

	for (size_t i = 0; i < depth && i < located->spots.count; i++) {
		if (!is_same_spot(&located->spots.items[i], &model->spots.items[i]))
			return false;
	}
	return depth < located->spots.count;
}

int line_in_copy(const struct located_line *located, const struct located_line *model)
{
	return is_in_copy(located, model) ? located->spots.items[model->spots.count - 1].line : 0;
}

bool is_at_line(const struct located_line *located, const struct located_line *model, int number)
{
	return is_in_copy(located, model) &&
	       located->spots.items[model->spots.count - 1].line == number;
}

const char *inlined_callee(const struct located_line *located, const struct located_line *model)
{
	return located->spots.count > model->spots.count && is_in_copy(located, model) ?
		       located->spots.items[model->spots.count].function :
		       NULL;
}

struct line_row located_line__row(const struct located_line *located)
{
	Dwarf_Die scope = located->place.scope;
	struct line_table table;
	size_t count;

	if (!scope.addr || !line_table__open(&table, &scope))
		return (struct line_row){};
	count = line_table__count_up_to(&table, located->place.pc);
	return count ? line_table__bare_row(&table, count - 1) : (struct line_row){};
}

/* The address in a pointer says nothing of a test of what it points at. */
static bool names_variable(const char *text, const char *name)
{
	for (const char *at = text; (at = strstr(at, name)); at++) {
		if (!is_identifier_char(at[strlen(name)]) &&
		    !starts_with(at + strlen(name), "->") &&
		    (at == text || !(is_identifier_char(at[-1]) || at[-1] == '.' ||
				     (at > text + 1 && starts_with(at - 2, "->")))))
			return true;
	}
	return false;
}

const struct named_facts_list *located_line__variables(struct located_line *located)
{
	const char *text = innermost(located)->text;
	struct named_facts_list *variables = &located->variables;
	struct probe_place place = located->place;
	size_t kept = 0;

	if (located->has_read_variables || !located->place.scope.addr)
		return variables;
	located->has_read_variables = true;
	place.line = innermost(located)->line;
	place.view = UINT_MAX; /* the last of those at its address */
	read_variables_at(&place, false, variables);
	vec_for_each(variable, variables) {
		if (!text || names_variable(text, variable->name))
			variables->items[kept++] = *variable;
	}
	variables->count = kept;
	return variables;
}
