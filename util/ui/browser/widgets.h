/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_BROWSER_WIDGETS_H
#define PERF_BROWSER_WIDGETS_H

#include "util/base/strbuf.h"
#include "util/ui/browser/screen.h"

/* Each takes rows or columns off @box and returns them. */
struct box box__cut_top(struct box *box, int height);
struct box box__cut_bottom(struct box *box, int height);
struct box box__cut_left(struct box *box, int width);

/* The position in a scrolling list. */
struct list {
	int cursor;
	int top;    /* the first item in view */
	int height; /* when it was last drawn */
};

/* False if @key is not one that moves. */
bool list__move(struct list *list, int key, size_t count);

/* Scrolls the cursor into view. Returns the number of rows to draw. */
int list__fit(struct list *list, int height, size_t count);

/* One line of input. */
struct input {
	struct strbuf text;
	size_t cursor;
};

void input__set(struct input *input, const char *text);

/* False if @key is not one that edits. */
bool input__edit(struct input *input, int key);
void input__draw(const struct input *input, struct screen *screen, struct box box,
		 const char *prompt);

/* Breaks @text at spaces and newlines. */
int wrapped_height(const char *text, int width);

/* Takes the rows that it fills off @box, and ends in "..." if they are too few. */
void draw_wrapped(struct screen *screen, struct box *box, enum style style, const char *text);

#endif
