// SPDX-License-Identifier: GPL-2.0
/* The view of hits as they arrive. */
#include <sys/param.h>

#include "util/base/string.h"
#include "util/follow/every-line.h"
#include "util/trace/hit-text.h"
#include "util/trace/stand-in.h"
#include "util/trace/tracer.h"
#include "util/ui/browser/state.h"

#define KEPT_HITS 2000
#define NANOSECONDS 1e9

struct hits {
	struct arena arena;	 /* of the events that were last watched */
	struct backend *backend; /* NULL once it has stopped */
	struct tracer tracer;	 /* if it watches a spec, and not the events themselves */
	struct strings events;
	VEC(const struct definition *) definitions; /* for each event; NULL unless added here */

	const char *counted; /* the function whose lines it watches, or NULL */
	struct idmap passes; /* by line: a u64 each */

	u64 count, lost, first_time;
	bool has_gap;			/* a loss that could not be counted */
	struct strbuf lines[KEPT_HITS]; /* a ring */
	size_t written;
	bool is_paused; /* hits are then only counted */
	struct list list;
	int shift; /* columns scrolled off to the left */
};

static void release_hits(void *object)
{
	struct hits *hits = object;

	idmap__release(&hits->passes, NULL);
	arena__release(&hits->arena);
	for (size_t i = 0; i < KEPT_HITS; i++)
		strbuf__release(&hits->lines[i]);
}

/* Counts @hit, and gives the line to go on with; NULL while the view is paused. */
static struct strbuf *add_line(struct hits *hits, const struct hit *hit, const char *label,
			       const struct definition *definition)
{
	struct values values = hit__values(hit, hits->backend->stream, definition);
	struct strbuf *line;

	if (!hits->count++)
		hits->first_time = hit->sample.time;
	if (hits->is_paused)
		return NULL;
	line = &hits->lines[hits->written++ % KEPT_HITS];
	strbuf__truncate(line, 0);
	strbuf__addf(line, "%10.6f  ",
		     (double)(s64)(hit->sample.time - hits->first_time) / NANOSECONDS);
	format_hit(hit->task, label, &values, line);
	return line;
}

static struct error *on_hit(void *state, const struct hit *hit)
{
	struct hits *hits = state;
	size_t event = hit->source->index;

	add_line(hits, hit, strchr(hits->events.items[event], ':') + 1,
		 hits->definitions.items[event]);
	return NULL;
}

static void count_pass(struct hits *hits, int line)
{
	u64 *passes = idmap__get(&hits->passes, line) ?: arena__new(&hits->arena, u64);

	idmap__set(&hits->passes, line, passes);
	++*passes;
}

static void on_traced_line(void *state, const struct hit *hit, const struct call_end *end)
{
	struct hits *hits = state;
	const struct traced_event *event = meaning_of(&hits->tracer.plan, hit);
	struct strbuf *line = add_line(hits, hit, event->point->label, event->definition);

	if (hits->counted)
		count_pass(hits, line_of_place(&event->probe->place));
	if (line && end)
		format_missing_result(end, line);
}

static void count_loss(void *state, const struct loss *loss)
{
	struct hits *hits = state;

	hits->lost += loss->count;
	hits->has_gap |= !loss->count;
}

static struct error *on_lost(void *state, const struct loss *loss)
{
	count_loss(state, loss);
	return NULL;
}

static struct error *open_tracer(struct browser *browser, const char *text,
				 struct engine_choice choice)
{
	struct hits *hits = browser->hits;
	struct targets *targets = subject__open(browser->subject, &hits->arena, false);
	struct probe_spec *spec = arena__new(&hits->arena, struct probe_spec);
	struct tracer *tracer = &hits->tracer;

	*tracer = (struct tracer){ .plan = { targets->context, choice.engine == ENGINE_BPF },
				   .on_line = on_traced_line,
				   .on_lost = count_loss,
				   .state = hits };
	TRY(probe_spec__parse(&hits->arena, text, spec));
	TRY(hits->counted ?
		    plan_every_line(&tracer->plan, targets, *browser->subject->options, *spec) :
		    tracer_plan__add(&tracer->plan, targets, browser->subject->options, spec));
	TRY(engine__prepare(&choice, &tracer->plan,
			    (struct handler_options){ .takes_all_tasks = true }));
	TRY(engine__open(&choice, targets->context, &hits->backend));
	tracer->backend = hits->backend;
	return tracer__start(tracer, &(struct ring_options){});
}

static struct error *open_events(struct browser *browser, const struct strings *names)
{
	struct hits *hits = browser->hits;
	struct arena *arena = &hits->arena;
	struct context *context = subject__open(browser->subject, arena, false)->context;
	struct trace_events events = {};

	vec_for_each(name, names) {
		const char *colon = strchr(*name, ':');

		vec__push(arena, &hits->definitions, added_definition(browser, *name));
		vec__push(arena, &events,
			  (struct trace_event){ arena__strndup(arena, *name, colon - *name),
						colon + 1 });
	}
	TRY(tracefs_backend__open(context, &hits->backend));
	TRY(prepare_stand_ins(hits->backend, context, &events, hits->definitions.items));
	return tracefs_backend__attach(hits->backend, &events, &(struct ring_options){},
				       (struct stream_handlers){ on_hit, on_lost, .state = hits });
}

static void tell_losses(struct browser *browser)
{
	struct capture *capture = browser->hits->backend->capture;
	struct context *context = capture->context;
	struct strings news = {};

	while (context->notes_shown < context->notes.count)
		vec__push(&browser->frame, &news,
			  context->notes.items[context->notes_shown++].line);
	while (capture->losses_shown < capture->losses.count)
		vec__push(&browser->frame, &news,
			  capture->losses.items[capture->losses_shown++].message);
	if (news.count)
		browser__say(browser, STYLE_WARNING, "%s",
			     strings__join(&browser->frame, &news, "\n"));
}

static void reset_hits(struct browser *browser)
{
	browser__announce(browser, "Starting...");
	stop_watching(browser);
	if (!browser->hits) {
		browser->hits = arena__new(browser->arena, struct hits);
		arena__on_release(browser->arena, release_hits, browser->hits);
	}
	release_hits(browser->hits);
	memset(browser->hits, 0, sizeof(*browser->hits));
}

static struct error *remove_probes(struct hits *hits)
{
	struct backend *backend = hits->backend;

	hits->backend = NULL;
	return backend ? backend->ops->remove(backend) : NULL;
}

static void show_hits(struct browser *browser, struct error *error)
{
	if (error)
		browser__complain(browser, error__combine(error, remove_probes(browser->hits)));
	else
		browser->view = VIEW_HITS;
}

static struct error *find_engine(struct browser *browser, struct engine_choice *choice)
{
	return choose_engine(subject__open(browser->subject, browser->arena, false)->context,
			     &(struct engine_request){ browser->subject->engine }, choice);
}

/* The spec from which this browser has made just these events, or NULL. */
static const char *spec_of(const struct browser *browser, const struct strings *events)
{
	vec_for_each(change, &browser->changes) {
		if (change->spec && change->events.count == events->count &&
		    streq(change->events.items[0], events->items[0]))
			return change->spec;
	}
	return NULL;
}

/* An event keeps only what tracefs can fetch, so BPF starts from the spec. */
static struct error *open_best(struct browser *browser, const struct strings *events)
{
	const char *spec = spec_of(browser, events);
	struct engine_choice choice;
	struct error *error;

	TRY(find_engine(browser, &choice));
	if (!spec || choice.engine != ENGINE_BPF)
		return open_events(browser, events);
	error = open_tracer(browser, spec, choice);
	if (!error || browser->subject->engine == ENGINE_BPF)
		return error;
	error__ignore(error__combine(error, remove_probes(browser->hits)));
	browser->hits->tracer.backend = NULL;
	return open_events(browser, events);
}

void start_watching(struct browser *browser, const struct strings *events)
{
	reset_hits(browser);
	vec_for_each(event, events)
		vec__push(&browser->hits->arena, &browser->hits->events, *event);
	show_hits(browser, open_best(browser, events));
}

void start_tracing(struct browser *browser, const char *spec, bool is_return)
{
	struct engine_choice choice;

	if (error__ignore(find_engine(browser, &choice)) ||
	    (choice.engine != ENGINE_BPF && !is_return))
		return;
	reset_hits(browser);
	browser->message = NULL;
	vec__push(&browser->hits->arena, &browser->hits->events, spec);
	show_hits(browser, open_tracer(browser, spec, choice));
}

static bool counts(const struct browser *browser, const struct shown_source *source)
{
	return browser->hits && streq_or_null(browser->hits->counted, source->entry);
}

void toggle_counting(struct browser *browser, const struct shown_source *source)
{
	struct engine_choice choice;
	struct error *error;

	if (counts(browser, source) && is_watching(browser, NULL)) {
		stop_watching(browser);
		return;
	}
	reset_hits(browser);
	browser->message = NULL;
	browser->hits->counted = arena__strdup(&browser->hits->arena, source->entry);
	vec__push(&browser->hits->arena, &browser->hits->events, browser->hits->counted);
	error = find_engine(browser, &choice) ?: open_tracer(browser, source->entry, choice);
	if (!error)
		return;
	browser->hits->counted = NULL;
	browser__complain(browser, error__combine(error, remove_probes(browser->hits)));
}

const char *describe_counting(const struct browser *browser, const struct shown_source *source)
{
	if (!counts(browser, source))
		return NULL;
	if (browser->hits->lost || browser->hits->has_gap)
		return "hits were lost, so the counts are too low";
	return is_watching(browser, NULL) ? "counting: s stops" : "counted";
}

u64 passes_of(const struct browser *browser, int line)
{
	const u64 *passes = idmap__get(&browser->hits->passes, line);

	return passes ? *passes : 0;
}

void stop_watching(struct browser *browser)
{
	struct hits *hits = browser->hits;
	struct error *error;

	if (!is_watching(browser, NULL))
		return;
	error__ignore(hits->tracer.backend ? tracer__stop(&hits->tracer) :
					     hits->backend->ops->detach(hits->backend));
	tell_losses(browser);
	error = remove_probes(hits);
	browser->probes_read++;
	if (error)
		browser__complain(browser, error);
}

bool is_watching(const struct browser *browser, const char *event)
{
	const struct hits *hits = browser->hits;

	return hits && hits->backend && (!event || strings__contains(&hits->events, event));
}

void collect_hits(struct browser *browser)
{
	struct backend *backend;
	struct error *error;

	if (!is_watching(browser, NULL))
		return;
	backend = browser->hits->backend;
	error = backend->ops->poll(backend, true);
	if (error || !backend->ops->has_events(backend))
		stop_watching(browser);
	else
		tell_losses(browser);
	if (error)
		browser__complain(browser, error);
}

static const char *hits_title(struct browser *browser, const struct hits *hits)
{
	STRBUF(title);

	strbuf__addf(&title, "%llu hit%s", hits->count, hits->count == 1 ? "" : "s");
	if (hits->lost)
		strbuf__addf(&title, ", %llu lost", hits->lost);
	if (hits->has_gap)
		strbuf__add(&title, ", incomplete");
	if (!hits->backend || hits->is_paused)
		strbuf__add(&title, hits->backend ? " (paused)" : " (stopped)");
	return arena__printf(&browser->frame, "%s: %s", title.text,
			     strings__join(&browser->frame, &hits->events, ", "));
}

static void draw_hits(struct browser *browser, struct box box)
{
	struct hits *hits = browser->hits;
	size_t kept = hits ? MIN(hits->written, KEPT_HITS) : 0;
	int rows;

	screen__rule(browser->screen, box__cut_top(&box, 1), STYLE_HEADING,
		     hits ? hits_title(browser, hits) : "Hits");
	if (!kept) {
		draw_wrapped(browser->screen, &box, STYLE_FAINT,
			     is_watching(browser, NULL) ? "Waiting for hits..." :
							  "w in Source or Probes watches a probe.");
		return;
	}
	if (!hits->is_paused)
		hits->list.cursor = (int)kept - 1;
	rows = list__fit(&hits->list, box.height, kept);
	for (int row = 0; row < rows; row++) {
		int item = hits->list.top + row;
		const struct strbuf *line = &hits->lines[(hits->written - kept + item) % KEPT_HITS];

		screen__print(browser->screen, box, row, 0,
			      hits->is_paused && item == hits->list.cursor ? STYLE_CURSOR :
									     STYLE_PLAIN,
			      "%s", line->text + MIN((size_t)hits->shift, line->length));
	}
}

static void clear_hits(struct hits *hits)
{
	hits->written = hits->count = hits->lost = 0;
	idmap__release(&hits->passes, NULL);
}

static enum key_result hits__take_key(struct browser *browser, int key)
{
	struct hits *hits = browser->hits;

	if (!hits)
		return KEY_REFUSED;
	if (key == ' ')
		hits->is_paused = !hits->is_paused;
	else if (key == 'c')
		clear_hits(hits);
	else if (key == 's')
		stop_watching(browser);
	else if (key == KEY_LEFT || key == KEY_RIGHT)
		hits->shift = MAX(hits->shift + (key == KEY_RIGHT ? 20 : -20), 0);
	else if (list__move(&hits->list, key, MIN(hits->written, KEPT_HITS)))
		hits->is_paused = key != KEY_END && key != 'G';
	else
		return KEY_REFUSED;
	return KEY_TAKEN;
}

static const char *hits__hints(const struct browser *browser __maybe_unused)
{
	return "Space pause  arrows scroll  c clear  s stop  l probes  Esc back  ? help  q quit";
}

const struct view hits_view = { "Hits", draw_hits, hits__take_key, hits__hints };
