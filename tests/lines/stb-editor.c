// SPDX-License-Identifier: GPL-2.0
/* Types at random into the text editor of libstb-dev. */
#include <stdio.h>
#include <string.h>

#define STB_TEXTEDIT_CHARTYPE char
#define STB_TEXTEDIT_UNDOCHARCOUNT 24
#define STB_TEXTEDIT_UNDOSTATECOUNT 8
#include <stb/stb_textedit.h>

#define KEYS 16

struct page {
	int length;
	char text[4096];
};

static void lay_out(StbTexteditRow *row, const struct page *page, int start)
{
	const char *end = memchr(page->text + start, '\n', page->length - start);
	int count = end ? (int)(end + 1 - page->text) - start : page->length - start;

	*row = (StbTexteditRow){ 0, (float)count, 1, 0, 1, count };
}

static void splice(struct page *page, int at, int removed, const char *text, int added)
{
	memmove(page->text + at + added, page->text + at + removed, page->length - at - removed);
	memcpy(page->text + at, text, added);
	page->length += added - removed;
}

#define STB_TEXTEDIT_DELETECHARS(page, at, count) splice(page, at, count, "", 0)
#define STB_TEXTEDIT_GETCHAR(page, at) ((page)->text[at])
#define STB_TEXTEDIT_GETWIDTH(page, start, at) 1.0F
#define STB_TEXTEDIT_INSERTCHARS(page, at, text, count) (splice(page, at, 0, text, count), 1)
#define STB_TEXTEDIT_IS_SPACE(character) ((character) == ' ')
#define STB_TEXTEDIT_KEYTOTEXT(key) ((key) < 128 ? (key) : -1)
#define STB_TEXTEDIT_LAYOUTROW lay_out
#define STB_TEXTEDIT_NEWLINE '\n'
#define STB_TEXTEDIT_STRING struct page
#define STB_TEXTEDIT_STRINGLEN(page) ((page)->length)

#define STB_TEXTEDIT_K_LEFT 256
#define STB_TEXTEDIT_K_RIGHT 257
#define STB_TEXTEDIT_K_UP 258
#define STB_TEXTEDIT_K_DOWN 259
#define STB_TEXTEDIT_K_PGUP 260
#define STB_TEXTEDIT_K_PGDOWN 261
#define STB_TEXTEDIT_K_LINESTART 262
#define STB_TEXTEDIT_K_LINEEND 263
#define STB_TEXTEDIT_K_TEXTSTART 264
#define STB_TEXTEDIT_K_TEXTEND 265
#define STB_TEXTEDIT_K_DELETE 266
#define STB_TEXTEDIT_K_BACKSPACE 267
#define STB_TEXTEDIT_K_UNDO 268
#define STB_TEXTEDIT_K_REDO 269
#define STB_TEXTEDIT_K_WORDLEFT 270
#define STB_TEXTEDIT_K_WORDRIGHT 271
#define STB_TEXTEDIT_K_SHIFT 512

#define STB_TEXTEDIT_IMPLEMENTATION
#include <stb/stb_textedit.h>

int main(int argc, char **argv)
{
	static struct page page;
	STB_TexteditState state;
	unsigned int seed = argc;

	stb_textedit_initialize_state(&state, argc - 1);
	state.row_count_per_page = 2;
	for (int i = 0; i < 300; i++) {
		int choice = (int)((seed = seed * 1103515245 + 12345) >> 16) % 64;

		if (choice < 2 * KEYS)
			stb_textedit_key(&page, &state,
					 STB_TEXTEDIT_K_LEFT + choice / 2 +
						 choice % 2 * STB_TEXTEDIT_K_SHIFT);
		else if (choice < 36)
			stb_textedit_click(&page, &state, (float)(i % 7), (float)(i % 4));
		else if (choice < 38)
			stb_textedit_drag(&page, &state, (float)(i % 5), (float)(i % 3));
		else if (choice < 40)
			stb_textedit_cut(&page, &state);
		else if (choice < 48)
			stb_textedit_paste(&page, &state, "one two\nthree ", 14);
		else
			stb_textedit_key(&page, &state, "ab \n"[choice % 4]);
	}
	printf("%.*s\n", page.length, page.text);
	return 0;
}
