// SPDX-License-Identifier: GPL-2.0
#include "util/follow/recording.h"

#include <sys/param.h>

#include "util/base/bytes.h"
#include "util/base/memory.h"
#include "util/base/string.h"

/* The views recurse. */
#define MAX_DEPTH 1000

#define MAX_EARLIER 8

#define FEW_THREADS 64
#define KEPT_NANOSECONDS 1000000000ULL

/* One sighting, with its meaning. */
struct sighted {
	struct recording *recording;
	struct net *net;
	struct net_site site;
	const struct snapshot_of_thread *snapshot;
	u64 address, stack_pointer;
};

static const struct arch *arch_of(const struct net *net)
{
	return net->recorder.runtime->arch;
}

static u64 key_of(const struct record_head *head)
{
	return head->thread ?: ~(u64)head->cpu;
}

static void free_recording(void *object)
{
	struct recording *recording = object;

	if (!recording)
		return;
	free_recording(recording->earlier);
	arena__release(&recording->arena);
	free(recording);
}

/* Frees all but the first @most whose calls have yet to be shown. */
static struct recording *keep_unshown(struct recording *recording, unsigned int most)
{
	struct recording *earlier;
	bool is_kept;

	if (!recording)
		return NULL;
	is_kept = most && recording->current && !recording->is_cut && !recording->is_shown;
	earlier = keep_unshown(recording->earlier, most - is_kept);
	recording->earlier = is_kept ? earlier : NULL;
	if (is_kept)
		return recording;
	free_recording(recording);
	return earlier;
}

/* Threads come and go. The recording of a call that has ended has been shown within a second. */
static void sweep(struct recordings *recordings, u64 now)
{
	VEC(u64) keys = {};
	ARENA(scratch);

	if (recordings->by_thread.count < recordings->sweep_at + FEW_THREADS)
		return;
	for (size_t i = 0; i < recordings->by_thread.capacity; i++) {
		const struct idmap_slot *slot = &recordings->by_thread.slots[i];
		const struct recording *recording = slot->value;

		if (recording && (!recording->current || recording->is_cut) &&
		    recording->last_time + KEPT_NANOSECONDS < now)
			vec__push(&scratch, &keys, slot->key);
	}
	vec_for_each(key, &keys) {
		free_recording(idmap__get(&recordings->by_thread, *key));
		idmap__remove(&recordings->by_thread, *key);
	}
	recordings->sweep_at = recordings->by_thread.count;
}

static void end_current(struct recording *recording, const struct snapshot_of_thread *exit)
{
	recording->current->is_over = true;
	recording->current->exit = exit;
	recording->current = recording->current->caller;
	recording->depth--;
}

/* A call ends together with those that have jumped to it. */
static void end_at(struct recording *recording, u64 position, const struct snapshot_of_thread *exit)
{
	while (recording->current && recording->current->position == position)
		end_current(recording, exit);
}

static void unwind_to(struct recording *recording, u64 stack_pointer)
{
	while (recording->current && recording->current->position < stack_pointer)
		end_current(recording, NULL);
}

static struct invocation *begin_call(struct recording *recording, struct invocation call)
{
	struct invocation *made = arena__new(&recording->arena, struct invocation);

	*made = call;
	made->caller = recording->current;
	if (made->caller)
		vec__push(&recording->arena, &made->caller->steps,
			  (struct call_step){ NO_LINE, .callee = made });
	recording->root = recording->root ?: made;
	recording->is_cut |= ++recording->depth > MAX_DEPTH;
	return recording->current = made;
}

/* The kernel shortens an indirect call as it boots, so the return address may lie inside it. */
static u32 find_call_line(struct net *net, const struct invocation *caller, u64 return_address)
{
	const struct code_body *body =
		caller && caller->function ? followed_function__body(caller->function) : NULL;
	struct target *target;
	struct site site;

	if (!body)
		return NO_LINE;
	if (body->target->kind == TARGET_PROGRAM)
		return code_body__line_at(body, return_address - 1 - caller->bias);
	if (!followed_functions__locate(&net->functions, return_address - 1, &target, &site) ||
	    target != body->target)
		return NO_LINE;
	return code_body__line_at(body, site__address(site).value);
}

/* For a call that no line of @caller has made. */
static const char *name_go_between(struct net *net, const struct invocation *caller,
				   u64 return_address)
{
	const struct followed_function *function;

	if (!caller || !caller->function || !return_address)
		return NULL;
	if (!net->recorder.is_in_kernel)
		return "?";
	function = followed_functions__in_kernel(&net->functions, return_address - 1);
	if (!function)
		return "?";
	return streq(function->name, caller->function->name) ? NULL : function->name;
}

static bool loops_to_entry(struct followed_function *function)
{
	for (size_t i = 0; function->body && i < function->body->lines.count; i++) {
		if (function->body->lines.items[i].destination == function->body->entry)
			return true;
	}
	return false;
}

static bool is_another_turn(const struct recording *recording, const struct net_site *site,
			    u64 stack_pointer)
{
	return recording && recording->current && recording->current->function == site->function &&
	       recording->current->position == stack_pointer && site->line != NO_LINE &&
	       loops_to_entry(site->function);
}

/* The probe at the call has begun an invocation without a function, which this one replaces. */
static void replace_unknown(const struct sighted *sighted, u64 return_address)
{
	struct recording *recording = sighted->recording;
	struct invocation *unknown = recording->current;

	if (!unknown || unknown->function || unknown->position != sighted->stack_pointer)
		return;
	end_current(recording, NULL);
	if (unknown->is_tail_call ||
	    unknown->called_at == find_call_line(sighted->net, unknown->caller, return_address))
		unknown->caller->steps.count--;
}

static void enter(const struct sighted *sighted)
{
	const struct snapshot_of_thread *snapshot = sighted->snapshot;
	struct followed_function *function = sighted->site.function;
	struct recording *recording = sighted->recording;
	struct invocation call = { function, .called_at = NO_LINE, .entry = snapshot,
				   .position = sighted->stack_pointer };
	u64 return_address = snapshot->stack_size ? load_number(snapshot->stack, 8, false) : 0;

	unwind_to(recording, call.position);
	replace_unknown(sighted, return_address);
	if (recording->root && !recording->current)
		return;
	call.is_tail_call = recording->current && recording->current->position == call.position;
	if (!call.is_tail_call)
		call.called_at = find_call_line(sighted->net, recording->current, return_address);
	if (!call.is_tail_call && call.called_at == NO_LINE)
		call.called_from =
			name_go_between(sighted->net, recording->current, return_address);
	if (function->image->target->kind == TARGET_PROGRAM)
		call.bias = sighted->address - site__address(function->entry).value;
	begin_call(recording, call);
	if (function->is_top)
		vec__push(&recording->arena, &recording->tops, recording->current);
}

/* What a return leaves in the other registers and the flags is of no use to the caller. */
static void come_back(const struct sighted *sighted, u32 line)
{
	struct recording *recording = sighted->recording;
	u64 position = sighted->stack_pointer - arch_of(sighted->net)->call_pushes;
	const struct invocation *call;

	unwind_to(recording, position);
	for (call = recording->current; call && call->is_tail_call;)
		call = call->caller;
	if (call && call->position == position && call->called_at != NO_LINE &&
	    call->caller->function == sighted->site.function &&
	    call->caller->function->body->lines.items[call->called_at].next == line)
		end_at(recording, position, sighted->snapshot);
}

static bool jumps_out(const struct sighted *sighted, const struct body_line *line)
{
	if (!body_line__leaves(line) ||
	    sighted->stack_pointer != sighted->recording->current->position)
		return false;
	if (line->operation.test)
		return arch_of(sighted->net)
			       ->operations->passes(line->operation.test,
						    sighted->snapshot->flags) > 0;
	return line->callee || !sighted->site.function->body->cases.count;
}

static struct followed_function *callee_without_probes(const struct net_site *site,
						       const struct body_line *line)
{
	struct followed_function *callee = followed_functions__called_by(
		site->function->image->owner, site->function->body, line);

	return callee && callee->is_seen_by_callers ? callee : NULL;
}

static void pass(const struct sighted *sighted)
{
	const struct net_site *site = &sighted->site;
	const struct body_line *line = &site->function->body->lines.items[site->line];
	struct recording *recording = sighted->recording;
	struct invocation call = { callee_without_probes(site, line), .called_at = site->line,
				   .entry = sighted->snapshot, .position = sighted->stack_pointer };

	come_back(sighted, site->line);
	unwind_to(recording, sighted->stack_pointer);
	if (!recording->current || recording->current->function != site->function)
		return;
	vec__push(&recording->arena, &recording->current->steps,
		  (struct call_step){ site->line, sighted->snapshot });
	call.is_tail_call = jumps_out(sighted, line);
	if (!call.is_tail_call)
		call.position -= arch_of(sighted->net)->call_pushes;
	if (line->role == LINE_RETURN)
		end_at(recording, recording->current->position, sighted->snapshot);
	else if (line->role == LINE_CALL || call.is_tail_call)
		begin_call(recording, call);
}

static void leave(const struct sighted *sighted)
{
	struct recording *recording = sighted->recording;
	const struct invocation *call = recording->current;

	while (call && call->function != sighted->site.function)
		call = call->caller;
	if (!call)
		return;
	while (recording->current != call)
		end_current(recording, recording->current->position == call->position ?
					       sighted->snapshot :
					       NULL);
	end_current(recording, sighted->snapshot);
}

/* A link may save only a few, and ftrace does not put back all the scratch registers. */
static u64 valid_registers(const struct net *net, const struct net_site *site, bool is_linked)
{
	const struct arch *arch = arch_of(net);
	bool has_few = is_linked && !net->link.saves_all_registers;
	u64 valid = has_few ? 0 : arch->effects->kept_by_calls;

	if (!site->is_entry || !net->recorder.is_in_kernel)
		return has_few ? register_bit(arch->result_register) : ALL_REGISTERS;
	for (unsigned int i = 0; i < arch->argument_register_count; i++)
		valid |= register_bit(arch->argument_registers[i]);
	return valid;
}

static const struct snapshot_of_thread *
keep_snapshot(const struct sighted *sighted, const struct sighting *sighting, bool is_linked)
{
	struct arena *arena = &sighted->recording->arena;
	struct snapshot_of_thread *snapshot = arena__new(arena, struct snapshot_of_thread);
	const struct net_site *site = &sighted->site;
	u8 *stack;

	*snapshot = (struct snapshot_of_thread){
		sighting->head.time,
		.flags = sighting->flags,
		.valid = valid_registers(sighted->net, site, is_linked),
		.has_flags = site->line != NO_LINE,
		.stack_size = MIN(sighting->stack_size, sizeof(sighting->stack)),
		.red_zone_size = MIN(sighting->red_zone_size, sizeof(sighting->red_zone)),
	};
	if (site->is_return && snapshot->valid != ALL_REGISTERS)
		snapshot->stack_size = 0;
	memcpy(snapshot->registers, sighting->registers, sizeof(snapshot->registers));
	stack = arena__alloc(arena, snapshot->red_zone_size + snapshot->stack_size + 1, 1);
	snapshot->stack = memcpy(mempcpy(stack, sighting->red_zone, snapshot->red_zone_size),
				 sighting->stack, snapshot->stack_size);
	if (site->is_entry && sighted->net->recorder.reads_texts)
		snapshot->texts = memcpy(arena__alloc(arena, sizeof(sighting->texts), 1),
					 sighting->texts, sizeof(sighting->texts));
	return snapshot;
}

static struct net_site site_of(struct net *net, const struct sighting *sighting, u32 id)
{
	bool is_entry =
		sighting->address - sighting->function <= arch_of(net)->operations->entry_slack;

	if (id != SIGHTING_OF_LINK)
		return id < net->sites.count ? net->sites.items[id] : (struct net_site){};
	return (struct net_site){ followed_functions__in_kernel(&net->functions,
								sighting->function),
				  NO_LINE, is_entry, !is_entry };
}

void recordings__take(struct recordings *recordings, const u8 *record, size_t size)
{
	struct sighted sighted = { .net = recordings->net };
	struct sighting sighting = {};
	struct recording *recording;
	bool is_turn;
	u32 id;

	memcpy(&sighting, record, MIN(size, sizeof(sighting)));
	id = sighting.head.id & ~RECORD_OF_COMPANION;
	recording = recordings__of(recordings, &sighting.head);
	sighted.site = site_of(recordings->net, &sighting, id);
	sighted.address = sighting.address;
	sighted.stack_pointer = sighting.registers[arch_of(recordings->net)->stack_pointer];
	is_turn = sighted.site.is_entry &&
		  is_another_turn(recording, &sighted.site, sighted.stack_pointer);
	if (!sighting.sequence && !is_turn) {
		struct recording *earlier = keep_unshown(recording, MAX_EARLIER);

		recording = xcalloc(1, sizeof(*recording));
		recording->earlier = earlier;
		recording->last_time = sighting.head.time;
		idmap__set(&recordings->by_thread, key_of(&sighting.head), recording);
		sweep(recordings, sighting.head.time);
	}
	if (!recording)
		return;
	recording->is_cut |= sighting.sequence && sighting.sequence != recording->sightings;
	recording->sightings = sighting.sequence + 1;
	recording->last_time = sighting.head.time;
	if (recording->is_cut || !sighted.site.function)
		return;
	sighted.recording = recording;
	sighted.snapshot = keep_snapshot(&sighted, &sighting, id == SIGHTING_OF_LINK);
	if (sighted.site.is_entry && !is_turn)
		enter(&sighted);
	if (sighted.site.is_return)
		leave(&sighted);
	if (sighted.site.line != NO_LINE)
		pass(&sighted);
	recording->is_cut |= recording->sightings == MAX_SIGHTINGS && recording->current;
}

struct recording *recordings__of(const struct recordings *recordings,
				 const struct record_head *head)
{
	return idmap__get(&recordings->by_thread, key_of(head));
}

/* A full ring may have room for the tracer's small records, and none for a call's sightings. */
static bool had_ended_by(const struct recording *recording, const struct invocation *call, u64 time)
{
	u64 last = call->exit ? call->exit->time : recording->last_time;

	return call->entry->time < last && last < time;
}

struct invocation *recording__top_at(struct recording **recording, u64 time)
{
	for (; *recording; *recording = (*recording)->earlier) {
		for (size_t i = (*recording)->tops.count; i--;) {
			struct invocation *call = (*recording)->tops.items[i];

			if (call->entry->time <= time)
				return had_ended_by(*recording, call, time) ? NULL : call;
		}
	}
	return NULL;
}

bool recording__lacks_end(const struct recording *recording, const struct invocation *call,
			  bool has_returned)
{
	const struct invocation *last = recording->current;

	if (call->is_over)
		return false;
	/* A jump may have led to code without probes. */
	return recording->is_cut ||
	       (has_returned && !(last->is_tail_call && last->position == call->position));
}

void recordings__release(struct recordings *recordings)
{
	idmap__release(&recordings->by_thread, free_recording);
}
