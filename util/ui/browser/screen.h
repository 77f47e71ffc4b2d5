/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_BROWSER_SCREEN_H
#define PERF_BROWSER_SCREEN_H

#include "util/base/arena.h"
#include "util/base/error.h"

/* The terminal, through S-Lang, which is loaded on use. Standard output is left alone. */
struct screen;

enum style {
	STYLE_PLAIN,
	STYLE_BAR,
	STYLE_CURSOR,
	STYLE_HEADING,
	STYLE_FAINT,
	STYLE_GOOD,
	STYLE_WARNING,
	STYLE_PROBLEM,
};

/* Any other key is its byte. */
enum key {
	KEY_NONE = 0,
	KEY_TAB = '\t',
	KEY_ENTER = '\r',
	KEY_ESCAPE = 27,
	KEY_BACKSPACE = 127,
	KEY_UP = 256,
	KEY_DOWN,
	KEY_LEFT,
	KEY_RIGHT,
	KEY_PAGE_UP,
	KEY_PAGE_DOWN,
	KEY_HOME,
	KEY_END,
	KEY_DELETE,
	KEY_UNKNOWN,
	KEY_HANGUP, /* the terminal has gone */
};

#define KEY_CONTROL(letter) ((letter)&0x1f)

struct box {
	int top, left, height, width;
};

/* Finds the terminal and its description, and changes nothing yet. */
struct error *screen__new(struct arena *arena, struct screen **result);

struct error *screen__enter(struct screen *screen);
void screen__leave(struct screen *screen);

/* Restores the terminal if another process entered the screen and died without leaving. */
void screen__rescue(struct screen *screen);

int screen__fd(const struct screen *screen);

/* Never waits for a key. */
int screen__read_key(struct screen *screen);

/* Starts an empty frame, at the terminal's present size. */
struct box screen__begin(struct screen *screen);
void screen__show(struct screen *screen);

/* Has the next frame written whole, over whatever another program has printed. */
void screen__forget(struct screen *screen);

/* Fills the rest of a row of @box from @column on. What lies outside the box is dropped. */
__printf(6, 7) void screen__print(struct screen *screen, struct box box, int row, int column,
				  enum style style, const char *format, ...);

/* A line across the first row of @box, with a title. */
void screen__rule(struct screen *screen, struct box box, enum style style, const char *title);

/* The text cursor is hidden unless this is called for the frame. */
void screen__place_cursor(struct screen *screen, int row, int column);

#endif
