// SPDX-License-Identifier: GPL-2.0
/*
 * Checks that a line's probes hit once for each pass, by comparing the paths through the code with
 * those through the source (routes.h).
 *
 *	1 if (bad)       From line 1 to line 3, the source passes line 2 once or not at all.
 *	2         n = 0; If the compiler makes that a conditional move, the code always hits
 *	3 use(n);        the probe once. That is reported as MISCOUNT_HOISTED.
 *
 * A "sign" is something in the code which shows that another line has run: one of gcc's statement
 * markers, or else the line of a branch, a call or a store. Every path is followed, and the hits
 * between one sign and the next are counted. judge() compares those counts with what the source
 * allows.
 */
#include "util/place/line/audit.h"

#include <limits.h>

#include "util/base/string.h"
#include "util/code/reference.h"
#include "util/place/line/hits.h"
#include "util/place/line/loop-test.h"
#include "util/place/line/paths.h"

/* Stands for a probe among the stops. */
#define HIT UINT32_MAX

/*
 * If the source gets to a hit only by way of more markers than this, and the path met none of them,
 * the hit belongs to another path.
 */
#define MAX_UNSEEN 1

/*
 * A compiler sends a path around only so many lines. A sign that the source has further off is in a
 * tail that two paths share. Without markers, only lines with effects count, so it takes fewer.
 */
#define MAX_BYPASSED_MARKERS 6
#define MAX_BYPASSED_EFFECTS 2

/* A path that stays on for more lines, with no hit, has left the tail and is at those lines. */
#define MAX_TAIL 4

struct sign {
	u32 stop;
	bool is_branch;
	bool is_step;
	bool may_be_stray;    /* it may lie on a path that is not its line's */
	bool is_at_loop_head; /* where the markers of all codeless lines before the loop gather */
};

DEFINE_VEC(signs, struct sign);

/* The last stop of the source that a path has passed. Nothing is known while @stop is NO_STOP. */
struct position {
	u32 stop;
	unsigned int hits;	  /* since then, up to MANY */
	unsigned int tail_length; /* the stops since then that were taken for another path's */
	u32 tail_end;
};

/* A run of instructions with one way in and one way out. */
struct block {
	u32 last;
	struct signs signs;
	VEC(struct position) seen;
};

/* The set of the numbers of hits that were met on the way to a stop. */
struct leg {
	u32 to;
	u8 hits;
};

DEFINE_VEC(legs, struct leg);

struct audit {
	struct arena *arena;
	struct routes *routes;
	struct body *body;
	const struct flow *flow;
	struct block *blocks; /* at the index of each one's first node */
	struct legs *legs;    /* for each stop, those that start there */
	bool *is_switch;      /* for each stop, whether a jump with unknown targets follows */
	bool *has_fatal_hit;  /* and whether a hit does, and then a call that never returns */
	struct line_hits hits;
	bool is_split;
	bool is_anchored;      /* each hit leads straight to a call of the line */
	bool counts_loop_head; /* only arithmetic shows that its first test is dropped */
	VEC(struct audit_visit {
		u32 node;
		struct position position;
	})
	pending;
};

static bool starts_block(const struct flow *flow, u32 node)
{
	return !node || node == flow->entry || flow->nodes[node].is_jumped_to ||
	       flow->nodes[node].predecessors.count != 1 ||
	       flow->code.items[node - 1].kind == INSTRUCTION_JUMP;
}

/* gcc may split a function, and call its later part: on ppc64le, at the local entry. */
static bool calls_later_part(const struct audit *audit, const struct instruction *instruction)
{
	struct target *target = audit->body->target;
	const struct symbol *callee = destination_symbol(target, instruction);

	if (!callee || symbol_name__piece(callee->name) != PIECE_PART ||
	    instruction->destination.value >
		    site__address(symbols__entry(target->symbols, callee)).value)
		return false;
	vec_for_each(level, &audit->routes->levels) {
		if (strstr(callee->name, dwarf_diename(&level->copy->die) ?: ""))
			return true;
	}
	return false;
}

static void add_sign(struct audit *audit, struct block *block, struct sign sign)
{
	if (sign.stop == audit->routes->counted)
		return;
	if (sign.stop != HIT)
		audit->routes->stops.items[sign.stop].is_visible = true;
	vec__push(audit->arena, &block->signs, sign);
}

static void add_row_sign(struct audit *audit, struct block *block, struct body_row *row,
			 struct sign sign)
{
	sign.stop = routes__stop_at(audit->routes, body__owner(audit->body, row), row->line,
				    sign.is_branch);
	if (sign.stop && row->line.number)
		add_sign(audit, block, sign);
}

/* A marker without code, at the target of a jump, may belong to only one of the paths that meet. */
static void add_marker_sign(struct audit *audit, struct block *block, u32 node,
			    struct body_row *row)
{
	bool has_code =
		source_line__equal(row->line, body__row_at(audit->body, row->address)->line);

	add_row_sign(
		audit, block, row,
		(struct sign){ .is_step = routes__is_step(audit->routes,
							  body__owner(audit->body, row), row),
			       .may_be_stray = !has_code && audit->flow->nodes[node].is_jumped_to,
			       .is_at_loop_head = flow__is_loop_head(audit->flow, node) });
}

static void add_instruction_sign(struct audit *audit, struct block *block, u32 node,
				 struct body_row *row)
{
	const struct instruction *instruction = &audit->flow->code.items[node];
	bool is_branch = instruction->is_conditional || instruction__jumps_indirectly(instruction);
	bool is_new =
		row->address == flow__address(audit->flow, node) || block == &audit->blocks[node];

	if (is_branch ||
	    (audit->counts_loop_head ? is_new : stays_on_its_path(audit->body, instruction)))
		add_row_sign(audit, block, row, (struct sign){ .is_branch = is_branch });
}

/* Adds a hit if one of @places is at @node with a view from @low up to @high. */
static void add_hit(struct audit *audit, struct block *block, u32 node,
		    const struct probe_places *places, unsigned int low, unsigned int high)
{
	vec_for_each(place, places) {
		if (site__equal(place->site, audit->flow->code.items[node].site) &&
		    low <= place->view && place->view < high) {
			add_sign(audit, block, (struct sign){ HIT });
			vec__push(audit->arena, &audit->hits.nodes, node);
			return;
		}
	}
}

static void collect_signs(struct audit *audit, const struct probe_places *places)
{
	const struct flow *flow = audit->flow;
	struct body *body = audit->body;
	struct body_row *covering = NULL;
	struct block *block = audit->blocks;
	size_t next = 0;

	for (u32 node = 0; node < flow->code.count; node++) {
		u64 address = flow__address(flow, node);
		unsigned int view = 0;

		block = starts_block(flow, node) ? &audit->blocks[node] : block;
		block->last = node;
		for (; next < body->rows.count && body->rows.items[next].address <= address;
		     next++) {
			struct body_row *row = &body->rows.items[next];

			if (row->is_call)
				continue;
			covering = row;
			if (!body->has_markers || !row->is_statement ||
			    is_copied_with_loop_test(body, &flow->nodes[node], row))
				continue;
			add_hit(audit, block, node, places, view, row->view + 1);
			add_marker_sign(audit, block, node, row);
			view = row->view + 1;
		}
		add_hit(audit, block, node, places, view, UINT_MAX);
		if (!body->has_markers && covering)
			add_instruction_sign(audit, block, node, covering);
		if (calls_later_part(audit, &flow->code.items[node])) {
			audit->is_split = true;
			add_sign(audit, block, (struct sign){ NO_STOP });
		}
	}
}

static void record(struct audit *audit, struct position from, u32 to)
{
	vec_for_each(leg, &audit->legs[from.stop]) {
		if (leg->to == to) {
			leg->hits |= COUNT_BIT(from.hits);
			return;
		}
	}
	vec__push(audit->arena, &audit->legs[from.stop], (struct leg){ to, COUNT_BIT(from.hits) });
}

static struct position position_at(u32 stop)
{
	return (struct position){ stop == END_STOP ? START_STOP : stop };
}

/* Whether @stop is the one that the path is already at, with no hit in between. */
static bool is_no_news(struct position position, u32 stop)
{
	return !position.hits && position_at(stop).stop == position.stop;
}

/* The compiler has merged the tails of two paths, and kept the lines of one. */
static bool is_in_merged_tail(struct audit *audit, struct position position, u32 stop)
{
	struct route route = routes__between(audit->routes, position.stop, stop);

	return !route.possible ||
	       (!position.hits && route.unseen > (audit->body->has_markers ? MAX_BYPASSED_MARKERS :
									     MAX_BYPASSED_EFFECTS));
}

static struct position pass_in_tail(struct position position, u32 stop)
{
	if (position.hits || stop == position.tail_end)
		return position;
	position.tail_end = stop;
	return ++position.tail_length > MAX_TAIL ? position_at(stop) : position;
}

static struct position pass_sign(struct audit *audit, struct position position, u32 stop)
{
	if (stop == HIT)
		return (struct position){ position.stop, position.hits + (position.hits < MANY) };
	if (position.stop && stop && !is_no_news(position, stop)) {
		if (is_in_merged_tail(audit, position, stop))
			return pass_in_tail(position, stop);
		record(audit, position, stop);
	}
	return position_at(stop);
}

static bool is_believed(struct audit *audit, struct position position, const struct sign *sign)
{
	struct route route;

	if (!sign->may_be_stray || is_no_news(position, sign->stop))
		return true;
	if (!position.stop)
		return false;
	route = routes__between(audit->routes, position.stop, sign->stop);
	return !route.unseen && (route.possible ? route.possible & COUNT_BIT(position.hits) :
						  !sign->is_at_loop_head);
}

static struct position pass_markers(struct audit *audit, struct audit_visit visit)
{
	struct position position = visit.position;

	vec_for_each(sign, &audit->blocks[visit.node].signs) {
		if (!is_believed(audit, position, sign))
			continue;
		if (sign->is_step && is_no_news(position, sign->stop))
			record(audit, position, sign->stop);
		position = pass_sign(audit, position, sign->stop);
	}
	return position;
}

static unsigned int distance(struct audit *audit, struct position from, const struct sign *to)
{
	struct route route;

	if (to->is_branch || !to->stop)
		return UINT_MAX;
	if (!from.stop || is_no_news(from, to->stop))
		return 0;
	route = routes__between(audit->routes, from.stop, to->stop);
	return route.possible ? route.unseen + 1U : UINT_MAX - 1;
}

/* @least is a distance that none can beat. */
static struct sign *find_nearest(struct audit *audit, struct position from, struct signs *signs,
				 unsigned int least)
{
	struct sign *nearest = signs->items;
	unsigned int best = UINT_MAX;

	for (size_t i = 0; i < signs->count && best > least; i++) {
		unsigned int own = distance(audit, from, &signs->items[i]);

		if (own < best) {
			best = own;
			nearest = &signs->items[i];
		}
	}
	return nearest;
}

static bool expects_hit(struct audit *audit, struct position from, const struct sign *to)
{
	struct sign counted = { audit->routes->counted };

	if (to->is_branch || !to->stop)
		return true;
	if (is_no_news(from, to->stop))
		return false;
	/* The path says nothing of the order, so the two come as they do in the source. */
	if (!from.stop || is_in_merged_tail(audit, from, to->stop))
		return distance(audit, position_at(counted.stop), to) <=
		       distance(audit, position_at(to->stop), &counted);
	return !(routes__between(audit->routes, from.stop, to->stop).possible &
		 COUNT_BIT(from.hits));
}

/* Without markers, a block's instructions may be in any order, so its signs go in source order. */
static struct position pass_instructions(struct audit *audit, struct audit_visit visit)
{
	struct position position = visit.position;
	struct signs left = {};
	unsigned int least = 0;
	size_t hits = 0;
	ARENA(scratch);

	vec_for_each(sign, &audit->blocks[visit.node].signs) {
		if (sign->stop == HIT)
			hits++;
		else
			vec__push(&scratch, &left, *sign);
	}
	while (left.count) {
		struct sign *nearest = find_nearest(audit, position, &left, least);
		size_t kept = 0;
		u32 stop;

		least = 1; /* no sign of the stop that the path is at is left */
		for (; hits && expects_hit(audit, position, nearest); hits--)
			position = pass_sign(audit, position, HIT);
		stop = nearest->stop;
		position = pass_sign(audit, position, stop);
		vec_for_each(sign, &left) {
			if (sign != nearest && (sign->stop != stop || sign->is_branch))
				left.items[kept++] = *sign;
		}
		left.count = kept;
	}
	while (hits--)
		position = pass_sign(audit, position, HIT);
	return position;
}

static void visit_later(struct audit *audit, u32 node, struct position position)
{
	struct block *block = &audit->blocks[node];

	vec_for_each(known, &block->seen) {
		if (known->stop == position.stop && known->hits == position.hits &&
		    known->tail_length == position.tail_length)
			return;
	}
	vec__push(audit->arena, &block->seen, position);
	vec__push(audit->arena, &audit->pending, (struct audit_visit){ node, position });
}

static void visit_orphans(struct audit *audit, struct position position)
{
	vec_for_each(orphan, &audit->flow->orphans)
		visit_later(audit, *orphan, position);
}

/* The source does not show where such a path ends. An assertion has a way on, which needs a hit. */
static void note_fatal_hit(struct audit *audit, struct audit_visit visit)
{
	const struct block *block = &audit->blocks[visit.node];
	const struct instruction *call = &audit->flow->code.items[block->last];
	bool is_hit = visit.position.hits;

	vec_for_each(sign, &block->signs)
		is_hit |= sign->stop == HIT;
	audit->has_fatal_hit[visit.position.stop] |=
		is_hit && !streq_or_null(callee_name(audit->body->target, call), "__assert_fail");
}

static void follow_block(struct audit *audit, struct audit_visit visit)
{
	const struct flow *flow = audit->flow;
	u32 last = audit->blocks[visit.node].last;
	struct position position;

	if (is_dead_end(flow, last))
		return note_fatal_hit(audit, visit);
	position = audit->body->has_markers ? pass_markers(audit, visit) :
					      pass_instructions(audit, visit);
	audit->is_switch[position.stop] |= instruction__jumps_indirectly(&flow->code.items[last]);
	if (is_exit(flow, last))
		pass_sign(audit, position, END_STOP);
	vec_for_each(next, &flow->nodes[last].successors) {
		if (*next < flow->code.count)
			visit_later(audit, *next, position);
		else if (flow->nodes[*next].predecessors.count == 1)
			visit_orphans(audit, position);
	}
}

/* The miscount, if the code can give a number of hits that the source does not allow. */
static unsigned int impossible_hits(unsigned int hits, struct route route)
{
	unsigned int extra = hits & ~route.possible;

	if (extra > route.possible)
		return extra & COUNT_BIT(MANY) && route.possible != COUNT_BIT(0) ?
			       MISCOUNT_REPEATS :
			       MISCOUNT_SHARED;
	return extra ? MISCOUNT_BYPASSED : 0;
}

/*
 * The miscount, if the source allows several numbers of passes after @from and the code lacks one.
 * All stops that allow the same numbers are taken together.
 */
static unsigned int missing_hits(struct audit *audit, u32 from, struct route route)
{
	unsigned int missing = route.counts;

	if (audit->is_switch[from] || __builtin_popcount(route.counts) < 2)
		return 0;
	if (audit->has_fatal_hit[from])
		missing &= ~COUNT_BIT(1);
	vec_for_each(leg, &audit->legs[from]) {
		if (routes__between(audit->routes, from, leg->to).counts == route.counts)
			missing &= ~leg->hits;
		/* A path with a hit may have only one of the source's ways to go on. */
		missing &= ~(leg->hits & COUNT_BIT(1));
	}
	if (missing & COUNT_BIT(MANY))
		return MISCOUNT_UNROLLED;
	if (missing & COUNT_BIT(0) && !audit->is_anchored)
		return MISCOUNT_HOISTED;
	/* The pass may be in the later part. */
	return missing & COUNT_BIT(1) && !audit->is_split ? MISCOUNT_BYPASSED : 0;
}

static unsigned int judge(struct audit *audit)
{
	bool may_share = audit->body->has_markers && line_hits__has_join(&audit->hits);
	struct routes *routes = audit->routes;
	unsigned int miscounts = 0;

	for (u32 from = 0; from < routes->stops.count; from++) {
		vec_for_each(leg, &audit->legs[from]) {
			struct route route = routes__between(routes, from, leg->to);

			if (route.possible == COUNT_BIT(0) && audit->is_anchored &&
			    !audit->body->has_markers)
				continue;
			if (may_share && leg->hits & ~COUNT_BIT(0) &&
			    routes__between(routes, from, routes->counted).unseen > MAX_UNSEEN &&
			    routes__may_avoid_counted(routes, from))
				miscounts |= MISCOUNT_SHARED;
			miscounts |= impossible_hits(leg->hits, route) ?:
					     missing_hits(audit, from, route);
		}
	}
	return miscounts;
}

unsigned int audit_places(struct routes *routes, struct body *body, const struct flow *flow,
			  const struct probe_places *places)
{
	struct audit audit = { routes->arena, routes, body, flow, .hits = { routes, body, flow } };
	const struct symbol *symbol =
		symbols__at(body->target->symbols, flow->code.items[flow->entry].site);
	bool is_later_part = symbol && symbol_name__piece(symbol->name) == PIECE_PART &&
			     !routes__outermost(routes)->caller;
	bool has_lost_line = !places->count && !is_later_part && routes__always_counts(routes);

	audit.blocks = arena__alloc(audit.arena, flow->node_count, sizeof(*audit.blocks));
	audit.legs = arena__alloc(audit.arena, routes->stops.count, sizeof(*audit.legs));
	audit.is_switch = arena__alloc(audit.arena, routes->stops.count, sizeof(*audit.is_switch));
	audit.has_fatal_hit = arena__alloc(audit.arena, routes->stops.count, sizeof(bool));
	audit.counts_loop_head = routes__counts_a_loop_head(routes);
	collect_signs(&audit, places);
	audit.is_anchored = line_hits__lead_to_calls(&audit.hits);
	visit_later(&audit, flow->entry, (struct position){ is_later_part ? NO_STOP : START_STOP });
	if (flow->nodes[flow->code.count].predecessors.count != 1)
		visit_orphans(&audit, (struct position){ NO_STOP });
	while (audit.pending.count)
		follow_block(&audit, audit.pending.items[--audit.pending.count]);
	/* A copy with neither hits nor signs counts as run from start to end without a hit. */
	if (!audit.hits.nodes.count && !audit.is_split && !is_later_part &&
	    !audit.legs[START_STOP].count)
		record(&audit, (struct position){ START_STOP }, END_STOP);
	return judge(&audit) | (body->has_markers ? 0 : line_hits__doubt_order(&audit.hits)) |
	       (routes->has_lost_call || (has_lost_line && !audit.is_split) ? MISCOUNT_BYPASSED :
									      0);
}
