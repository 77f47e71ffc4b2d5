// SPDX-License-Identifier: GPL-2.0
/* What all views share: messages, and the frame around them. */
#include "util/ui/browser/state.h"

#include "util/base/string.h"
#include "util/tracefs/name.h"

void browser__say(struct browser *browser, enum style style, const char *format, ...)
{
	STRBUF(text);
	va_list args;

	va_start(args, format);
	strbuf__vaddf(&text, format, args);
	va_end(args);
	browser->message = arena__strdup(browser->arena, strbuf__str(&text));
	browser->message_style = style;
}

void browser__complain(struct browser *browser, struct error *error)
{
	browser__say(browser, STYLE_PROBLEM, "%s", error__text(error));
	error__free(error);
}

void browser__switch(struct browser *browser, enum view_id view)
{
	if (view == VIEW_SOURCE && !browser->draft.function)
		view = VIEW_SEARCH;
	if (view == VIEW_PROBES)
		browser->probes_read++;
	browser->view = view;
}

bool draw_lack_of(struct browser *browser, struct box box, const struct answer *answer)
{
	if (!answer)
		draw_wrapped(browser->screen, &box, STYLE_FAINT, "Reading...");
	else if (answer->problem)
		draw_wrapped(browser->screen, &box, STYLE_WARNING, answer->problem);
	return !answer || answer->problem;
}

static void draw_title(struct browser *browser, struct box box)
{
	const struct probe_options *options = browser->subject->options;
	const char *file = options->program	   ?:
				   options->module ?:
						     browser->subject->targets->vmlinux;
	int column = 0;

	for (enum view_id i = 0; i < VIEW_COUNT; i++) {
		bool is_shown = i == browser->view;

		screen__print(browser->screen, box, 0, column, is_shown ? STYLE_CURSOR : STYLE_BAR,
			      is_shown ? "[%s]" : " %s", browser->views[i]->name);
		column += (int)strlen(browser->views[i]->name) + 2;
	}
	screen__print(browser->screen, box, 0, column, STYLE_BAR, "   perf probe: %s",
		      file ? path_basename(file) : "the running kernel");
}

/* It covers the bottom of the view, so that nothing moves. */
static void draw_message(struct browser *browser, struct box box)
{
	box = box__cut_bottom(&box, wrapped_height(browser->message, box.width) + 1);
	for (int row = 0; row < box.height; row++)
		screen__print(browser->screen, box, row, 0, STYLE_PLAIN, " ");
	screen__rule(browser->screen, box__cut_top(&box, 1), STYLE_PLAIN, "");
	draw_wrapped(browser->screen, &box, browser->message_style, browser->message);
}

void browser__draw(struct browser *browser)
{
	struct box box = screen__begin(browser->screen);
	struct box hints;

	arena__release(&browser->frame);
	draw_title(browser, box__cut_top(&box, 1));
	hints = box__cut_bottom(&box, 1);
	if (browser->shows_help)
		draw_help(browser, box);
	else
		browser->views[browser->view]->draw(browser, box);
	if (browser->message)
		draw_message(browser, box);
	screen__print(browser->screen, hints, 0, 0, STYLE_BAR, " %s",
		      browser->shows_help ? "Up/Down scroll  any other key: back" :
					    browser->views[browser->view]->hints(browser));
}

void browser__announce(struct browser *browser, const char *activity)
{
	browser->message = activity;
	browser->message_style = STYLE_PLAIN;
	browser__draw(browser);
	screen__show(browser->screen);
	browser->message = NULL;
}

const struct definition *added_definition(const struct browser *browser, const char *event)
{
	const struct definition *latest = NULL;
	ARENA(scratch);

	vec_for_each(change, &browser->changes) {
		vec_for_each(probe, &change->plan.probes) {
			if (change->events.count &&
			    streq(full_event_name(&scratch, &probe->definition), event))
				latest = &probe->definition;
		}
	}
	return latest;
}
