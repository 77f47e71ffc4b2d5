// SPDX-License-Identifier: GPL-2.0
#include "util/follow/doubt.h"

#include <limits.h>
#include <sys/param.h>

#include "util/dwarf/compiler.h"
#include "util/dwarf/die.h"
#include "util/follow/dropped.h"
#include "util/follow/error-line.h"
#include "util/follow/merger.h"
#include "util/follow/shared-tail.h"
#include "util/follow/test-line.h"

/* One in the loop, and one before it. */
#define MAX_COPIES_OF_LOOP_TEST 2

static bool is_same_comparison(const struct operation *a, const struct operation *b)
{
	return a->kind == b->kind && !a->to.place && !b->to.place &&
	       a->right.place == PLACED_IN_CODE && a->right.number &&
	       is_like_operand(&a->left, &b->left) && is_like_operand(&a->right, &b->right);
}

/*
 * A compiler that knows how a test ends, from the way that led there, drops it and copies the tests
 * before it for each such way:
 *
 *	item = find(key);
 *	switch (op) {		 a copy of this is the last branch if nothing was found
 *	case DELETE:
 *		if (!item)	 although this is the cause
 */
static bool has_a_copy(struct followed_function *function, u32 comparison)
{
	const struct body_line *lines = function->body->lines.items;
	struct located_line *own = locate_line(function, comparison);

	for (u32 i = 0; i < function->body->lines.count; i++) {
		const struct located_line *other;

		if (i == comparison ||
		    !is_same_comparison(&lines[comparison].operation, &lines[i].operation))
			continue;
		other = locate_line(function, i);
		if (own->row_line && is_optimized(&own->subprogram) &&
		    die__equal(&own->place.scope, &other->place.scope) &&
		    (own->row_line == other->row_line ||
		     is_same_spot(innermost(own), innermost(other))))
			return true;
	}
	return false;
}

/* Where a loop is unrolled whole, its last turn has no test of the bound. */
static bool is_unrolled(struct followed_function *function, u32 test)
{
	struct located_line *own = locate_line(function, test);
	int copies = 0;

	for (u32 i = 0; own->row_line && i < function->body->lines.count; i++) {
		const struct body_line *line = &function->body->lines.items[i];
		const struct located_line *other =
			line->operation.test ? locate_line(function, i) : NULL;

		copies += other && die__equal(&own->place.scope, &other->place.scope) &&
			  own->row_line == other->row_line &&
			  (line->operation.test & ~1U) ==
				  (function->body->lines.items[test].operation.test & ~1U) &&
			  located_line__row(own).column == located_line__row(other).column;
	}
	return copies > MAX_COPIES_OF_LOOP_TEST && is_optimized(&own->subprogram) &&
	       count_conditions(innermost(own)->text) != INT_MAX;
}

/*
 * clang repeats the test of an inlined callee where the caller tests the result. Returns that
 * callee.
 */
static const char *callee_with_same_test(struct followed_function *function, u32 comparison,
					 u32 shown)
{
	const struct body_line *lines = function->body->lines.items;

	for (u32 i = 0; comparison != NO_LINE && i < function->body->lines.count; i++) {
		const char *callee =
			is_same_comparison(&lines[comparison].operation, &lines[i].operation) ?
				inlined_callee(locate_line(function, i),
					       locate_line(function, shown)) :
				NULL;

		if (callee && i != comparison)
			return callee;
	}
	return NULL;
}

static struct doubt find_doubt(struct arena *arena, struct followed_function *function,
			       const struct cause *cause, u32 shown)
{
	struct merger merger = find_merger(function, cause, shown);
	int other = other_line_of_test(function, cause, shown);

	merger.callee = merger.callee ?: callee_with_same_test(function, cause->compared_at, shown);
	merger.line = merger.line ?: condition_behind_assignment(function, shown);
	if (merger.callee)
		return (struct doubt){
			arena__printf(arena,
				      "The compiler may have merged a test of %s into that one.",
				      merger.callee),
			true
		};
	if (merger.line)
		return (struct doubt){
			arena__printf(
				arena,
				"The compiler may have merged a nearby line, such as %s%d, into that test.",
				merger.earlier_line ?
					arena__printf(arena, "%d or ", merger.earlier_line) :
					"",
				merger.line),
			merger.may_test_a_result
		};
	if (merger.is_suspected)
		return (struct doubt){ "The compiler may have merged a nearby line into that test.",
				       merger.may_test_a_result };
	if (other)
		return (struct doubt){ arena__printf(
			arena, "The debug info also gives line %d for that test.", other) };
	if ((cause->compared_at != NO_LINE && has_a_copy(function, cause->compared_at)) ||
	    is_unrolled(function, cause->line))
		return (struct doubt){
			"That is the last branch, but the compiler has copied it. A later test that it has dropped may be the cause."
		};
	return (struct doubt){};
}

void add_note(struct arena *arena, const char **note, const char *sentence)
{
	*note = *note ? arena__printf(arena, "%s %s", *note, sentence) : sentence;
}

static void doubt_sequel(struct arena *arena, struct dropped_test dropped, struct doubt *doubt)
{
	const char *place = "";

	if (!dropped.is_suspected)
		return;
	if (dropped.line)
		place = arena__printf(arena, ", as at line %d%s%s,", dropped.line,
				      dropped.function ? " of " : "", dropped.function ?: "");
	add_note(
		arena, &doubt->note,
		arena__printf(arena, "A later test%s may have left no branch on this way.", place));
	doubt->is_of_function |= dropped.function != NULL;
}

static void doubt_line(struct arena *arena, int other, struct doubt *doubt)
{
	if (other)
		add_note(arena, &doubt->note,
			 arena__printf(arena, "Line %d may share that test's code.", other));
}

static void doubt_error(struct arena *arena, struct followed_function *function,
			const struct cause *cause, u32 shown, struct doubt *doubt)
{
	struct source_spot made = find_foreign_error(function, cause, shown);

	if (!made.line)
		return;
	add_note(arena, &doubt->note,
		 arena__printf(arena,
			       "That error is returned at line %d of %s, behind another test.",
			       made.line, made.function));
	doubt->is_of_function |=
		!streq(made.function, innermost(locate_line(function, shown))->function);
}

static void doubt_owner(struct arena *arena, struct followed_function *function,
			const struct cause *cause, u32 shown, struct doubt *doubt)
{
	int foreign = line_of_foreign_way_in(function, cause->line, shown);

	doubt_line(arena, line_of_lost_twin(function, shown), doubt);
	if (foreign)
		add_note(
			arena, &doubt->note,
			arena__printf(
				arena,
				"Line %d leads to that test's code, which a test near it may share.",
				foreign));
	if (!is_entered_sideways(function, cause->line, shown))
		return;
	add_note(arena, &doubt->note, "Another inlined call may share that test's code.");
	doubt->is_of_function = true;
}

static bool tests_sign(const struct operation *test, const struct operation *comparison)
{
	enum machine_test plain = test->test & ~1U;

	return plain == TEST_NEGATIVE || (plain == TEST_LESS && compares_with_zero(comparison));
}

/* An inlined function may make its error by arithmetic, and leave the only branch to its caller. */
static void doubt_sign(struct arena *arena, struct followed_function *function,
		       const struct cause *cause, u32 shown, struct doubt *doubt)
{
	const struct body_line *lines = function->body->lines.items;
	const char *callee;

	if (cause->worked_out_at == NO_LINE || cause->compared_at == NO_LINE ||
	    !tests_sign(&lines[cause->line].operation, &lines[cause->compared_at].operation))
		return;
	callee = inlined_callee(locate_line(function, cause->worked_out_at),
				locate_line(function, shown));
	if (!callee)
		return;
	add_note(arena, &doubt->note,
		 arena__printf(arena, "It tests what %s has worked out without a branch.", callee));
	doubt->is_of_function = true;
}

static void doubt_choice(struct arena *arena, const struct located_line *own,
			 const struct located_line *earlier, const char *reason,
			 struct doubt *doubt)
{
	size_t depth = MIN(own->spots.count, earlier->spots.count), level = 0;
	const struct source_spot *spot;

	while (level < depth &&
	       is_same_spot(&own->spots.items[level], &earlier->spots.items[level]))
		level++;
	if (level == depth)
		return;
	spot = &earlier->spots.items[level];
	add_note(arena, &doubt->note,
		 arena__printf(arena, "%s, so the cause may be %s.", reason,
			       spot->line ? arena__printf(arena, "line %d of %s", spot->line,
							  spot->function) :
					    "an earlier test"));
}

struct doubt doubt_test(struct arena *scratch, struct followed_function *function,
			const struct cause *cause, u32 shown)
{
	struct arena *arena = function->image->target->context->arena;
	u64 key = ((u64)cause->line * 2 + cause->way.holds) << 32 |
		  (cause->way.line == NO_LINE ? cause->compared_at : cause->way.line);
	struct doubt *known = idmap__get(&function->doubts, key), doubt;

	if (!locate_line(function, shown)->place.scope.addr)
		return (struct doubt){};
	if (!known) {
		known = arena__new(arena, struct doubt);
		*known = find_doubt(arena, function, cause, shown);
		if (is_on_line_without_test(function, shown))
			add_note(arena, &known->note, "The source has no test on that line.");
		doubt_sequel(arena, find_dropped_test(function, cause, shown), known);
		doubt_owner(arena, function, cause, shown, known);
		doubt_error(arena, function, cause, shown, known);
		idmap__set(&function->doubts, key, known);
	}
	doubt = *known;
	doubt_sign(scratch, function, cause, shown, &doubt);
	doubt_line(scratch, line_of_other_call(function, cause, shown), &doubt);
	if (cause->doomed_at != NO_LINE)
		doubt_choice(scratch, locate_line(function, shown),
			     locate_line(function, cause->doomed_at),
			     cause->tests_flag ? "An earlier branch has set what it tests" :
						 "Its other way fails too",
			     &doubt);
	return doubt;
}
