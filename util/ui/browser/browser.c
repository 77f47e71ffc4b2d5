// SPDX-License-Identifier: GPL-2.0
/* The loop of the browser. */
#include "util/ui/browser/browser.h"

#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

#include "util/base/clock.h"
#include "util/base/log.h"
#include "util/base/shell.h"
#include "util/trace/backend.h"
#include "util/ui/browser/state.h"
#include "util/ui/browser/supervisor.h"
#include "util/ui/print.h"

/* A frame waits this long for its answers, so that quick ones cause no flicker. */
#define PATIENCE_MS 8
#define IDLE_INTERVAL_MS 500

static volatile sig_atomic_t ending_signal;

/* Keys that were typed ahead of the answers that they need. */
struct key_queue {
	int keys[1024];
	size_t count;
};

static void start_search(struct browser *browser)
{
	input__set(&browser->search.input, "");
	browser__switch(browser, VIEW_SEARCH);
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
		browser__switch(browser, VIEW_PROBES);
	else if (key == 'h')
		browser__switch(browser, VIEW_HITS);
	else if (key == KEY_ESCAPE)
		browser__switch(browser, VIEW_SOURCE);
}

/* False if the key has to wait. */
static bool take_key(struct browser *browser, int key)
{
	enum key_result result = KEY_TAKEN;

	browser->message = NULL;
	if (browser->shows_help)
		help__take_key(browser, key);
	else
		result = browser->views[browser->view]->take_key(browser, key);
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
		browser__draw(browser);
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
		     is_watching(browser, NULL) ? BACKEND_INTERVAL_MS : IDLE_INTERVAL_MS);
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

	*browser = (struct browser){ .arena = arena,
				     .subject = subject,
				     .views = { &search_view, &source_view, &probes_view,
						&hits_view } };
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
