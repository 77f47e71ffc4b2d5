// SPDX-License-Identifier: GPL-2.0
/* The view of one function: its lines, the variables on one of them, and the probe they make. */
#include <stdio.h>
#include <string.h>
#include <sys/param.h>

#include "util/ui/browser/state.h"

#define TAB_WIDTH 4
#define COUNT_WIDTH 8
#define WIDTH_FOR_TWO_COLUMNS 130

static const char *expand_tabs(struct arena *arena, const char *text)
{
	STRBUF(line);

	for (; *text; text++) {
		if (*text == '\t')
			strbuf__addf(&line, "%*s", (int)(TAB_WIDTH - line.length % TAB_WIDTH), "");
		else
			strbuf__add_char(&line, *text);
	}
	return arena__strdup(arena, strbuf__str(&line));
}

void draw_lines(struct browser *browser, struct box box, const struct shown_source *source,
		struct list *list, enum style cursor)
{
	enum style text_style = source->has_text ? STYLE_PLAIN : STYLE_FAINT;
	int rows = list__fit(list, box.height, source->lines.count);
	int digits = snprintf(NULL, 0, "%d", source->lines.items[source->lines.count - 1].number);
	int margin = describe_counting(browser, source) ? COUNT_WIDTH : 0;

	for (int row = 0; row < rows; row++) {
		const struct shown_line *line = &source->lines.items[list->top + row];
		bool is_chosen = cursor != STYLE_PLAIN && list->top + row == list->cursor;

		screen__print(browser->screen, box, row, 0,
			      is_chosen	  ? cursor :
			      line->point ? STYLE_GOOD :
					    STYLE_FAINT,
			      "%c%c%*d", is_chosen ? '>' : ' ', line->point ? '*' : ' ', digits + 1,
			      line->number);
		if (margin && passes_of(browser, line->number))
			screen__print(browser->screen, box, row, digits + 4, STYLE_HEADING,
				      "%*llux", margin - 1, passes_of(browser, line->number));
		screen__print(browser->screen, box, row, digits + 5 + margin,
			      is_chosen ? cursor : text_style, "%s",
			      expand_tabs(&browser->frame, line->text));
	}
}

static const char *source_title(struct browser *browser, const struct answer *answer, int width)
{
	const struct draft *draft = &browser->draft;
	const struct shown_source *source = draft__source(draft, answer);
	const char *remarks = "", *file;
	int room;

	if (!source)
		return draft->function;
	if (answer->sources.count > 1)
		remarks = arena__printf(&browser->frame, " (%zu of %zu: o for the next)",
					(size_t)(source - answer->sources.items) + 1,
					answer->sources.count);
	if (!source->has_text)
		remarks = arena__printf(&browser->frame, "%s (no source: try -s DIR)", remarks);
	else if (source->match != SOURCE_MATCHES)
		remarks = arena__printf(&browser->frame, "%s (%s)", remarks,
					source->match == SOURCE_DIFFERS ?
						"not the source of this build" :
						"newer than this build");
	if (describe_counting(browser, source))
		remarks = arena__printf(&browser->frame, "%s (%s)", remarks,
					describe_counting(browser, source));
	room = width - (int)(strlen(draft->function) + strlen(remarks)) - 10;
	for (file = source->file; (int)strlen(file) > room && strchr(file, '/');)
		file = strchr(file, '/') + 1;
	return arena__printf(&browser->frame, "%s in %s%s", draft->function, file, remarks);
}

static void draw_source(struct browser *browser, struct box box)
{
	struct draft *draft = &browser->draft;
	const struct answer *answer = ask(browser, ASK_SOURCE, draft->function);
	const struct shown_source *source = draft__source(draft, answer);

	screen__rule(browser->screen, box__cut_top(&box, 1), STYLE_HEADING,
		     source_title(browser, answer, box.width));
	if (!draw_lack_of(browser, box, answer) && source)
		draw_lines(browser, box, source, &draft->lines,
			   draft->in_variables ? STYLE_HEADING : STYLE_CURSOR);
}

static void draw_probe(struct browser *browser, struct box box)
{
	struct draft *draft = &browser->draft;
	const char *spec =
		draft->is_editing ? strbuf__str(&draft->editor.text) : draft__spec(browser);
	const struct answer *answer = spec && *spec ? ask(browser, ASK_DEFINITION, spec) : NULL;
	STRBUF(title);

	strbuf__add(&title, "Probe");
	if (answer && answer->place_count > 1)
		strbuf__addf(&title, " at %zu places", answer->place_count);
	if (answer && find_added(browser, spec))
		strbuf__add(&title, " (added)");
	screen__rule(browser->screen, box__cut_top(&box, 1), STYLE_HEADING, title.text);
	if (draft->is_editing)
		input__draw(&draft->editor, browser->screen, box__cut_top(&box, 1), " Spec: ");
	else if (spec && *spec)
		draw_wrapped(browser->screen, &box, STYLE_HEADING, spec);
	else if (spec)
		draw_wrapped(browser->screen, &box, STYLE_FAINT,
			     "This line has no code. n and p go to lines that have, marked *.");
	if (!spec || !*spec || draw_lack_of(browser, box, answer) || !answer)
		return;
	draw_wrapped(browser->screen, &box, STYLE_WARNING, answer->notes);
	draw_wrapped(browser->screen, &box, STYLE_PLAIN, answer->definitions);
}

static void draw_function(struct browser *browser, struct box box)
{
	struct box probe = box__cut_bottom(&box, MAX(box.height / 4, 4)), lines;

	if (box.width >= WIDTH_FOR_TWO_COLUMNS)
		lines = box__cut_left(&box, box.width * 11 / 20);
	else
		lines = box__cut_top(&box, box.height * 3 / 5);
	draw_source(browser, lines);
	draw_variables(browser, box);
	draw_probe(browser, probe);
}

static void move_to_probeable(struct list *list, const struct shown_source *source, int step)
{
	for (int at = list->cursor + step; at >= 0 && at < (int)source->lines.count; at += step) {
		if (source->lines.items[at].point) {
			list->cursor = at;
			return;
		}
	}
}

static enum key_result lines__take_key(struct browser *browser, int key)
{
	struct draft *draft = &browser->draft;
	const struct answer *answer = ask(browser, ASK_SOURCE, draft->function);
	const struct shown_source *source = draft__source(draft, answer);

	if (!source)
		return answer ? KEY_REFUSED : KEY_TOO_EARLY;
	if (key == 's') {
		toggle_counting(browser, source);
		return KEY_TAKEN;
	}
	if (key == 'n' || key == 'p') {
		move_to_probeable(&draft->lines, source, key == 'n' ? 1 : -1);
	} else if (key == 'o') {
		draft->definition++;
		draft->lines.cursor = 0;
	} else if (!list__move(&draft->lines, key, source->lines.count)) {
		return KEY_REFUSED;
	}
	draft->at_return = false;
	draft->typed = NULL;
	return KEY_TAKEN;
}

static enum key_result editor__take_key(struct browser *browser, int key)
{
	struct draft *draft = &browser->draft;
	const struct strbuf *text = &draft->editor.text;

	if (key == KEY_ENTER)
		draft->typed = text->length ? arena__strdup(browser->arena, text->text) : NULL;
	if (key == KEY_ENTER || key == KEY_ESCAPE)
		draft->is_editing = false;
	else
		input__edit(&draft->editor, key);
	return KEY_TAKEN;
}

static bool is_return(struct arena *arena, const char *text)
{
	struct probe_spec spec;

	return !error__ignore(probe_spec__parse(arena, text, &spec)) && spec.point.is_return;
}

/* The keys that act on the spec as a whole. */
static enum key_result use_spec(struct browser *browser, int key)
{
	const char *spec = draft__spec(browser);
	const struct change *added;

	if (!spec)
		return KEY_TOO_EARLY;
	spec = arena__strdup(browser->arena, spec);
	if (key == 'e') {
		input__set(&browser->draft.editor, spec);
		browser->draft.is_editing = true;
		return KEY_TAKEN;
	}
	if (!*spec)
		return KEY_TAKEN;
	added = find_added(browser, spec);
	if (added && key == 'a')
		browser__say(browser, STYLE_PLAIN, "This probe is there already. w watches it.");
	added = added ?: add_spec(browser, spec);
	if (added && key == 'w')
		start_watching(browser, &added->events);
	else if (key == 'w')
		start_tracing(browser, spec, is_return(&browser->frame, spec));
	return KEY_TAKEN;
}

static void toggle_return(struct browser *browser)
{
	struct draft *draft = &browser->draft;

	draft->at_return = !draft->at_return;
	draft->lines.cursor = draft->variables.cursor = 0;
	draft->typed = NULL;
	if (!draft__tick_of(draft, "$retval"))
		vec__push(browser->arena, &draft->ticks, (struct tick){ "$retval", "$retval" });
}

static enum key_result source__take_key(struct browser *browser, int key)
{
	struct draft *draft = &browser->draft;

	if (draft->is_editing)
		return editor__take_key(browser, key);
	switch (key) {
	case 'a':
	case 'e':
	case 'w':
		return use_spec(browser, key);
	case 'n':
	case 'o':
	case 'p':
	case 's':
		return lines__take_key(browser, key);
	case 'r':
		toggle_return(browser);
		return KEY_TAKEN;
	case 'c':
		draft->ticks.count = 0;
		draft->typed = NULL;
		return KEY_TAKEN;
	case KEY_TAB:
		draft->in_variables = !draft->in_variables;
		return KEY_TAKEN;
	case KEY_ESCAPE:
		if (!draft->in_variables)
			browser__switch(browser, VIEW_SEARCH);
		draft->in_variables = false;
		return KEY_TAKEN;
	case '/':
	case '?':
	case 'h':
	case 'l':
	case 'q':
		return KEY_REFUSED;
	}
	if (draft->in_variables)
		return variables__take_key(browser, key);
	if (key != KEY_ENTER && key != KEY_RIGHT)
		return lines__take_key(browser, key);
	draft->in_variables = true;
	return KEY_TAKEN;
}

static const char *source__hints(const struct browser *browser)
{
	if (browser->draft.is_editing)
		return "Enter keep  Esc discard";
	if (browser->draft.in_variables)
		return "Space tick  Right open  t type  Tab lines  a add  w watch  ? help  q quit";
	return "n/p next/previous  Tab variables  r return  a add  w watch  ? help  q quit";
}

const struct view source_view = { "Source", draw_function, source__take_key, source__hints };
