// SPDX-License-Identifier: GPL-2.0
#include "util/ui/browser/state.h"

/* It fits 80x24. */
static const struct help_line {
	const char *keys; /* NULL for a heading */
	const char *text;
} help[] = {
	{ NULL, "Functions" },
	{ "letters", "search for all the words typed; * makes a word a glob" },
	{ "Enter", "open the function" },
	{ NULL, "Source: * marks the lines that can be probed" },
	{ "n p", "next and previous marked line" },
	{ "r o", "probe the return instead; other function of the same name" },
	{ "s", "count how often each line is passed; stop that" },
	{ "Tab", "switch between lines and variables" },
	{ "Space t c", "tick a variable, change its type, clear all ticks" },
	{ "Right Left", "open and close a struct or a pointer, marked +" },
	{ "e", "edit the spec by hand" },
	{ "a w", "add the probe; add it and watch its hits" },
	{ NULL, "Probes" },
	{ "w d", "watch, delete" },
	{ NULL, "Hits" },
	{ "Space c s", "pause, clear, stop" },
	{ NULL, "Anywhere; in Functions, letters are typed instead" },
	{ "Up Down", "move, as do PgUp, PgDn, Home, End, j, k, g and G" },
	{ "/ l h Esc", "start a new search, go to Probes, go to Hits, go back" },
	{ "Ctrl-L Ctrl-Z", "redraw, suspend" },
	{ "q Ctrl-C", "quit and print the command line; added probes stay" },
};

void draw_help(struct browser *browser, struct box box)
{
	struct list *list = &browser->help;
	int hidden = (int)ARRAY_SIZE(help) - box.height;

	/* The cursor is the first row in view. */
	list__fit(list, box.height, hidden > 0 ? hidden + 1 : 1);
	for (size_t i = list->cursor; i < ARRAY_SIZE(help); i++) {
		struct box row = box__cut_top(&box, 1);

		if (help[i].keys)
			screen__print(browser->screen, row, 0, 2, STYLE_PLAIN, "%-15s %s",
				      help[i].keys, help[i].text);
		else
			screen__rule(browser->screen, row, STYLE_HEADING, help[i].text);
	}
}

void help__take_key(struct browser *browser, int key)
{
	browser->shows_help = list__move(&browser->help, key, ARRAY_SIZE(help));
}
