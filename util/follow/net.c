// SPDX-License-Identifier: GPL-2.0
#include "util/follow/net.h"

#include <errno.h>

#include "util/display/display.h"
#include "util/follow/callees.h"
#include "util/tracefs/anchor.h"
#include "util/tracefs/refusal.h"

/* For the kernel's return probes: how many calls can be under way at once. */
#define MAXACTIVE 512

/* A search for callees that has not ended by then never does. */
#define MAX_CLOSED_SET 256

/* With fewer probes left, reading more functions of a module would seldom pay. */
#define MIN_ROOM_FOR_BRANCHES 16

static struct arena *arena_of(const struct net *net)
{
	return net->functions.targets->context->arena;
}

static bool is_in_kernel(const struct net *net)
{
	return net->recorder.is_in_kernel;
}

static bool can_link_all(const struct net *net)
{
	return net->link.functions.count &&
	       net->link.room + net->link.chosen >= net->link.functions.count;
}

/* The very instruction or none: a probe that was moved would find other registers. */
static struct probe *make_probe(const struct net *net, const struct followed_function *function,
				struct site site, bool is_return)
{
	struct target *target = function->image->target;
	struct probe *probe = arena__new(arena_of(net), struct probe);
	struct probe_point point = { .is_address = !site__equal(site, function->entry),
				     .is_return = is_return };

	*probe = (struct probe){ net->model->spec, .wanted_event = "follow",
				 .may_skip = !function->is_top };
	probe->definition = (struct definition){ .is_return = is_return,
						 .maxactive = is_return ? MAXACTIVE : 0,
						 .group = net->model->definition.group,
						 .event = probe->wanted_event };
	probe->may_skip |= point.is_address;
	probe->is_unasked = !function->is_top && !function->is_asked_for;
	probe->program = target->kind == TARGET_PROGRAM ? target->file : NULL;
	if (error__ignore(probe_place__at(target, site, &probe->place)) ||
	    find_obstacle(&probe->place, &point, BANS_IN_TABLES).kind ||
	    !site__equal(probe->place.site, site) ||
	    error__ignore(anchor_place(&probe->place, &probe->definition)))
		return NULL;
	return probe;
}

static bool add_site(struct net *net, struct net_site site, enum recorder_duty duty)
{
	const struct followed_function *function = site.function;
	const struct arch *arch = function->image->target->arch;
	struct handler *handler = arena__new(arena_of(net), struct handler);
	struct expr *id = arena__new(arena_of(net), struct expr);

	site.placed.probe = make_probe(
		net, function,
		site.line == NO_LINE ? function->entry :
				       function->body->lines.items[site.line].instruction.site,
		site.is_return);
	if (!site.placed.probe)
		return false;
	*id = (struct expr){ EXPR_CONSTANT, .number = net->sites.count, .size = 1 };
	*handler = (struct handler){ arch, id, .code = &net->recorder.codes[duty].code };
	site.placed.handler = handler;
	vec__push(arena_of(net), &net->sites, site);
	net->room -= net->room > 0;
	if (site.line != NO_LINE)
		function->body->lines.items[site.line].is_probed = true;
	return true;
}

static void drop_sites(struct net *net, size_t kept)
{
	for (; net->sites.count > kept; net->room++) {
		const struct net_site *site = &net->sites.items[--net->sites.count];

		if (site->line != NO_LINE)
			site->function->body->lines.items[site->line].is_probed = false;
	}
}

/* A jump to a function that is followed, as in a library, ends at that function's returns. */
static bool is_program_exit(struct followed_image *image, const struct body_line *line)
{
	return line->role == LINE_RETURN ||
	       (body_line__leaves(line) && !line->operation.test && line->callee &&
		!line->callee_site.section && !find_callee(image, line));
}

/* Marks the lines of a program's function that get a probe, and counts them. */
static size_t choose_lines(const struct net *net, const struct code_body *body, bool *is_wanted)
{
	size_t count = 0;

	is_wanted[body->entry] = true;
	for (u32 i = 0; i < body->lines.count; i++) {
		const struct body_line *line = &body->lines.items[i];
		bool is_call = line->role == LINE_CALL && net->options.depth;

		is_wanted[i] |= is_call || line->role == LINE_RETURN || body_line__leaves(line) ||
				(net->options.seeks_causes && body_line__forks(line));
		if (is_call && line->next != NO_LINE)
			is_wanted[line->next] = true;
	}
	for (u32 i = 0; i < body->lines.count; i++)
		count += is_wanted[i];
	return count;
}

static bool probe_in_program(struct net *net, struct followed_function *function)
{
	const struct code_body *body = followed_function__body(function);
	size_t first = net->sites.count;
	bool *is_wanted;
	ARENA(scratch);

	if (!body)
		return false;
	is_wanted = arena__alloc(&scratch, body->lines.count, sizeof(*is_wanted));
	if (choose_lines(net, body, is_wanted) > net->room) {
		vec__push(arena_of(net), &net->left_out, function->name);
		return false;
	}
	for (u32 i = 0; i < body->lines.count; i++) {
		const struct body_line *line = &body->lines.items[i];
		bool is_entry = i == body->entry;
		enum recorder_duty duty = is_entry && function->is_top		 ? DUTY_OPENS :
					  is_program_exit(function->image, line) ? DUTY_CLOSES :
										   DUTY_RECORDS;

		if (is_wanted[i] &&
		    !add_site(net, (struct net_site){ function, i, is_entry }, duty) &&
		    (is_entry || line->role == LINE_RETURN)) {
			drop_sites(net, first);
			function->is_refused = true;
			return false;
		}
	}
	function->has_branch_probes = true;
	return true;
}

static bool is_pointer_call(const struct body_line *line)
{
	return line->idiom == CALL_BY_POINTER && line->role != LINE_RETURN;
}

static bool probe_in_kernel(struct net *net, struct followed_function *function)
{
	size_t first = net->sites.count;

	if (!function->is_top && is_never_followed(function->symbol->name))
		return false;
	if (!function->is_top && net->link.functions.count) {
		if (!net->link.room)
			vec__push(arena_of(net), &net->left_out, function->name);
		return kernel_link__choose(&net->link, function->symbol->name);
	}
	if (!function->is_top && net->room < 2) {
		vec__push(arena_of(net), &net->left_out, function->name);
		return false;
	}
	if (add_site(net, (struct net_site){ function, NO_LINE, .is_entry = true },
		     function->is_top ? DUTY_OPENS : DUTY_RECORDS) &&
	    add_site(net, (struct net_site){ function, NO_LINE, .is_return = true },
		     function->is_top ? DUTY_CLOSES : DUTY_RECORDS))
		return true;
	drop_sites(net, first);
	function->is_refused = true;
	return false;
}

static bool is_branch(const struct body_line *line)
{
	return line->operation.test;
}

/* All of them or none, in at most @room probes. */
static bool probe_kernel_lines(struct net *net, struct followed_function *function,
			       bool (*is_wanted)(const struct body_line *line), size_t room)
{
	const struct code_body *body = followed_function__body(function);
	size_t count = 0;

	for (u32 i = 0; body && i < body->lines.count; i++)
		count += is_wanted(&body->lines.items[i]);
	if (!body || count > room)
		return false;
	for (u32 i = 0; i < body->lines.count; i++) {
		if (is_wanted(&body->lines.items[i]) && !body->lines.items[i].is_probed)
			add_site(net, (struct net_site){ function, i }, DUTY_RECORDS);
	}
	return true;
}

static void reach(struct net *net, struct followed_function *function, unsigned int depth)
{
	if (!function || function->is_reached)
		return;
	function->is_reached = true;
	function->depth = depth;
	vec__push(arena_of(net), &net->reached, function);
}

static bool can_be_entered(struct net *net, const struct followed_function *function)
{
	if (net->link.functions.count)
		return kernel_link__knows(&net->link, function->symbol->name);
	return make_probe(net, function, function->entry, false);
}

/* gcc may keep the body of a system call apart, as a function that the kernel does not trace. */
static void probe_around_call(struct net *net, struct followed_function *caller, u32 call,
			      struct followed_function *callee)
{
	const struct body_line *lines = caller->body->lines.items;
	u32 next = lines[call].role == LINE_CALL ? lines[call].next : NO_LINE;
	size_t first = net->sites.count;

	if (!callee->symbol || is_never_followed(callee->symbol->name) ||
	    can_be_entered(net, callee) || followed_function__read_result(callee) == RESULT_OTHER ||
	    callee->class == RESULT_UNTYPED)
		return;
	if (net->room < 2) {
		vec__push(arena_of(net), &net->left_out, callee->name);
		return;
	}
	if ((lines[call].is_probed ||
	     add_site(net, (struct net_site){ caller, call }, DUTY_RECORDS)) &&
	    (next == NO_LINE || lines[next].is_probed ||
	     add_site(net, (struct net_site){ caller, next }, DUTY_RECORDS))) {
		callee->is_seen_by_callers = true;
		return;
	}
	drop_sites(net, first);
}

static void reach_callees(struct net *net, struct followed_function *function)
{
	const struct code_body *body = followed_function__body(function);
	struct function_list callbacks = {};

	for (u32 i = 0; body && i < body->lines.count; i++) {
		const struct body_line *line = &body->lines.items[i];
		struct followed_function *callee;

		if (!body_line__calls(line))
			continue;
		if (is_pointer_call(line) || (line->idiom == CALL_PATCHED && line->callee))
			function->image->has_pointer_calls = net->has_pointer_calls = true;
		callee = line->idiom == CALL_PLAIN ? find_callee(function->image, line) : NULL;
		reach(net, callee,
		      function->depth + !followed_function__continues(callee, function));
		if (callee && is_in_kernel(net) &&
		    (function->is_top || function->is_asked_for || net->link.functions.count))
			probe_around_call(net, function, i, callee);
	}
	if (!body && is_in_kernel(net) && !can_link_all(net))
		read_live_callees(function);
	vec_for_each(callee, &function->live_callees)
		reach(net, *callee,
		      function->depth + !followed_function__continues(*callee, function));
	if (body && !is_in_kernel(net) && !net->options.seeks_causes)
		find_callbacks(function, &callbacks);
	vec_for_each(callback, &callbacks)
		reach(net, *callback, function->depth + 2);
}

/*
 * A function that cannot fail is no cause, though a link has it for free. An enum may be a status.
 * If the top one cannot fail either, a filter says what does.
 */
static bool is_of_interest(const struct net *net, struct followed_function *function)
{
	return function->is_top || function->is_asked_for || !net->options.seeks_causes ||
	       net->link.functions.count ||
	       followed_function__read_result(function) != RESULT_OTHER ||
	       (function->result &&
		(followed_function__read_result(net->reached.items[0]) == RESULT_OTHER ||
		 (function->result->display && function->result->display->style == STYLE_ENUM)));
}

/* A module is seldom as hot as the kernel, and with a link the probes have no other use. */
static bool has_room_for_branches(const struct net *net, const struct followed_image *image)
{
	return net->options.seeks_causes && net->link.functions.count &&
	       image->target->kind == TARGET_MODULE && image == net->reached.items[0]->image &&
	       net->room >= MIN_ROOM_FOR_BRANCHES;
}

static void follow(struct net *net, struct followed_function *function)
{
	bool was_named = function->is_top || function->is_asked_for;

	if (!is_of_interest(net, function))
		return;
	function->is_probed = is_in_kernel(net) ? probe_in_kernel(net, function) :
						  probe_in_program(net, function);
	net->probed += function->is_probed;
	if (!function->is_probed && !function->is_seen_by_callers)
		return;
	if (function->depth < net->options.depth) {
		reach_callees(net, function);
		if (is_in_kernel(net) && !can_link_all(net))
			probe_kernel_lines(net, function, is_pointer_call, net->room);
	}
	if (is_in_kernel(net) && net->options.seeks_causes &&
	    (was_named || (has_room_for_branches(net, function->image) &&
			   followed_function__read_result(function) != RESULT_OTHER)))
		function->has_branch_probes = probe_kernel_lines(
			net, function, is_branch,
			net->link.functions.count || function->is_asked_for ? net->room :
									      net->room / 2);
}

static bool needs_whole_kernel(const struct net *net)
{
	return can_link_all(net) && net->options.depth &&
	       (net->has_pointer_calls || net->reached.count > MAX_CLOSED_SET ||
		!net->reached.items[0]->body);
}

static bool reach_pointed_at(struct net *net)
{
	size_t known = net->reached.count;

	for (size_t i = 0; i < net->functions.images.count; i++) {
		struct followed_image *image = net->functions.images.items[i];
		struct function_list found = {};

		if (image->has_pointer_calls &&
		    (is_in_kernel(net) ? has_room_for_branches(net, image) : net->room))
			find_pointed_at(image, &found);
		image->has_pointer_calls = false;
		vec_for_each(function, &found)
			reach(net, *function, 1);
	}
	return net->reached.count > known;
}

static struct error *reach_named(struct net *net, const struct probes *tops)
{
	vec_for_each(probe, tops) {
		struct followed_function *top = followed_functions__at(
			&net->functions, probe->place.target, probe->place.site);

		if (!top)
			return error__new(ENODATA, "Failed to find where %s begins and ends.",
					  probe->place.function);
		top->is_top = true;
		reach(net, top, 0);
	}
	vec_for_each(glob, &net->options.also) {
		struct function_list found = {};

		find_named_functions(net->reached.items[0]->image, *glob, &found);
		if (!found.count)
			return error__hint(
				error__new(ENOENT, "--also %s matches no function.", *glob),
				"For one that is inlined, name its caller.");
		vec_for_each(function, &found) {
			(*function)->is_asked_for = true;
			reach(net, *function, 0);
		}
	}
	return NULL;
}

static struct error *explain_unprobed_top(const struct net *net,
					  const struct followed_function *top)
{
	if (!strings__contains(&net->left_out, top->name))
		return error__new(ENOTSUP, "%s cannot be probed at its entry and at each return.",
				  top->name);
	return error__hint(
		error__new(E2BIG, "%s alone needs more probes than the budget has.", top->name),
		"--max-probes raises it.");
}

static size_t default_budget(const struct net *net)
{
	if (!is_in_kernel(net))
		return DEFAULT_UPROBE_BUDGET;
	return net->link.functions.count && net->model->place.target->kind == TARGET_MODULE ?
		       DEFAULT_MODULE_BUDGET :
		       DEFAULT_KPROBE_BUDGET;
}

struct error *net__cast(struct net *net, const struct probes *tops)
{
	size_t named;

	net->model = tops->items;
	recorder__init(&net->recorder, net->model->definition.kind == KPROBE,
		       !net->options.seeks_causes && net->options.depth);
	net->link.fd = -1;
	if (is_in_kernel(net) && net->options.depth)
		kernel_link__survey(&net->link, net->functions.targets, net->options.budget);
	net->room = net->options.budget ?: default_budget(net);
	TRY(reach_named(net, tops));
	named = net->reached.count;
	for (size_t i = 0; i < net->reached.count || reach_pointed_at(net); i++) {
		if (i >= named && needs_whole_kernel(net) &&
		    !has_room_for_branches(net, net->reached.items[i]->image))
			continue;
		follow(net, net->reached.items[i]);
		if (net->reached.items[i]->is_top && !net->reached.items[i]->is_probed)
			return explain_unprobed_top(net, net->reached.items[i]);
	}
	if (needs_whole_kernel(net))
		kernel_link__choose_all(&net->link);
	for (size_t i = 0; is_in_kernel(net) && i < named; i++) {
		if (net->reached.items[i]->is_top)
			kernel_link__leave_out(&net->link, net->reached.items[i]->symbol->name);
	}
	return NULL;
}

void net__forget_refused(struct net *net, const struct placed_handlers *placed)
{
	vec_for_each(one, placed) {
		const struct net_site *site;

		if (!one->is_refused || !one->handler->code)
			continue;
		site = &net->sites.items[one->handler->id->number];
		if (site->line != NO_LINE)
			site->function->body->lines.items[site->line].is_probed = false;
		if (site->is_entry) {
			site->function->is_probed = false;
			site->function->is_refused = true;
		}
	}
}

static bool has_callee(void *state, const struct code_body *body, const struct body_line *call)
{
	struct net *net = state;
	const struct followed_function *callee;

	if (call->callee && kernel_link__has(&net->link, call->callee))
		return true;
	callee = followed_functions__called_by(&net->functions, body, call);
	return callee && callee->is_probed && site__equal(callee->entry, call->callee_site);
}

struct coverage net__coverage(struct net *net)
{
	return (struct coverage){ has_callee, net, net->link.has_all };
}
