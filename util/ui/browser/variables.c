// SPDX-License-Identifier: GPL-2.0
/* The tree of variables and members on the current line. */
#include <sys/param.h>

#include "util/base/string.h"
#include "util/ui/browser/state.h"

struct row {
	const struct listed_variable *variable;
	const char *root;
	int depth;
	bool is_open;
};

struct tree {
	const char *point;
	const struct answer *answer; /* for the top level; NULL if awaited or there is no point */
	bool is_whole;		     /* no answer is awaited */
	VEC(struct row) rows;
};

/* The depth is no more than the user has opened, one key at a time. */
static void add_rows(struct browser *browser, struct tree *tree, const struct answer *answer,
		     const char *root, int depth)
{
	vec_for_each(variable, &answer->variables) {
		struct row row = { variable, root ?: variable->expression, depth,
				   strmap__get(&browser->draft.opened, variable->expression) };
		const struct answer *members;

		vec__push(&browser->frame, &tree->rows, row);
		if (!row.is_open)
			continue;
		members = ask(
			browser, ASK_VARIABLES,
			arena__printf(&browser->frame, "%s %s", tree->point, variable->expression));
		if (members)
			add_rows(browser, tree, members, row.root, depth + 1);
		else
			tree->is_whole = false;
	}
}

static struct tree grow_tree(struct browser *browser)
{
	struct tree tree = { .point = draft__point(browser) };

	if (tree.point && *tree.point)
		tree.answer = ask(browser, ASK_VARIABLES, tree.point);
	tree.is_whole = tree.answer || (tree.point && !*tree.point);
	if (tree.answer)
		add_rows(browser, &tree, tree.answer, NULL, 0);
	return tree;
}

static void draw_row(struct browser *browser, struct box box, const struct row *row, int name_width,
		     bool is_chosen)
{
	const struct listed_variable *variable = row->variable;
	const struct tick *tick = draft__tick_of(&browser->draft, variable->expression);
	const char *mark = tick ? "[x]" : variable->reason ? "   " : "[ ]";
	const char *handle = row->is_open ? "-" : variable->has_members ? "+" : " ";
	bool is_useless = variable->reason && !variable->has_members;
	enum style style = tick ? STYLE_GOOD : is_useless ? STYLE_FAINT : STYLE_PLAIN;

	screen__print(browser->screen, box, 0, 0, is_chosen ? STYLE_CURSOR : style,
		      "%c%s %*s%s%-*s  %s%s%s%s%s", is_chosen ? '>' : ' ', mark, 2 * row->depth, "",
		      handle, MAX(name_width - 2 * row->depth, 0), variable->name,
		      variable->type ?: "", tick && tick->type ? " as " : "",
		      tick && tick->type ? tick->type : "", is_useless ? ": " : "",
		      is_useless ? variable->reason : "");
}

/* A member's parent may have scrolled out of view. */
static const char *variables_title(struct browser *browser, const struct tree *tree)
{
	size_t cursor = browser->draft.variables.cursor;
	const struct listed_variable *variable;

	if (!tree->rows.items || cursor >= tree->rows.count)
		return "Variables";
	if (!browser->draft.in_variables)
		return arena__printf(&browser->frame, "Variables (%zu)", tree->rows.count);
	variable = tree->rows.items[cursor].variable;
	return arena__printf(&browser->frame, "Variables (%zu of %zu): %s", cursor + 1,
			     tree->rows.count, variable->expression);
}

void draw_variables(struct browser *browser, struct box box)
{
	struct list *list = &browser->draft.variables;
	struct tree tree = grow_tree(browser);
	int rows, name_width = 0;

	screen__rule(browser->screen, box__cut_top(&box, 1), STYLE_HEADING,
		     variables_title(browser, &tree));
	if (!tree.point || !*tree.point || draw_lack_of(browser, box, tree.answer))
		return;
	if (!tree.rows.count)
		draw_wrapped(browser->screen, &box, STYLE_FAINT, "There are none here.");
	vec_for_each(row, &tree.rows)
		name_width = MAX(name_width, 2 * row->depth + (int)strlen(row->variable->name));
	/* Rows that are awaited must not push the cursor away. */
	if (!tree.is_whole) {
		list = arena__new(&browser->frame, struct list);
		*list = browser->draft.variables;
	}
	rows = list__fit(list, box.height, tree.rows.count);
	for (int i = list->top; i < list->top + rows; i++)
		draw_row(browser, box__cut_top(&box, 1), &tree.rows.items[i],
			 MIN(name_width, box.width / 3),
			 browser->draft.in_variables && i == list->cursor);
}

static struct tick *set_tick(struct browser *browser, const struct row *row)
{
	const struct listed_variable *variable = row->variable;
	struct tick tick = { row->root, variable->expression,
			     variable->is_string ? "string" : NULL };

	if (!variable->reason || browser->subject->options->partial)
		return vec__push(browser->arena, &browser->draft.ticks, tick);
	browser__say(browser, STYLE_WARNING, "%s cannot be recorded here: %s.",
		     variable->expression, variable->reason);
	return NULL;
}

static void toggle_tick(struct browser *browser, const struct row *row)
{
	struct draft *draft = &browser->draft;
	struct tick *tick = draft__tick_of(draft, row->variable->expression);

	draft->typed = NULL;
	if (tick)
		memmove(tick, tick + 1,
			(draft->ticks.items + --draft->ticks.count - tick) * sizeof(*tick));
	else
		set_tick(browser, row);
}

static void cycle_type(struct browser *browser, const struct row *row)
{
	static const char *const of_strings[] = { "string", "ustring", NULL };
	static const char *const of_numbers[] = { "s", "u", "x", NULL };
	const char *const *types = row->variable->is_string ? of_strings : of_numbers;
	struct tick *tick = draft__tick_of(&browser->draft, row->variable->expression) ?:
				    set_tick(browser, row);

	browser->draft.typed = NULL;
	if (!tick)
		return;
	while (tick->type && *types && !streq(*types++, tick->type))
		continue;
	tick->type = *types;
}

static void set_open(struct browser *browser, const struct row *row, bool is_open)
{
	if (row->variable->has_members)
		strmap__set(browser->arena, &browser->draft.opened, row->variable->expression,
			    is_open ? row->variable : NULL);
}

/* Closes the row, or else goes to its parent, or else to the lines. */
static void go_left(struct browser *browser, const struct row *row)
{
	const struct row *parent = row;

	if (row->is_open) {
		set_open(browser, row, false);
	} else if (row->depth) {
		while (parent->depth >= row->depth)
			parent--;
		browser->draft.variables.cursor -= (int)(row - parent);
	} else {
		browser->draft.in_variables = false;
	}
}

enum key_result variables__take_key(struct browser *browser, int key)
{
	struct list *list = &browser->draft.variables;
	struct tree tree = grow_tree(browser);
	const struct row *row;

	if (!tree.is_whole)
		return KEY_TOO_EARLY;
	list__fit(list, list->height, tree.rows.count);
	if (list__move(list, key, tree.rows.count) || !tree.rows.count)
		return KEY_TAKEN;
	row = &tree.rows.items[list->cursor];
	if (key == ' ' || (key == KEY_ENTER && !row->variable->has_members))
		toggle_tick(browser, row);
	else if (key == KEY_RIGHT || key == KEY_ENTER)
		set_open(browser, row, key == KEY_RIGHT || !row->is_open);
	else if (key == KEY_LEFT)
		go_left(browser, row);
	else if (key == 't')
		cycle_type(browser, row);
	else
		return KEY_REFUSED;
	return KEY_TAKEN;
}
