// SPDX-License-Identifier: GPL-2.0
/* The loop of the browser, and the parts of the screen that all views share. */
#include "util/ui/browser/browser.h"

#include <poll.h>
#include <signal.h>
#include <sys/param.h>
#include <unistd.h>

#include "util/base/clock.h"
#include "util/base/log.h"
#include "util/base/shell.h"
#include "util/base/string.h"
#include "util/trace/watch.h"
#include "util/ui/browser/state.h"
#include "util/ui/browser/supervisor.h"
#include "util/ui/print.h"
#include "util/ui/terminal.h"

/* A frame waits this long for its answers, so that quick ones cause no flicker. */
#define PATIENCE_MS 8
#define IDLE_INTERVAL_MS 500

static const struct view *const views[] = { &search_view, &source_view, &probes_view, &hits_view };

static volatile sig_atomic_t ending_signal;

/* Keys that were typed ahead of the answers that they need. */
struct key_queue {
	int keys[1024];
	size_t count;
};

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

void browser__switch(struct browser *browser, const struct view *view)
{
	if (view == &source_view && !browser->draft.function)
		view = &search_view;
	if (view == &probes_view)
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

	for (size_t i = 0; i < ARRAY_SIZE(views); i++) {
		bool is_shown = views[i] == browser->view;

		screen__print(browser->screen, box, 0, column, is_shown ? STYLE_CURSOR : STYLE_BAR,
			      is_shown ? "[%s]" : " %s", views[i]->name);
		column += (int)strlen(views[i]->name) + 2;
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

static void draw(struct browser *browser)
{
	struct box box = screen__begin(browser->screen);
	struct box hints;

	arena__release(&browser->frame);
	draw_title(browser, box__cut_top(&box, 1));
	hints = box__cut_bottom(&box, 1);
	if (browser->shows_help)
		draw_help(browser, box);
	else
		browser->view->draw(browser, box);
	if (browser->message)
		draw_message(browser, box);
	screen__print(browser->screen, hints, 0, 0, STYLE_BAR, " %s",
		      browser->shows_help ? "Up/Down scroll  any other key: back" :
					    browser->view->hints(browser));
}

void browser__announce(struct browser *browser, const char *activity)
{
	browser->message = activity;
	browser->message_style = STYLE_PLAIN;
	draw(browser);
	screen__show(browser->screen);
	browser->message = NULL;
}

static void start_search(struct browser *browser)
{
	input__set(&browser->search.input, "");
	browser__switch(browser, &search_view);
}

static void take_common_key(struct browser *browser, int key)
{
	if (key == '?')
		browser->shows_help = true;
	else if (key == 'q')
		browser->is_done = true;
	else if (key == '/')
		start_search(browser);
	else if (key == 'l')
		browser__switch(browser, &probes_view);
	else if (key == 'h')
		browser__switch(browser, &hits_view);
	else if (key == KEY_ESCAPE)
		browser__switch(browser, &source_view);
}

/* False if the key has to wait. */
static bool take_key(struct browser *browser, int key)
{
	enum key_result result = KEY_TAKEN;

	browser->message = NULL;
	if (browser->shows_help)
		help__take_key(browser, key);
	else
		result = browser->view->take_key(browser, key);
	if (result == KEY_REFUSED)
		take_common_key(browser, key);
	return result != KEY_TOO_EARLY;
}

static void take_queued_keys(struct browser *browser, struct key_queue *queue)
{
	size_t taken = 0;

	while (taken < queue->count && !browser->is_done && take_key(browser, queue->keys[taken]))
		taken++;
	queue->count -= taken;
	memmove(queue->keys, queue->keys + taken, queue->count * sizeof(*queue->keys));
}

static void suspend(struct browser *browser)
{
	screen__leave(browser->screen);
	kill(0, SIGTSTP);
	browser->is_done = error__ignore(screen__enter(browser->screen));
}

static void read_keys(struct browser *browser, struct key_queue *queue)
{
	int key;

	while (!browser->is_done && (key = screen__read_key(browser->screen))) {
		if (key == KEY_HANGUP)
			browser->is_done = true;
		else if (key == KEY_CONTROL('Z'))
			suspend(browser);
		else if (key == KEY_CONTROL('L'))
			screen__forget(browser->screen);
		else if (queue->count < ARRAY_SIZE(queue->keys))
			queue->keys[queue->count++] = key;
	}
}

/* Returns the descriptor of an answer that did not come in time, or -1. */
static int make_frame(struct browser *browser, struct key_queue *queue)
{
	struct pollfd answer = { .events = POLLIN };
	u64 start = monotonic_ms();
	int left;

	do {
		questions__collect(browser->questions);
		take_queued_keys(browser, queue);
		draw(browser);
		answer.fd = questions__pursue(browser->questions);
		left = PATIENCE_MS - (int)(monotonic_ms() - start);
	} while (answer.fd >= 0 && left > 0 && poll(&answer, 1, left) > 0);
	screen__show(browser->screen);
	return answer.fd;
}

static void run(struct browser *browser)
{
	struct pollfd awaited[] = { { screen__fd(browser->screen), POLLIN }, { -1, POLLIN } };
	struct key_queue queue = {};

	while (!browser->is_done && !ending_signal) {
		awaited[1].fd = make_frame(browser, &queue);
		if (browser->is_done)
			break;
		/* A signal ends the wait; the timeout is for one that came just before it. */
		poll(awaited, ARRAY_SIZE(awaited),
		     is_watching(browser, NULL) ? WATCH_INTERVAL_MS : IDLE_INTERVAL_MS);
		read_keys(browser, &queue);
		collect_hits(browser);
	}
}

static void on_signal(int number)
{
	if (number != SIGWINCH)
		ending_signal = number;
}

static void handle_signals(void (*handler)(int number))
{
	static const int signals[] = { SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGWINCH };

	for (size_t i = 0; i < ARRAY_SIZE(signals); i++)
		sigaction(signals[i], &(struct sigaction){ .sa_handler = handler }, NULL);
}

static void print_commands(struct browser *browser, const char *command)
{
	const char *spec = browser->draft.function ? draft__spec(browser) : NULL;
	STRBUF(quoted);

	print_changes(browser, command);
	if (browser->changes.count || !spec || !*spec)
		return;
	shell__quote(&quoted, spec);
	print_line(stdout, "%s -a %s", command, quoted.text);
}

static void release_browser(void *object)
{
	struct browser *browser = object;

	arena__release(&browser->frame);
	strbuf__release(&browser->search.input.text);
	strbuf__release(&browser->search.matched_text);
	strbuf__release(&browser->draft.editor.text);
}

struct error *browse(const struct subject *subject, const char *function, const char *command)
{
	struct arena *arena = subject->targets->context->arena;
	struct browser *browser = arena__new(arena, struct browser);

	*browser = (struct browser){ .arena = arena, .subject = subject, .view = &search_view };
	arena__on_release(arena, release_browser, browser);
	TRY(screen__new(arena, &browser->screen));
	TRY(questions__new(arena, subject, &browser->questions));
	TRY(continue_supervised(browser->screen));
	handle_signals(on_signal);
	TRY(screen__enter(browser->screen));
	/* What -v prints would land in the middle of the screen. */
	log_level = MIN(log_level, 0);
	input__set(&browser->search.input, function);
	if (*function && !is_glob(function))
		draft__open(browser, function);
	run(browser);
	stop_watching(browser);
	screen__leave(browser->screen);
	handle_signals(SIG_DFL);
	print_commands(browser, command);
	fflush(stdout);
	if (ending_signal && ending_signal != SIGINT)
		raise(ending_signal);
	/* Nobody wants to wait for a download whose result will never be shown. */
	if (!questions__finish(browser->questions))
		_exit(finish_output(0));
	return NULL;
}
