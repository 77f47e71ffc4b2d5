// SPDX-License-Identifier: GPL-2.0
/* The view of the kernel's probes, whoever made them. */
#include <sys/param.h>

#include "util/ui/browser/state.h"

static const struct answer *ask_for_probes(struct browser *browser)
{
	return ask(browser, ASK_PROBES, arena__printf(&browser->frame, "%u", browser->probes_read));
}

static void draw_probes(struct browser *browser, struct box box)
{
	const struct answer *answer = ask_for_probes(browser);
	struct list *list = &browser->probes;
	int rows, name_width = 0;
	struct box details;

	screen__rule(browser->screen, box__cut_top(&box, 1), STYLE_HEADING, "Probes in the kernel");
	if (draw_lack_of(browser, box, answer))
		return;
	if (!answer->probes.count) {
		draw_wrapped(browser->screen, &box, STYLE_FAINT, "There are none.");
		return;
	}
	details = box__cut_bottom(&box, 4);
	rows = list__fit(list, box.height, answer->probes.count);
	vec_for_each(probe, &answer->probes)
		name_width = MAX(name_width, (int)strlen(probe->event));
	for (int row = 0; row < rows; row++) {
		const struct shown_probe *probe = &answer->probes.items[list->top + row];
		bool is_chosen = list->top + row == list->cursor;

		screen__print(browser->screen, box, row, 0, is_chosen ? STYLE_CURSOR : STYLE_PLAIN,
			      "%c %-*s  %s", is_chosen ? '>' : ' ', MIN(name_width, box.width / 2),
			      probe->event, probe->place);
	}
	screen__rule(browser->screen, box__cut_top(&details, 1), STYLE_HEADING, "Definition");
	draw_wrapped(browser->screen, &details, STYLE_PLAIN,
		     answer->probes.items[list->cursor].line);
}

static enum key_result probes__take_key(struct browser *browser, int key)
{
	const char *event = browser->to_delete;
	const struct answer *answer;

	if (event) {
		browser->to_delete = NULL;
		if (key == 'y')
			delete_event(browser, event);
		return KEY_TAKEN;
	}
	if (key == KEY_TAB) {
		browser__switch(browser, VIEW_SOURCE);
		return KEY_TAKEN;
	}
	answer = ask_for_probes(browser);
	if (!answer)
		return key == 'q' || key == KEY_ESCAPE ? KEY_REFUSED : KEY_TOO_EARLY;
	if (!answer->probes.count)
		return KEY_REFUSED;
	list__fit(&browser->probes, browser->probes.height, answer->probes.count);
	event = answer->probes.items[browser->probes.cursor].event;
	if (key == 'd' || key == KEY_DELETE) {
		browser->to_delete = event;
		browser__say(browser, STYLE_WARNING, "Delete %s? (y/n)", event);
	} else if (key == 'w' || key == KEY_ENTER) {
		start_watching(browser, &(struct strings){ &event, 1 });
	} else if (!list__move(&browser->probes, key, answer->probes.count)) {
		return KEY_REFUSED;
	}
	return KEY_TAKEN;
}

static const char *probes__hints(const struct browser *browser)
{
	return browser->to_delete ? "y delete  any other key: keep" :
				    "w watch  d delete  l read again  Esc back  ? help  q quit";
}

const struct view probes_view = { "Probes", draw_probes, probes__take_key, probes__hints };
