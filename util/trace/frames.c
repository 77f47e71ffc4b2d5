// SPDX-License-Identifier: GPL-2.0
#include "util/trace/frames.h"

#include "util/lower/call-entry.h"
#include "util/lower/lower.h"
#include "util/operand/raw-tree.h"
#include "util/place/go.h"
#include "util/tracefs/anchor.h"

/* Where a goroutine keeps the top of its stack. */
#define GO_STACK_TOP 8

struct frame_user {
	struct frames *frames;
	const struct probe *probe;
	struct handler *handler;
	struct frame_opener *opener;
};

struct expr_pool *computing_pool(struct arena *arena, const struct arch *arch)
{
	struct expr_pool *pool = expr_pool__new(arena, arch);

	pool->computes = true;
	return pool;
}

struct error *read_raw_number(const struct probe *probe, struct expr_pool *pool,
			      const char *operand, const struct expr **number)
{
	struct raw_operand raw;

	TRY(express_raw(&(struct operand_request){ &probe->place, pool }, operand, &raw));
	*number = raw.value;
	return NULL;
}

static struct expr_pool *pool_for(struct frames *frames, const struct probe *probe)
{
	return computing_pool(frames->arena, probe->place.target->arch);
}

static const struct expr *find_position(const struct probe *probe, struct expr_pool *pool)
{
	const struct arch *arch = pool->arch;
	bool has_popped =
		probe->exit ? probe->exit->kind == EXIT_RESUMED : probe->definition.is_return;

	if (!probe->exit && !probe->definition.is_return)
		return entry_stack_pointer(&probe->place, pool);
	return expr__add(pool, expr__register(pool, arch->stack_pointer),
			 has_popped ? -(u64)arch->call_pushes : 0);
}

/* A goroutine's stack moves as it grows, so its positions count from the top. */
static void place_in_goroutine(const struct probe *probe, struct expr_pool *pool,
			       struct frame_access *access)
{
	const struct expr *goroutine = NULL, *top, *process;

	if (error__ignore(read_raw_number(probe, pool, pool->arch->goroutine, &goroutine)))
		return;
	top = expr__load(pool, expr__add(pool, goroutine, GO_STACK_TOP), sizeof(u64));
	process =
		expr__binary(pool, EXPR_SHIFT_LEFT, access->owner, expr__constant(pool, 40), false);
	access->owner = expr__binary(pool, EXPR_XOR, goroutine, process, false);
	access->position = expr__binary(pool, EXPR_SUBTRACT, access->position, top, false);
}

/* A coroutine may go on in another thread, so the frames of a program belong to its process. */
static bool locate_frame(const struct probe *probe, struct expr_pool *pool,
			 struct frame_access *access)
{
	struct target *target = probe->place.target;

	access->position = find_position(probe, pool);
	if (!access->position || target->kind != TARGET_PROGRAM)
		return access->position;
	access->owner = expr__bits(pool, expr__context(pool, HIT_THREAD), 32, 32, false);
	if (target->arch->goroutine && is_go_code(target, probe->place.site))
		place_in_goroutine(probe, pool, access);
	return true;
}

struct frame_opener *frames__open_at(struct frames *frames, const struct probe *probe,
				     struct handler *handler, bool is_closed)
{
	struct frame_access access = { FRAME_OPENS, is_closed, frames->openers.count };
	struct frame_opener *opener;

	if (!locate_frame(probe, pool_for(frames, probe), &access))
		return NULL;
	handler->frame = access;
	opener = arena__new(frames->arena, struct frame_opener);
	*opener = (struct frame_opener){ probe, handler };
	return *vec__push(frames->arena, &frames->openers, opener);
}

static bool find_entry_of(const struct probe *probe, struct probe_place *entry)
{
	struct probe_place inside = probe->place;

	/* An exit may lie in another function. */
	if (probe->exit &&
	    error__ignore(probe_place__at(inside.target,
					  probe->function->regions.items[0]->entered_at, &inside)))
		return false;
	return find_call_entry(&inside, entry);
}

static struct frame_opener *find_hidden_opener(struct frames *frames, const struct probe *user)
{
	struct probe *probe = arena__new(frames->arena, struct probe);
	struct handler *handler = arena__new(frames->arena, struct handler);
	struct target *target = user->place.target;
	struct frame_opener *opener;

	if (!find_entry_of(user, &probe->place))
		return NULL;
	vec_for_each(known, &frames->openers) {
		if ((*known)->is_hidden &&
		    site__equal((*known)->probe->place.site, probe->place.site))
			return *known;
	}
	probe->spec = user->spec;
	probe->program = user->program;
	probe->wanted_event = probe->definition.event = "entry";
	probe->definition.group = user->definition.group;
	if (error__ignore(anchor_place(&probe->place, &probe->definition)))
		return NULL;
	*handler = (struct handler){ target->arch, expr__constant(pool_for(frames, probe), 0) };
	opener = frames__open_at(frames, probe, handler, false);
	if (opener)
		opener->is_hidden = true;
	return opener;
}

static bool join_frames(struct frame_user *user, struct expr_pool *pool)
{
	const struct frame_access *opened = &user->opener->handler->frame;
	struct frame_access access = { FRAME_READS, opened->is_closed, opened->function };

	if (!locate_frame(user->probe, pool, &access))
		return false;
	user->handler->frame = access;
	return true;
}

static bool is_same_tree(const struct expr *a, const struct expr *b)
{
	if (a->kind != b->kind || a->number != b->number || a->name != b->name ||
	    a->shift != b->shift || a->width != b->width || a->is_signed != b->is_signed ||
	    a->size != b->size)
		return false;
	for (size_t i = 0; i < expr__operand_count(a); i++) {
		if (!is_same_tree(a->operands[i], b->operands[i]))
			return false;
	}
	return true;
}

/* At the entry itself, there is nothing to keep. */
static const struct expr *keep_nothing(const struct lowering *lowering, const struct expr *expr)
{
	return lower(lowering, expr);
}

static const struct expr *keep_in_frame(const struct lowering *lowering, const struct expr *expr)
{
	struct frame_user *user = lowering->state;
	struct expr_pool *pool = lowering->pool;
	struct frame_access *opened;
	size_t index = 0;

	if (!user->handler->frame.use) {
		user->opener = user->opener ?: find_hidden_opener(user->frames, user->probe);
		if (user->opener)
			join_frames(user, pool);
	}
	if (!user->opener || !user->handler->frame.use)
		return expr__absent(pool, ABSENT_OVERWRITTEN, NULL);
	expr = lower(&(struct lowering){ &user->opener->probe->place, pool, .keep = keep_nothing },
		     expr);
	opened = &user->opener->handler->frame;
	while (index < opened->kept.count && !is_same_tree(opened->kept.items[index], expr))
		index++;
	if (index == opened->kept.count)
		vec__push(pool->arena, &opened->kept, expr);
	return expr__make(pool, (struct expr){ EXPR_KEPT, .number = index });
}

void frames__lower(struct frames *frames, const struct probe *probe, struct frame_opener *opener,
		   struct handler *handler)
{
	struct frame_user user = { frames, probe, handler, opener };
	struct lowering lowering = { &probe->place, pool_for(frames, probe),
				     probe->definition.is_return, .keep = keep_in_frame,
				     .state = &user };

	if (probe->place.kind == PLACE_ENTRY && !probe->definition.is_return)
		lowering.keep = keep_nothing;
	if (probe->exit && probe->exit->kind != EXIT_RESUMED)
		lowering.unpopped = lowering.pool->arch->call_pushes;
	if (opener && opener->handler != handler)
		join_frames(&user, lowering.pool);
	handler->arch = probe->place.target->arch;
	handler->filter = lower(&lowering, handler->filter);
	vec_for_each(datum, &handler->data) {
		datum->value = lower(&lowering, datum->value);
		datum->length = lower(&lowering, datum->length);
		datum->condition = lower(&lowering, datum->condition);
	}
}
