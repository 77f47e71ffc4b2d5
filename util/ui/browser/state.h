/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_BROWSER_STATE_H
#define PERF_BROWSER_STATE_H

#include "util/ui/browser/questions.h"
#include "util/ui/browser/widgets.h"

/* What the files of the browser share. Each view draws itself anew from this for every frame. */

struct browser;

enum key_result {
	KEY_TAKEN,
	KEY_REFUSED,
	KEY_TOO_EARLY, /* it needs an answer that has not come, and will be offered again */
};

enum view_id {
	VIEW_SEARCH,
	VIEW_SOURCE,
	VIEW_PROBES,
	VIEW_HITS,
	VIEW_COUNT
};

struct view {
	const char *name;
	void (*draw)(struct browser *browser, struct box box);
	enum key_result (*take_key)(struct browser *browser, int key);
	const char *(*hints)(const struct browser *browser); /* for the bottom row */
};

extern const struct view search_view, source_view, probes_view, hits_view;

struct search {
	struct input input;
	struct strbuf matched_text; /* what @matches are for */
	bool has_matched;
	u8 *ranks; /* of each function */
	struct strings matches;
	struct list list;
};

/* A value that the user has chosen to record. */
struct tick {
	const char *root; /* the variable with which the expression starts */
	const char *expression;
	const char *type; /* NULL for its own */
};

/* The probe that is being put together. */
struct draft {
	const char *function; /* NULL until one is opened */
	size_t definition;    /* among those of that name */
	struct list lines;
	struct list variables;
	bool in_variables;
	bool at_return;
	VEC(struct tick) ticks;
	struct strmap opened; /* expressions whose members are shown */
	const char *typed;    /* a spec written by hand, which overrides all the above */
	bool is_editing;
	struct input editor;
};

/* One add or delete that the user has made. */
struct change {
	const char *spec; /* NULL for a delete */
	struct strings events;
	struct probe_plan plan;
	bool was_forced;
};

struct browser {
	struct arena *arena;
	struct arena frame; /* released before each frame */
	const struct subject *subject;
	struct questions *questions;
	struct screen *screen;
	const struct view *views[VIEW_COUNT];
	enum view_id view;
	bool is_done;

	/* Shown until the next key. */
	const char *message;
	enum style message_style;
	bool shows_help;
	struct list help;

	struct search search;
	struct draft draft;
	struct list probes;
	const char *to_delete;	  /* the event about which the user is being asked */
	unsigned int probes_read; /* counts the reasons to read tracefs again */
	VEC(struct change) changes;
	struct hits *hits; /* NULL until a probe is watched */
};

static inline const struct answer *ask(struct browser *browser, enum question_kind kind,
				       const char *text)
{
	return questions__ask(browser->questions, kind, text);
}

/* state.c */
void browser__draw(struct browser *browser);
__printf(3, 4) void browser__say(struct browser *browser, enum style style, const char *format,
				 ...);
void browser__complain(struct browser *browser, struct error *error);
void browser__switch(struct browser *browser, enum view_id view);

/* The line that an add in this browser gave @event, or NULL. */
const struct definition *added_definition(const struct browser *browser, const char *event);

/* Shows @activity at once, before work that blocks. */
void browser__announce(struct browser *browser, const char *activity);

/* Draws that an answer is awaited or has failed, and returns true, if that is so. */
bool draw_lack_of(struct browser *browser, struct box box, const struct answer *answer);

/* help.c */
void draw_help(struct browser *browser, struct box box);
void help__take_key(struct browser *browser, int key);

/* draft.c: the source, the point and the spec are NULL while an answer is awaited. */
void draft__open(struct browser *browser, const char *function);
const struct shown_source *draft__source(const struct draft *draft, const struct answer *answer);
const char *draft__point(struct browser *browser); /* "" on a line without code */
const char *draft__spec(struct browser *browser);  /* likewise */
struct tick *draft__tick_of(struct draft *draft, const char *expression);

/* source.c */
void draw_lines(struct browser *browser, struct box box, const struct shown_source *source,
		struct list *list, enum style cursor);

/* variables.c */
void draw_variables(struct browser *browser, struct box box);
enum key_result variables__take_key(struct browser *browser, int key);

/* changes.c */
const struct change *add_spec(struct browser *browser, const char *spec);
const struct change *find_added(const struct browser *browser, const char *spec);
void delete_event(struct browser *browser, const char *event);
void print_changes(const struct browser *browser, const char *command);

/* hits.c */
void start_watching(struct browser *browser, const struct strings *events);

/* As --trace, for a spec that no event can stand for. Does nothing if that cannot help either. */
void start_tracing(struct browser *browser, const char *spec, bool is_return);

/* Counts the passes through each line of @source, or stops that. */
void toggle_counting(struct browser *browser, const struct shown_source *source);

/* NULL unless the counts are those of @source. Only then may passes_of() be called. */
const char *describe_counting(const struct browser *browser, const struct shown_source *source);
u64 passes_of(const struct browser *browser, int line);

void stop_watching(struct browser *browser);
bool is_watching(const struct browser *browser, const char *event); /* NULL for any */
void collect_hits(struct browser *browser);

#endif
