/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_FOLLOW_LOCATE_H
#define PERF_FOLLOW_LOCATE_H

#include "util/base/string.h"
#include "util/dwarf/line.h"
#include "util/follow/function.h"
#include "util/source/statements.h"

/* From an instruction of a function to its place in the source. */

struct source_spot {
	const char *function;
	const char *file; /* NULL if it is not known, and then there is no line */
	int line;
	const char *text; /* NULL without the source */
	bool is_inlined;
	Dwarf_Die scope; /* of the function, if it has debug info */
};

struct located_line {
	VEC(struct source_spot) spots; /* the function, then each inlined call; never empty */
	struct probe_place place;
	Dwarf_Die subprogram;
	int row_line; /* the line table's own line for it, which the last spot may have corrected */
	bool has_read_variables;
	struct named_facts_list variables;
	bool has_sure_spots; /* these two are private to shared-tail.c */
	size_t sure_spots;
};

static inline const struct source_spot *innermost(const struct located_line *located)
{
	return &located->spots.items[located->spots.count - 1];
}

static inline bool is_same_spot(const struct source_spot *a, const struct source_spot *b)
{
	return a->line == b->line && streq_or_null(a->file, b->file) &&
	       streq(a->function, b->function);
}

/* It lasts as long as the function. @line may be NO_LINE. */
struct located_line *locate_line(struct followed_function *function, u32 line);

/*
 * The call of the innermost function of @located, which is inlined. It is good for its source only.
 */
struct located_line located_line__caller(const struct located_line *located);

/* Whether @located is in the same copy of a function as @model, or in a callee inlined there. */
bool is_in_copy(const struct located_line *located, const struct located_line *model);

/* The line that @located has in that copy; 0 if it is not in it. */
int line_in_copy(const struct located_line *located, const struct located_line *model);
bool is_at_line(const struct located_line *located, const struct located_line *model, int number);

/* The function that holds @located and is inlined in the copy of @model; else NULL. */
const char *inlined_callee(const struct located_line *located, const struct located_line *model);

/* The row of the line table that covers it, without its file. */
struct line_row located_line__row(const struct located_line *located);

/* Those that its text names, or without the source all of the innermost function. */
const struct named_facts_list *located_line__variables(struct located_line *located);

/*
 * The source of line @number, if that has code and is in the function of @located too; else NULL.
 */
const char *located_line__text_beside(struct located_line *located, struct followed_image *image,
				      int number);

struct function_text {
	struct tokens tokens;
	struct statements statements;
};

/* The source of the function of @located. It has no tokens if it is missing or not understood. */
const struct function_text *located_line__parse(struct located_line *located,
						struct followed_image *image);

/* Line @number of the file that declares @function. */
struct source_spot locate_in_function(struct followed_image *image, Dwarf_Die *function,
				      int number);

#endif
