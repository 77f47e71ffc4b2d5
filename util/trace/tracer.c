// SPDX-License-Identifier: GPL-2.0
#include "util/trace/tracer.h"

#include "util/trace/tracer-filter.h"

static void count_hit(struct tracer *tracer, struct traced_point *point, const struct hit *hit)
{
	point->hits++;
	tracer->on_line(tracer->state, hit, NULL);
}

static void on_call(void *state, const struct call *call, const struct call_end *end)
{
	struct tracer *tracer = state;
	struct traced_point *point = meaning_of(&tracer->plan, &call->entry)->point;

	if (!passes_filter(&tracer->plan, tracer->backend->stream, &call->entry) ||
	    (end->exit ? !passes_filter(&tracer->plan, tracer->backend->stream, end->exit) :
			 point->filters_results))
		return;
	if (point->shows_returns && end->exit) {
		count_hit(tracer, point, end->exit);
	} else if (point->shows_returns) {
		point->hits += end->ending == ENDED_BY_TAIL_CALL;
		if (end->ending != ENDED_UNSEEN)
			tracer->on_line(tracer->state, &call->entry, end);
	} else {
		point->hits++;
		if (end->exit)
			distribution__add(
				&point->latency, tracer->plan.context->arena,
				bucket__of(end->exit->sample.time - call->entry.sample.time));
		if (tracer->plan.shows_results || point->filters_results)
			tracer->on_line(tracer->state, &call->entry, end);
	}
}

/* Whether a hit that has no partner is one of those that were asked for. */
static bool stands_alone(const struct traced_event *event)
{
	const struct pairing *pairing = &event->pairing;

	if (!event->point || pairing->role == ROLE_PLAIN)
		return event->point;
	if (event->point->shows_returns)
		return pairing->role == ROLE_RETURN && !pairing->departure.is_shared;
	return pairing->role == ROLE_ENTRY && !event->point->filters_results;
}

static struct error *on_hit(void *state, const struct hit *hit)
{
	struct tracer *tracer = state;
	const struct traced_event *event = meaning_of(&tracer->plan, hit);

	if (event->point && event->point->is_tallied) {
		tallies__learn(&tracer->tallies, hit);
	} else if (!pairing__take(&event->pairing, &tracer->calls, hit)) {
		if (stands_alone(event) &&
		    passes_filter(&tracer->plan, tracer->backend->stream, hit))
			count_hit(tracer, event->point, hit);
	} else if (event->pairing.role == ROLE_ENTRY && event->point->is_paired &&
		   !tracer->plan.shows_results && !event->point->filters_results &&
		   passes_filter(&tracer->plan, tracer->backend->stream, hit)) {
		tracer->on_line(tracer->state, hit, NULL);
	}
	return NULL;
}

/* An entry from before the gap could be taken for one that was lost in it. */
static struct error *on_lost(void *state, const struct loss *loss)
{
	struct tracer *tracer = state;

	if (loss->cause != LOSS_REPLACED && loss->cause != LOSS_EXEC && loss->cause != LOSS_THREAD)
		calls__abandon_all(&tracer->calls);
	tracer->on_lost(tracer->state, loss);
	return NULL;
}

static struct error *on_task_exit(void *state, s32 tid)
{
	calls__abandon(&((struct tracer *)state)->calls, (u32)tid);
	return NULL;
}

struct error *tracer__start(struct tracer *tracer, const struct ring_options *options)
{
	tracer->calls = (struct calls){ .on_call = on_call, .state = tracer };
	TRY(tracer->backend->ops->start(
		tracer->backend, &tracer->plan, options,
		(struct stream_handlers){ on_hit, on_lost, on_task_exit, tracer }));
	tracer->table.arena = tracer->plan.context->arena;
	tracer->table.plan = &tracer->plan;
	tracer->table.stream = tracer->backend->stream;
	tracer->tallies = (struct tallies){ &tracer->table, tracer->backend->runtime };
	return NULL;
}

struct error *tracer__stop(struct tracer *tracer)
{
	struct error *error = tracer->backend->ops->detach(tracer->backend);

	calls__abandon_all(&tracer->calls);
	tallies__collect(&tracer->tallies, END_OF_TRACE);
	return error;
}

void format_missing_result(const struct call_end *end, struct strbuf *text)
{
	strbuf__add(text, " = ?  (");
	if (end->ending == ENDED_BY_EXCEPTION)
		strbuf__add(text, "ended by an exception");
	else if (end->ending != ENDED_BY_TAIL_CALL)
		strbuf__add(text, "no return seen");
	else
		strbuf__add(text, end->callee ? "tail call to " : "indirect tail call");
	if (end->callee)
		strbuf__add_printable(text, end->callee, "");
	strbuf__add_char(text, ')');
}
