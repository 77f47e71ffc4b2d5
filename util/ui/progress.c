// SPDX-License-Identifier: GPL-2.0
#include "util/ui/progress.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "util/base/clock.h"
#include "util/base/log.h"
#include "util/base/strbuf.h"
#include "util/base/string.h"

#define QUIET_MS 1000
#define REDRAW_MS 100
/* A line that wraps cannot be redrawn. */
#define MAX_WORK_LENGTH 60
#define ERASE_LINE "\r\033[K"

struct terminal_progress {
	struct progress progress;
	u64 next_draw_ms;
	bool is_shown;
};

static void draw(const char *work, u64 done, u64 total)
{
	char shortened[MAX_WORK_LENGTH + 1];
	STRBUF(line);

	snprintf(shortened, sizeof(shortened), "%s", work);
	strbuf__add(&line, ERASE_LINE);
	strbuf__add_printable(&line, shortened, "");
	if (total)
		strbuf__addf(&line, ": %.0f%%", 100.0 * (double)done / (double)total);
	else
		strbuf__addf(&line, ": %llu MB", done >> 20);
	fputs(strbuf__str(&line), stderr);
}

static void on_report(struct progress *progress, const char *work, u64 done, u64 total)
{
	struct terminal_progress *terminal = (struct terminal_progress *)progress;

	if (!work) {
		if (terminal->is_shown)
			fputs(ERASE_LINE, stderr);
		terminal->is_shown = false;
	} else if (log_level >= 0 && monotonic_ms() >= terminal->next_draw_ms) {
		draw(work, done, total);
		terminal->next_draw_ms = monotonic_ms() + REDRAW_MS;
		terminal->is_shown = true;
	}
}

struct progress *terminal_progress__new(struct arena *arena)
{
	struct terminal_progress *terminal;

	if (!isatty(STDERR_FILENO) || streq_or_null(getenv("TERM"), "dumb"))
		return NULL;
	terminal = arena__new(arena, struct terminal_progress);
	*terminal = (struct terminal_progress){ { on_report }, monotonic_ms() + QUIET_MS };
	return &terminal->progress;
}
