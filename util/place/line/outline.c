// SPDX-License-Identifier: GPL-2.0
#include "util/place/line/outline.h"

#include <limits.h>
#include <sys/param.h>

#include "util/base/string.h"

struct text_line {
	const char *text; /* after the indentation; "" for a blank, a comment or a directive */
	size_t depth;
	char last;
};

static struct text_line read_line(const struct source *source, int number)
{
	struct text_line line = { source->lines.items[number - 1] };
	const char *end;

	for (; *line.text == ' ' || *line.text == '\t'; line.text++)
		line.depth = *line.text == '\t' ? (line.depth | 7) + 1 : line.depth + 1;
	if (*line.text == '#' || *line.text == '/' ||
	    (*line.text == '*' && strchr(" /", line.text[1])))
		line.text = "";
	end = strstr(line.text, " //") ?: strstr(line.text, " /*") ?: strchr(line.text, '\0');
	while (end > line.text && strchr(" \t", end[-1]))
		end--;
	if (end > line.text)
		line.last = end[-1];
	return line;
}

/* Whether the first word of @text matches one of @globs. */
static bool opens_with(const char *text, const char *const *globs)
{
	size_t length = 0;

	while (is_identifier_char(text[length]))
		length++;
	for (; *globs; globs++) {
		if (glob_matches_n(*globs, text, length))
			return true;
	}
	return false;
}

static const char *const loops[] = {
	"for", "while", "do", "loop", "*for_each*", "*foreach*", NULL
};
static const char *const alternatives[] = { "else", "case", "default", NULL };

static bool is_in_loop(const struct source *source, int first, int number)
{
	size_t depth = SIZE_MAX;

	for (; number > first; number--) {
		struct text_line line = read_line(source, number);

		if (!is_identifier_char(*line.text) || line.last == ':' || line.depth >= depth)
			continue;
		if (opens_with(line.text, loops))
			return true;
		depth = line.depth;
	}
	return false;
}

static bool starts_statement(const struct source *source, int first, int number)
{
	if (read_line(source, number).text[0] == '}')
		return false;
	while (--number >= first) {
		struct text_line line = read_line(source, number);

		if (*line.text)
			return strchr(";{}):", line.last) || opens_with(line.text, alternatives);
	}
	return false;
}

static int last_dependent(const struct source *source, int number)
{
	struct text_line ours = read_line(source, number);
	size_t depth = ours.depth + opens_with(ours.text, alternatives);

	for (; (size_t)number < source->lines.count; number++) {
		struct text_line line = read_line(source, number + 1);

		if (*line.text && (line.depth < depth || !line.depth))
			break;
	}
	return number;
}

static bool is_row_in(struct body *body, struct body_row *row, const struct function_copy *copy)
{
	return streq_or_null(row->line.file, copy->declared.file) && body__owner(body, row) == copy;
}

static bool is_marker_in(struct body *body, struct body_row *row, const struct function_copy *copy)
{
	return row->is_statement && !row->is_call && is_row_in(body, row, copy);
}

static int column_of_line(struct body *body, const struct function_copy *copy, int number)
{
	int column = INT_MAX;

	vec_for_each(row, &body->rows) {
		if (row->line.number == number && is_marker_in(body, row, copy))
			column = MIN(column, row->column);
	}
	return column;
}

/*
 * Whether @number is sure to run after @previous. Without the text, almost any statement could be a
 * "return". So only one case is known: @number is the final "return" of a function, and @previous
 * starts with a call.
 */
static bool is_final_return(struct body *body, const struct function_copy *copy, int previous,
			    int number)
{
	int column = column_of_line(body, copy, previous);
	Dwarf_Die die = copy->die;
	bool is_call = false;

	vec_for_each(row, &body->rows) {
		if (row->line.number < previous || row->line.number >= number ||
		    !is_row_in(body, row, copy))
			continue;
		if (row->line.number > previous)
			return false;
		is_call |= row->column == column && (row->is_call || !row->is_statement);
	}
	return is_call && dwarf_hasattr_integrate(&die, DW_AT_type);
}

/* gcc's markers are at the starts of statements, so their columns show the indentation. */
static struct outline outline_by_columns(struct body *body, const struct function_copy *copy,
					 int number)
{
	struct outline outline = { .last_dependent = number };
	int column = column_of_line(body, copy, number);

	vec_for_each(row, &body->rows) {
		int other = row->line.number;

		if (other == number || !is_marker_in(body, row, copy))
			continue;
		if (other < number)
			outline.previous = MAX(outline.previous, other);
		else
			outline.next = MIN(outline.next ?: INT_MAX, other);
	}
	if (outline.next && column_of_line(body, copy, outline.next) >= column)
		outline.last_dependent = outline.next;
	if (!outline.next && is_final_return(body, copy, outline.previous, number))
		outline.leading = outline.previous;
	outline.is_nested = column_of_line(body, copy, outline.previous) < column;
	if (column_of_line(body, copy, outline.previous) > column)
		outline.previous = 0;
	return outline;
}

struct outline outline_of(struct sources *sources, struct body *body,
			  const struct function_copy *copy, struct source_line line)
{
	struct outline outline = { .last_dependent = line.number };
	const struct source *source =
		sources && !body->has_markers ? sources__get(sources, line.file) : NULL;
	/* Without a start, the search upwards still ends at the margin. */
	int first = copy->start.number ?: 1;

	if (body->has_markers) {
		outline = outline_by_columns(body, copy, line.number);
	} else if (source && first < line.number && (size_t)line.number <= source->lines.count) {
		outline.is_from_source = true;
		outline.is_in_loop = is_in_loop(source, first, line.number);
		if (starts_statement(source, first, line.number))
			outline.last_dependent = last_dependent(source, line.number);
	}
	vec_for_each(label, &body->labels) {
		if (!streq_or_null(label->file, line.file))
			continue;
		if (label->number > line.number && label->number <= outline.last_dependent)
			outline.last_dependent = label->number - 1;
		if (label->number > outline.previous && label->number <= line.number)
			outline.previous = 0;
	}
	return outline;
}
