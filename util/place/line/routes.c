// SPDX-License-Identifier: GPL-2.0
#include "util/place/line/routes.h"

#include "util/base/string.h"

/* At worst, the routes take memory in proportion to the square of the number of stops. */
#define MAX_STOPS 4000

/* Most searches end a few stops from their start, so their results are kept in chunks. */
#define CHUNK_SIZE 32

static u32 stop_of(const struct route_level *level, int line)
{
	return level->first_stop + (line - level->statements.first);
}

/* The line that calls the inner level has two stops: one before the call, and this one after it. */
static u32 stop_after_call(const struct route_level *level)
{
	return stop_of(level, level->statements.exit) + 1;
}

static void connect(struct routes *routes, u32 from, u32 to)
{
	vec__push(routes->arena, &routes->stops.items[from].next, to);
}

/* The lines of @file that the body has code or a label of, in any of its copies. */
static struct line_numbers compiled_lines(struct arena *arena, struct body *body, const char *file)
{
	struct line_numbers lines = {};

	vec_for_each(row, &body->rows) {
		if (streq_or_null(row->line.file, file))
			vec__push(arena, &lines, row->line.number);
	}
	vec_for_each(label, &body->labels) {
		if (streq_or_null(label->file, file))
			vec__push(arena, &lines, label->number);
	}
	return lines;
}

static bool read_level(struct route_level *level, struct arena *arena, struct sources *sources,
		       struct body *body)
{
	struct source_line start = level->copy->start;
	struct line_numbers compiled;

	if (!start.file || ends_with(start.file, ".rs") || ends_with(start.file, ".go") ||
	    function_copy__is_lambda(level->copy))
		return false;
	compiled = compiled_lines(arena, body, start.file);
	return read_function_tokens(arena, sources__get(sources, start.file), start.number,
				    &compiled, &level->tokens) &&
	       statements__parse(&level->statements, arena, &level->tokens, start.number,
				 dwarf_diename(&level->copy->die) ?: "");
}

static struct stop *stop_before(struct routes *routes, const struct route_level *level,
				const struct line_edge *edge)
{
	return &routes->stops.items[edge->from == level->call_line ? stop_after_call(level) :
								     stop_of(level, edge->from)];
}

static bool add_level(struct routes *routes, struct route_level *level)
{
	struct arena *arena = routes->arena;

	level->first_stop = routes->stops.count;
	if (stop_after_call(level) >= MAX_STOPS)
		return false;
	while (routes->stops.count <= stop_after_call(level))
		vec__push(arena, &routes->stops, (struct stop){});
	vec_for_each(edge, &level->statements.edges)
		vec__push(arena, &stop_before(routes, level, edge)->next, stop_of(level, edge->to));
	vec_for_each(edge, &level->statements.shortcuts) {
		if (!edge->skipped || (edge->skipped != level->call_line &&
				       stop_of(level, edge->skipped) != routes->counted))
			vec__push(arena, &stop_before(routes, level, edge)->shortcuts,
				  stop_of(level, edge->to));
	}
	vec__push(arena, &routes->levels, *level);
	return true;
}

/* The statement of @caller that calls @callee once in each pass; 0 if there is none. */
static int sure_call_line(const struct route_level *caller, struct function_copy *callee)
{
	const char *name = dwarf_diename(&callee->die) ?: "";

	vec_for_each(word, &caller->statements.run_once) {
		if (word->line == callee->called.number && token__is(word, name) &&
		    streq_or_null(callee->called.file, caller->copy->start.file))
			return statements__start_of(&caller->statements, word->line);
	}
	return 0;
}

/* clang drops all record of a copy whose code it has merged with another's. */
static bool has_lost_call(const struct route_level *caller, struct function_copy *callee,
			  struct body *body)
{
	const char *name = dwarf_diename(&callee->die) ?: "";

	vec_for_each(word, &caller->tokens) {
		int line = statements__start_of(&caller->statements, word->line);
		bool has_trace = line <= caller->statements.first || !token__is(word, name);

		for (size_t i = 0; !has_trace && i < body->rows.count; i++) {
			struct source_line at = body->rows.items[i].line;

			has_trace = statements__start_of(&caller->statements, at.number) == line &&
				    streq_or_null(at.file, caller->copy->start.file);
		}
		if (!has_trace)
			return true;
	}
	return false;
}

static void add_callers(struct routes *routes, struct sources *sources, struct body *body)
{
	for (;;) {
		struct route_level callee = routes->levels.items[routes->levels.count - 1];
		struct route_level caller = { callee.copy->caller };
		u32 entry = stop_of(&callee, callee.statements.first);
		u32 exit = stop_of(&callee, callee.statements.exit);

		if (caller.copy) {
			caller.copy = caller.copy->whole;
			if (read_level(&caller, routes->arena, sources, body)) {
				caller.call_line = sure_call_line(&caller, callee.copy);
				routes->has_lost_call |= body__is_vague(body) &&
							 has_lost_call(&caller, callee.copy, body);
			}
		}
		if (!caller.call_line || !add_level(routes, &caller)) {
			connect(routes, START_STOP, entry);
			connect(routes, exit, END_STOP);
			return;
		}
		connect(routes, stop_of(&caller, caller.call_line), entry);
		connect(routes, exit, stop_after_call(&caller));
	}
}

bool routes__open(struct routes *routes, struct arena *arena, struct sources *sources,
		  struct body *body, struct function_copy *copy, struct source_line line)
{
	struct route_level level = { copy };

	*routes = (struct routes){ arena };
	if (!streq_or_null(line.file, copy->start.file) ||
	    !read_level(&level, arena, sources, body) ||
	    statements__start_of(&level.statements, line.number) != line.number)
		return false;
	while (routes->stops.count < FIRST_LINE_STOP)
		vec__push(arena, &routes->stops, (struct stop){});
	routes->counted = FIRST_LINE_STOP + line.number - level.statements.first;
	if (!add_level(routes, &level))
		return false;
	add_callers(routes, sources, body);
	/* An inlined copy may be entered again with no sign of its caller in between. */
	routes->stops.items[END_STOP].is_visible = true;
	if (routes__outermost(routes)->caller)
		vec__push(arena, &routes->stops.items[END_STOP].shortcuts, START_STOP);
	vec_for_each(stop, &routes->stops)
		routes->has_shortcuts |= stop->shortcuts.count > 0;
	return true;
}

bool routes__counts_a_loop(const struct routes *routes)
{
	vec_for_each(next, &routes->stops.items[routes->counted].next) {
		if (*next == routes->counted)
			return true;
	}
	return false;
}

bool routes__counts_a_loop_head(const struct routes *routes)
{
	const struct route_level *level = routes->levels.items;

	vec_for_each(edge, &level->statements.edges) {
		if (edge->from > edge->to && stop_of(level, edge->to) == routes->counted)
			return true;
	}
	return false;
}

/* Where a search may pass: the stops from @first to @last, but for @avoided. */
struct stop_range {
	u32 first, last, avoided;
};

static bool leads_to(const struct routes *routes, u32 from, u32 to, struct stop_range range)
{
	struct flow_indexes pending = {};
	ARENA(scratch);
	bool *seen = arena__alloc(&scratch, routes->stops.count, sizeof(*seen));

	vec__push(&scratch, &pending, from);
	while (pending.count && !seen[to]) {
		const struct stop *stop = &routes->stops.items[pending.items[--pending.count]];

		vec_for_each(next, &stop->next) {
			if (!seen[*next] && range.first <= *next && *next <= range.last &&
			    *next != range.avoided)
				vec__push(&scratch, &pending, *next);
			seen[*next] = true;
		}
	}
	return seen[to];
}

bool routes__may_avoid_counted(const struct routes *routes, u32 from)
{
	struct stop_range others = { 0, MAX_STOPS, routes->counted };

	return leads_to(routes, from, END_STOP, others) || leads_to(routes, from, from, others);
}

unsigned int routes__loop_depth(const struct routes *routes)
{
	struct flow_indexes heads = {};

	vec_for_each(level, &routes->levels) {
		u32 own = level->call_line ? stop_of(level, level->call_line) : routes->counted;
		u32 start = level->call_line ? stop_after_call(level) : own;

		vec_for_each(edge, &level->statements.edges) {
			u32 head = stop_of(level, edge->to), last = stop_of(level, edge->from);
			struct stop_range loop = { head, last };

			/* A "goto" may lead back to a label from which the line cannot follow. */
			if (head <= own && own <= last && !flow_indexes__contain(&heads, head) &&
			    leads_to(routes, start, head, loop) &&
			    (head == own || leads_to(routes, head, own, loop)))
				vec__push(routes->arena, &heads, head);
		}
	}
	return heads.count;
}

bool routes__is_step(const struct routes *routes, const struct function_copy *copy,
		     const struct body_row *row)
{
	vec_for_each(level, &routes->levels) {
		vec_for_each(step, &level->statements.steps) {
			if (level->copy == copy->whole && step->line == row->line.number &&
			    step->column <= row->column)
				return true;
		}
	}
	return false;
}

u32 routes__stop_at(const struct routes *routes, struct function_copy *copy,
		    struct source_line line, bool is_branch)
{
	for (; copy; line = copy->called, copy = copy->caller) {
		vec_for_each(level, &routes->levels) {
			int start = statements__start_of(&level->statements, line.number);

			if (level->copy != copy->whole)
				continue;
			if (start <= level->statements.first ||
			    !streq_or_null(line.file, copy->start.file))
				return NO_STOP;
			if (start != level->call_line)
				return stop_of(level, start);
			/* On the calling line, only an "if"'s branch must follow the call. */
			return is_branch && routes->stops.items[stop_after_call(level)].next.count >
						       1 ?
				       stop_after_call(level) :
				       NO_STOP;
		}
		is_branch = false;
	}
	return END_STOP;
}

static void go_on(struct routes *routes, struct arrivals *arrivals, struct route_arrival from,
		  bool takes_shortcuts)
{
	const struct stop *stop = &routes->stops.items[from.stop];
	size_t ways = stop->next.count + (takes_shortcuts ? stop->shortcuts.count : 0);

	for (size_t i = 0; i < ways; i++) {
		u32 to = i < stop->next.count ? stop->next.items[i] :
						stop->shortcuts.items[i - stop->next.count];

		vec__push(routes->arena, arrivals,
			  (struct route_arrival){
				  to, from.count + (to == routes->counted && from.count < MANY) });
	}
}

/* A breadth-first search from one stop, which goes only as far as it is asked. */
struct route_search {
	bool takes_shortcuts;
	u16 unseen; /* in the next round */
	struct arrivals pending;
	struct route **chunks;
};

static struct route *route_to(struct routes *routes, struct route_search *search, u32 to)
{
	struct route **chunk = &search->chunks[to / CHUNK_SIZE];

	*chunk = *chunk ?: arena__alloc(routes->arena, CHUNK_SIZE, sizeof(**chunk));
	return *chunk + to % CHUNK_SIZE;
}

/* Each round passes one more visible stop, so a stop is first reached by the ways with fewest. */
static void run_round(struct routes *routes, struct route_search *search)
{
	struct arrivals *now = &routes->this_round;

	vec_for_each(arrival, &search->pending)
		vec__push(routes->arena, now, *arrival);
	search->pending.count = 0;
	while (now->count) {
		struct route_arrival arrival = now->items[--now->count];
		struct route *route = route_to(routes, search, arrival.stop);

		if (route->counts &&
		    (route->unseen < search->unseen || route->counts & COUNT_BIT(arrival.count)))
			continue;
		route->counts |= COUNT_BIT(arrival.count);
		route->unseen = search->unseen;
		go_on(routes, routes->stops.items[arrival.stop].is_visible ? &search->pending : now,
		      arrival, search->takes_shortcuts);
	}
	search->unseen++;
}

static struct route find_route(struct routes *routes, u32 from, u32 to, bool takes_shortcuts)
{
	struct route_search **search = &routes->stops.items[from].searches[takes_shortcuts];
	const struct route *route;

	if (!*search) {
		*search = arena__new(routes->arena, struct route_search);
		(*search)->takes_shortcuts = takes_shortcuts;
		(*search)->chunks =
			arena__alloc(routes->arena, routes->stops.count / CHUNK_SIZE + 1,
				     sizeof(struct route *));
		go_on(routes, &(*search)->pending, (struct route_arrival){ from }, takes_shortcuts);
	}
	for (route = route_to(routes, *search, to); !route->counts && (*search)->pending.count;)
		run_round(routes, *search);
	return *route;
}

struct route routes__between(struct routes *routes, u32 from, u32 to)
{
	struct route plain = find_route(routes, from, to, false), any = plain;

	if (routes->has_shortcuts)
		any = find_route(routes, from, to, true);
	return (struct route){ any.unseen, plain.counts, any.counts | plain.counts };
}

bool routes__always_counts(struct routes *routes)
{
	const struct route_level *copy = routes->levels.items;
	struct route route =
		routes__between(routes, copy->first_stop, stop_of(copy, copy->statements.exit));

	return route.possible && !(route.possible & COUNT_BIT(0));
}
