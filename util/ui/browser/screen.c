// SPDX-License-Identifier: GPL-2.0
#include "util/ui/browser/screen.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <slang.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <termios.h>
#include <unistd.h>

#include "util/base/dynlib.h"
#include "util/base/strbuf.h"
#include "util/ui/terminal.h"

/* How long the rest of a key's sequence may follow its Escape. */
#define ESCAPE_DELAY_MS 25

/* clang-format off */
#define FOR_EACH_SLANG_SYMBOL(X)							\
	X(SLang_TT_Read_FD) X(SLang_TT_Write_FD) X(SLang_getkey) X(SLang_init_tty)	\
	X(SLang_input_pending) X(SLang_reset_tty) X(SLang_set_error) X(SLang_ungetkey)	\
	X(SLkp_getkey) X(SLkp_init) X(SLsmg_cls) X(SLsmg_draw_hline) X(SLsmg_erase_eos)	\
	X(SLsmg_gotorc) X(SLsmg_init_smg) X(SLsmg_refresh) X(SLsmg_reinit_smg)		\
	X(SLsmg_reset_smg) X(SLsmg_set_color) X(SLsmg_touch_screen)			\
	X(SLsmg_write_nstring) X(SLtt_Screen_Cols) X(SLtt_Screen_Rows)			\
	X(SLtt_Use_Ansi_Colors) X(SLtt_add_color_attribute) X(SLtt_flush_output)	\
	X(SLtt_initialize) X(SLtt_set_color) X(SLtt_set_cursor_visibility)		\
	X(SLtt_set_mono) X(SLtt_tgetstr) X(SLtt_write_string) X(SLutf8_enable)
/* clang-format on */
#define DECLARE(symbol) DYNLIB_POINTER(symbol);
#define BIND(symbol) DYNLIB_BIND(screen, symbol),

struct screen {
	FOR_EACH_SLANG_SYMBOL(DECLARE)
	int fd;
	struct termios original;
	bool *is_entered; /* shared with the process that may have to rescue the terminal */
	struct box size;
	int cursor_row, cursor_column;
};

static const struct look {
	const char *foreground, *background;
	SLtt_Char_Type in_color, in_mono;
} looks[] = {
	[STYLE_PLAIN] = { "default", "default" },
	[STYLE_BAR] = { "white", "blue", 0, SLTT_REV_MASK },
	[STYLE_CURSOR] = { "black", "cyan", 0, SLTT_REV_MASK },
	[STYLE_HEADING] = { "default", "default", SLTT_BOLD_MASK, SLTT_BOLD_MASK },
	[STYLE_FAINT] = { "gray", "default" },
	[STYLE_GOOD] = { "green", "default" },
	[STYLE_WARNING] = { "brown", "default" },
	[STYLE_PROBLEM] = { "red", "default", SLTT_BOLD_MASK, SLTT_BOLD_MASK },
};

static void choose_looks(struct screen *screen)
{
	if (!color_is_wanted())
		*screen->SLtt_Use_Ansi_Colors = 0;
	for (int style = 0; style < (int)ARRAY_SIZE(looks); style++) {
		const struct look *look = &looks[style];

		screen->SLtt_set_color(style, NULL, (char *)look->foreground,
				       (char *)look->background);
		screen->SLtt_add_color_attribute(style, look->in_color);
		screen->SLtt_set_mono(style, NULL, look->in_mono);
	}
}

struct error *screen__new(struct arena *arena, struct screen **result)
{
	struct screen *screen = arena__new(arena, struct screen);
	const struct dynlib_binding bindings[] = { FOR_EACH_SLANG_SYMBOL(BIND) };
	char *type = getenv("TERM");

	screen->fd = isatty(STDIN_FILENO) ? open("/dev/tty", O_RDWR | O_CLOEXEC) : -1;
	if (screen->fd < 0 || tcgetattr(screen->fd, &screen->original))
		return error__new(ENOTTY,
				  "--tui needs a terminal. In a script, use -F, -L, -V and -a.");
	TRY(dynlib__load("libslang.so.2", bindings, ARRAY_SIZE(bindings)));
	*screen->SLang_TT_Read_FD = *screen->SLang_TT_Write_FD = screen->fd;
	screen->SLutf8_enable(-1);
	if (!type || screen->SLtt_initialize(type) || !screen->SLtt_tgetstr("cm") ||
	    screen->SLkp_init())
		return error__new(ENOTTY,
				  "--tui cannot draw on a terminal of type '%s'. Try TERM=xterm.",
				  type ?: "");
	choose_looks(screen);
	screen->is_entered =
		mmap(NULL, sizeof(bool), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
	if (screen->is_entered == MAP_FAILED)
		return error__errno(errno, "Failed to set up the screen");
	*result = screen;
	return NULL;
}

/* True if it has changed. A serial line has no size, and gets the classic one. */
static bool measure(struct screen *screen)
{
	struct box old = screen->size;
	struct winsize size = {};

	ioctl(screen->fd, TIOCGWINSZ, &size);
	*screen->SLtt_Screen_Rows = screen->size.height = size.ws_row ?: 24;
	*screen->SLtt_Screen_Cols = screen->size.width = size.ws_col ?: 80;
	return old.height != screen->size.height || old.width != screen->size.width;
}

struct error *screen__enter(struct screen *screen)
{
	measure(screen);
	*screen->is_entered = true;
	*screen->SLang_TT_Read_FD = screen->fd;
	if (screen->SLang_init_tty(KEY_CONTROL('C'), 0, 0) || screen->SLsmg_init_smg()) {
		screen__leave(screen);
		return error__new(EIO, "Failed to take over the terminal.");
	}
	return NULL;
}

void screen__leave(struct screen *screen)
{
	screen->SLtt_set_cursor_visibility(1);
	screen->SLsmg_reset_smg();
	screen->SLang_reset_tty();
	*screen->is_entered = false;
}

void screen__rescue(struct screen *screen)
{
	/* No attributes, a visible cursor, the normal keypad, the normal screen. */
	static const char *const capabilities[] = { "me", "ve", "ke", "te" };

	if (!*screen->is_entered)
		return;
	for (size_t i = 0; i < ARRAY_SIZE(capabilities); i++)
		screen->SLtt_write_string(screen->SLtt_tgetstr((char *)capabilities[i]) ?: "");
	screen->SLtt_flush_output();
	tcsetattr(screen->fd, TCSAFLUSH, &screen->original);
}

int screen__fd(const struct screen *screen)
{
	return screen->fd;
}

static int translate_key(int code)
{
	static const int keys[][2] = {
		{ SL_KEY_UP, KEY_UP },	       { SL_KEY_DOWN, KEY_DOWN },
		{ SL_KEY_LEFT, KEY_LEFT },     { SL_KEY_RIGHT, KEY_RIGHT },
		{ SL_KEY_PPAGE, KEY_PAGE_UP }, { SL_KEY_NPAGE, KEY_PAGE_DOWN },
		{ SL_KEY_HOME, KEY_HOME },     { SL_KEY_END, KEY_END },
		{ SL_KEY_DELETE, KEY_DELETE }, { SL_KEY_BACKSPACE, KEY_BACKSPACE },
		{ SL_KEY_ENTER, KEY_ENTER },   { SL_KEY_F(1), '?' },
		{ '\b', KEY_BACKSPACE },       { '\n', KEY_ENTER },
		{ KEY_CONTROL('P'), KEY_UP },  { KEY_CONTROL('N'), KEY_DOWN },
	};

	for (size_t i = 0; i < ARRAY_SIZE(keys); i++) {
		if (keys[i][0] == code)
			return keys[i][1];
	}
	return code > 0 && code < 256 ? code : KEY_UNKNOWN;
}

/* The tail of a sequence such as "\e[1;5A" or "\e[23~" must not be taken for commands. */
static void skip_unknown_sequence(struct screen *screen)
{
	screen->SLang_set_error(0);
	while (screen->SLang_input_pending(0) > 0)
		screen->SLang_getkey();
}

/* S-Lang would wait for ever after an Escape on its own. */
static int read_sequence(struct screen *screen)
{
	unsigned int next;
	int key;

	if (screen->SLang_input_pending(-ESCAPE_DELAY_MS) <= 0)
		return KEY_ESCAPE;
	next = screen->SLang_getkey();
	screen->SLang_ungetkey(next);
	if (next != '[' && next != 'O')
		return KEY_ESCAPE;
	screen->SLang_ungetkey(KEY_ESCAPE);
	key = translate_key(screen->SLkp_getkey());
	if (key == KEY_UNKNOWN)
		skip_unknown_sequence(screen);
	return key;
}

int screen__read_key(struct screen *screen)
{
	struct pollfd terminal = { .fd = screen->fd };
	unsigned int byte;

	if (poll(&terminal, 1, 0) > 0)
		return KEY_HANGUP;
	if (screen->SLang_input_pending(0) <= 0)
		return KEY_NONE;
	byte = screen->SLang_getkey();
	if (byte == SLANG_GETKEY_ERROR)
		return KEY_HANGUP;
	return byte == KEY_ESCAPE ? read_sequence(screen) : translate_key((int)byte);
}

struct box screen__begin(struct screen *screen)
{
	if (measure(screen)) {
		screen->SLsmg_reinit_smg();
		screen->SLsmg_cls();
	}
	screen->SLsmg_set_color(STYLE_PLAIN);
	screen->SLsmg_gotorc(0, 0);
	screen->SLsmg_erase_eos();
	screen->cursor_row = -1;
	return screen->size;
}

void screen__show(struct screen *screen)
{
	if (screen->cursor_row >= 0)
		screen->SLsmg_gotorc(screen->cursor_row, screen->cursor_column);
	else
		screen->SLsmg_gotorc(screen->size.height - 1, 0);
	screen->SLtt_set_cursor_visibility(screen->cursor_row >= 0);
	screen->SLsmg_refresh();
}

void screen__forget(struct screen *screen)
{
	screen->SLsmg_touch_screen();
}

void screen__print(struct screen *screen, struct box box, int row, int column, enum style style,
		   const char *format, ...)
{
	STRBUF(text);
	STRBUF(safe);
	va_list args;

	if (row < 0 || row >= box.height || column < 0 || column >= box.width)
		return;
	va_start(args, format);
	strbuf__vaddf(&text, format, args);
	va_end(args);
	strbuf__add_printable(&safe, strbuf__str(&text), "");
	screen->SLsmg_set_color(style);
	screen->SLsmg_gotorc(box.top + row, box.left + column);
	screen->SLsmg_write_nstring((char *)strbuf__str(&safe), box.width - column);
}

void screen__rule(struct screen *screen, struct box box, enum style style, const char *title)
{
	int width = (int)strlen(title) + 3;

	if (box.height < 1 || box.width < 1)
		return;
	screen->SLsmg_set_color(STYLE_FAINT);
	screen->SLsmg_gotorc(box.top, box.left);
	screen->SLsmg_draw_hline(box.width);
	box.width = width < box.width ? width : box.width;
	if (*title)
		screen__print(screen, box, 0, 1, style, " %s", title);
}

void screen__place_cursor(struct screen *screen, int row, int column)
{
	screen->cursor_row = row;
	screen->cursor_column = column;
}
