// SPDX-License-Identifier: GPL-2.0
#include "util/ui/browser/widgets.h"

#include <string.h>
#include <sys/param.h>

#define SCROLL_MARGIN 2

static int clamp(int value, int lowest, int highest)
{
	return MAX(lowest, MIN(value, highest));
}

struct box box__cut_top(struct box *box, int height)
{
	struct box part = *box;

	part.height = clamp(height, 0, box->height);
	box->top += part.height;
	box->height -= part.height;
	return part;
}

struct box box__cut_bottom(struct box *box, int height)
{
	struct box part = *box;

	*box = box__cut_top(&part, part.height - height);
	return part;
}

struct box box__cut_left(struct box *box, int width)
{
	struct box part = *box;

	part.width = clamp(width, 0, box->width);
	box->left += part.width;
	box->width -= part.width;
	return part;
}

bool list__move(struct list *list, int key, size_t count)
{
	int page = MAX(list->height - 1, 1), cursor = list->cursor;

	if (key == KEY_UP || key == 'k')
		cursor--;
	else if (key == KEY_DOWN || key == 'j')
		cursor++;
	else if (key == KEY_PAGE_UP)
		cursor -= page;
	else if (key == KEY_PAGE_DOWN)
		cursor += page;
	else if (key == KEY_HOME || key == 'g')
		cursor = 0;
	else if (key == KEY_END || key == 'G')
		cursor = (int)count;
	else
		return false;
	list->cursor = clamp(cursor, 0, (int)count - 1);
	return true;
}

int list__fit(struct list *list, int height, size_t count)
{
	int margin = clamp((height - 1) / 2, 0, SCROLL_MARGIN);

	list->height = height;
	list->cursor = clamp(list->cursor, 0, (int)count - 1);
	list->top = clamp(list->top, list->cursor + margin - height + 1, list->cursor - margin);
	list->top = clamp(list->top, 0, (int)count - height);
	return MIN(height, (int)count - list->top);
}

void input__set(struct input *input, const char *text)
{
	strbuf__truncate(&input->text, 0);
	strbuf__add(&input->text, text);
	input->cursor = input->text.length;
}

/* Replaces the bytes from @start to @end, and puts the cursor after the new ones. */
static void input__replace(struct input *input, size_t start, size_t end, const char *text)
{
	STRBUF(tail);

	strbuf__add(&tail, strbuf__str(&input->text) + end);
	strbuf__truncate(&input->text, start);
	strbuf__add(&input->text, text);
	input->cursor = input->text.length;
	strbuf__add(&input->text, strbuf__str(&tail));
}

static bool continues_character(char byte)
{
	return (byte & 0xc0) == 0x80;
}

static size_t previous_character(const char *text, size_t at)
{
	while (at && continues_character(text[--at]))
		continue;
	return at;
}

static size_t next_character(const char *text, size_t at)
{
	while (text[at] && continues_character(text[++at]))
		continue;
	return at;
}

static size_t previous_word(const char *text, size_t at)
{
	while (at && text[at - 1] == ' ')
		at--;
	while (at && text[at - 1] != ' ')
		at--;
	return at;
}

bool input__edit(struct input *input, int key)
{
	const char *text = strbuf__str(&input->text);
	size_t at = input->cursor;

	if (key == KEY_LEFT)
		input->cursor = previous_character(text, at);
	else if (key == KEY_RIGHT)
		input->cursor = next_character(text, at);
	else if (key == KEY_HOME || key == KEY_CONTROL('A'))
		input->cursor = 0;
	else if (key == KEY_END || key == KEY_CONTROL('E'))
		input->cursor = input->text.length;
	else if (key == KEY_BACKSPACE)
		input__replace(input, previous_character(text, at), at, "");
	else if (key == KEY_DELETE)
		input__replace(input, at, next_character(text, at), "");
	else if (key == KEY_CONTROL('W'))
		input__replace(input, previous_word(text, at), at, "");
	else if (key == KEY_CONTROL('U'))
		input__replace(input, 0, at, "");
	else if (key >= ' ' && key < KEY_UP)
		input__replace(input, at, at, (char[]){ (char)key, 0 });
	else
		return false;
	return true;
}

void input__draw(const struct input *input, struct screen *screen, struct box box,
		 const char *prompt)
{
	const char *text = strbuf__str(&input->text);
	int column = (int)strlen(prompt);
	size_t start = input->cursor;

	for (; start && column < box.width - 1; column++)
		start = previous_character(text, start);
	screen__print(screen, box, 0, 0, STYLE_HEADING, "%s", prompt);
	screen__print(screen, box, 0, (int)strlen(prompt), STYLE_PLAIN, "%s", text + start);
	screen__place_cursor(screen, box.top, box.left + column);
}

/* Returns the length of the first row and moves *@text to the second. */
static int take_row(const char **text, int width)
{
	const char *row = *text;
	int length = (int)strcspn(row, "\n");

	if (length > width) {
		const char *space = memrchr(row, ' ', width + 1);

		length = space && space - row > width / 2 ? (int)(space - row) : width;
		while (length > 1 && continues_character(row[length]))
			length--;
	}
	*text += length + (row[length] == ' ' || row[length] == '\n');
	return length;
}

/* Escapes take room, so they are made before the text is broken. */
static const char *as_shown(const char *text, struct strbuf *shown)
{
	strbuf__add_printable(shown, text, "\n\t");
	for (size_t i = 0; i < shown->length; i++)
		shown->text[i] = shown->text[i] == '\t' ? ' ' : shown->text[i];
	return strbuf__str(shown);
}

int wrapped_height(const char *text, int width)
{
	int height = 0;
	STRBUF(shown);

	text = as_shown(text, &shown);
	for (; *text; height++)
		take_row(&text, MAX(width - 2, 1));
	return height;
}

void draw_wrapped(struct screen *screen, struct box *box, enum style style, const char *text)
{
	STRBUF(shown);

	text = as_shown(text, &shown);
	while (*text && box->height) {
		const char *start = text;
		int length = take_row(&text, MAX(box->width - 2, 1));
		struct box row = box__cut_top(box, 1);

		screen__print(screen, row, 0, 1, style, "%.*s", length, start);
		if (*text && !box->height)
			screen__print(screen, row, 0, MIN(length + 2, row.width - 3), style, "...");
	}
}
