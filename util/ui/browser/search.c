// SPDX-License-Identifier: GPL-2.0
/* The view in which a function is found, with a glimpse of its source. */
#include <sys/param.h>

#include "util/base/string.h"
#include "util/ui/browser/state.h"
#include "util/ui/offers.h"

#define WIDTH_FOR_PREVIEW 70

enum rank {
	RANK_EXACT,
	RANK_PREFIX,
	RANK_INSIDE,
	RANK_NONE,
};

/* Each word must be somewhere in the name, in either case. */
static enum rank rank_name(const char *name, const struct strings *words)
{
	const char *rest;

	vec_for_each(word, words) {
		if (strchr(*word, '*') ? !glob_matches(*word, name) : !strcasestr(name, *word))
			return RANK_NONE;
	}
	rest = words->count ? skip_prefix(name, words->items[0]) : NULL;
	if (rest)
		return *rest ? RANK_PREFIX : RANK_EXACT;
	return words->count || *name == '_' ? RANK_INSIDE : RANK_PREFIX;
}

/* One more letter can only narrow the search, unless there is a glob. */
static bool narrows(const struct search *search, const char *text)
{
	return search->has_matched && starts_with(text, strbuf__str(&search->matched_text)) &&
	       !strchr(text, '*');
}

static void match(struct browser *browser, const struct strings *names)
{
	struct search *search = &browser->search;
	const char *text = strbuf__str(&search->input.text);
	struct strings words = {};
	bool is_narrower = narrows(search, text);

	if (search->has_matched && streq(text, strbuf__str(&search->matched_text)))
		return;
	strings__split(&browser->frame, arena__strdup(&browser->frame, text), " ", &words);
	search->ranks = search->ranks ?: arena__alloc(browser->arena, names->count + 1, 1);
	for (size_t i = 0; i < names->count; i++) {
		if (!is_narrower || search->ranks[i] != RANK_NONE)
			search->ranks[i] = rank_name(names->items[i], &words);
	}
	search->matches.count = 0;
	for (enum rank rank = RANK_EXACT; rank < RANK_NONE; rank++) {
		for (size_t i = 0; i < names->count; i++) {
			if (search->ranks[i] == rank)
				vec__push(browser->arena, &search->matches, names->items[i]);
		}
	}
	strbuf__truncate(&search->matched_text, 0);
	strbuf__add(&search->matched_text, text);
	search->has_matched = true;
	search->list.cursor = search->list.top = 0;
}

static const char *chosen_function(struct browser *browser)
{
	const struct search *search = &browser->search;

	return name_in_spec(&browser->frame, search->matches.items[search->list.cursor]);
}

static void draw_preview(struct browser *browser, struct box box, const char *function)
{
	const struct answer *answer = ask(browser, ASK_SOURCE, function);
	const struct shown_source *source = answer ? answer->sources.items : NULL;

	screen__rule(browser->screen, box__cut_top(&box, 1), STYLE_HEADING,
		     source ? path_basename(source->file) : "");
	if (!draw_lack_of(browser, box, answer) && source)
		draw_lines(browser, box, source, &(struct list){}, STYLE_PLAIN);
}

static void draw_matches(struct browser *browser, struct box box, size_t total)
{
	struct search *search = &browser->search;
	int rows;

	screen__rule(browser->screen, box__cut_top(&box, 1), STYLE_HEADING,
		     arena__printf(&browser->frame, "%zu of %zu", search->matches.count, total));
	rows = list__fit(&search->list, box.height, search->matches.count);
	box.width--;
	for (int row = 0; row < rows; row++) {
		int item = search->list.top + row;
		bool is_chosen = item == search->list.cursor;

		screen__print(browser->screen, box, row, 0, is_chosen ? STYLE_CURSOR : STYLE_PLAIN,
			      "%c %s", is_chosen ? '>' : ' ', search->matches.items[item]);
	}
	if (!search->matches.count)
		draw_wrapped(browser->screen, &box, STYLE_FAINT,
			     "No name matches. Enter looks for the text as it is.");
}

static void draw_search(struct browser *browser, struct box box)
{
	const struct answer *answer = ask(browser, ASK_FUNCTIONS, "");
	struct search *search = &browser->search;
	int width = box.width;

	input__draw(&search->input, browser->screen, box__cut_top(&box, 1), " Function: ");
	if (draw_lack_of(browser, box, answer))
		return;
	match(browser, &answer->functions);
	if (search->matches.count && width >= WIDTH_FOR_PREVIEW)
		width = MIN(width * 2 / 5, 50);
	draw_matches(browser, box__cut_left(&box, width), answer->functions.count);
	if (box.width)
		draw_preview(browser, box, chosen_function(browser));
}

static enum key_result choose(struct browser *browser, int key)
{
	const struct answer *answer = ask(browser, ASK_FUNCTIONS, "");
	struct search *search = &browser->search;

	if (!answer)
		return KEY_TOO_EARLY;
	match(browser, &answer->functions);
	if (key != KEY_ENTER)
		list__move(&search->list, key, search->matches.count);
	else if (search->matches.count)
		draft__open(browser, chosen_function(browser));
	else if (search->input.text.length)
		draft__open(browser, search->input.text.text);
	return KEY_TAKEN;
}

static enum key_result search__take_key(struct browser *browser, int key)
{
	struct input *input = &browser->search.input;

	switch (key) {
	case KEY_ENTER:
	case KEY_UP:
	case KEY_DOWN:
	case KEY_PAGE_UP:
	case KEY_PAGE_DOWN:
		return choose(browser, key);
	case KEY_TAB:
		browser__switch(browser, VIEW_PROBES);
		return KEY_TAKEN;
	case KEY_ESCAPE:
		input__set(input, "");
		return KEY_TAKEN;
	default:
		return key != '?' && input__edit(input, key) ? KEY_TAKEN : KEY_REFUSED;
	}
}

static const char *search__hints(const struct browser *browser __maybe_unused)
{
	return "Type to search  Enter open  Esc clear  Tab probes  ? help  Ctrl-C quit";
}

const struct view search_view = { "Functions", draw_search, search__take_key, search__hints };
