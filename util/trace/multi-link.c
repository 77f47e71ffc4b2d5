// SPDX-License-Identifier: GPL-2.0
#include "util/trace/multi-link.h"

#include <errno.h>
#include <unistd.h>

#include "util/base/log.h"
#include "util/expr/chain.h"
#include "util/kernel/kernel.h"
#include "util/stream/misses.h"

/* Fewer are as quick through tracefs, where a loss can be put down to its probe. */
#define LEAST_FUNCTIONS 16

/* Earlier ones do not say how many hits they have missed. */
#define OLDEST_LINUX "6.7"

#define LEAST_PAGE 4096

struct multi_link {
	int program, fd;
};

/* The kernel's struct bpf_link_info for such a link, which older headers lack. */
struct multi_link_info {
	u32 type, id, program_id, padding;
	u64 addresses;
	u32 count, flags;
	u64 missed;
};

struct linked_function {
	const char *name;
	VEC(struct placed_handler *) handlers;
	bool is_barred; /* one of them needs a kprobe, and their order must be kept */
};

DEFINE_VEC(linked_functions, struct linked_function *);

static bool is_saved(const struct arch *arch, u64 number)
{
	return number == arch->stack_pointer ||
	       memchr(arch->argument_registers, (int)number, arch->argument_register_count);
}

/* The hit's address rounded to a page, for which a few bytes do not matter. */
static bool is_slide(const struct expr *expr)
{
	const struct expr *base = expr->operands[0];

	if (expr->kind != EXPR_AND || expr->operands[1]->kind != EXPR_CONSTANT ||
	    expr->operands[1]->number % LEAST_PAGE)
		return false;
	expr__take_addend(&base);
	return base->kind == EXPR_CONTEXT && base->number == HIT_ADDRESS;
}

static bool needs_kprobe(const struct arch *arch, const struct expr *expr)
{
	if (!expr || is_slide(expr))
		return false;
	if (expr->kind == EXPR_RAW ||
	    (expr->kind == EXPR_REGISTER && !is_saved(arch, expr->number)) ||
	    (expr->kind == EXPR_CONTEXT &&
	     (expr->number == HIT_ADDRESS || expr->number == HIT_FUNCTION)))
		return true;
	for (size_t i = 0; i < expr__operand_count(expr); i++) {
		if (needs_kprobe(arch, expr->operands[i]))
			return true;
	}
	return false;
}

static bool can_be_linked(const struct handler *handler)
{
	const struct arch *arch = handler->arch;
	bool needs =
		needs_kprobe(arch, handler->filter) || needs_kprobe(arch, handler->frame.position);

	vec_for_each(kept, &handler->frame.kept)
		needs |= needs_kprobe(arch, *kept);
	vec_for_each(datum, &handler->data)
		needs |= !datum->value || needs_kprobe(arch, datum->value) ||
			 needs_kprobe(arch, datum->length) || needs_kprobe(arch, datum->condition);
	return !needs;
}

/* The kernel is given names. */
static bool is_at_named_entry(const struct probe *probe)
{
	const struct probe_place *place = &probe->place;

	return place->target->kind == TARGET_KERNEL && place->target->arch->links_entries &&
	       !probe->definition.is_return && place->symbol &&
	       site__equal(place->site, place->symbol->site) &&
	       symbols__is_unique(place->target->symbols, place->symbol);
}

static struct linked_functions find_functions(struct arena *arena, struct placed_handlers *handlers)
{
	struct linked_functions found = {}, chosen = {};
	struct strmap by_name = {};

	vec_for_each(placed, handlers) {
		struct linked_function *function;
		const char *name;

		if (!is_at_named_entry(placed->probe))
			continue;
		name = placed->probe->place.symbol->name;
		function = strmap__get(&by_name, name);
		if (!function) {
			function = *vec__push(arena, &found,
					      arena__new(arena, struct linked_function));
			function->name = name;
			strmap__set(arena, &by_name, name, function);
		}
		vec__push(arena, &function->handlers, placed);
		function->is_barred |= !can_be_linked(placed->handler);
	}
	vec_for_each(function, &found) {
		if (!(*function)->is_barred)
			vec__push(arena, &chosen, *function);
	}
	return chosen;
}

static struct error *load(const struct multi_links *links, struct linked_function **functions,
			  size_t count, int *fd)
{
	struct runtime *runtime = links->guard->runtime;
	struct arena *arena = runtime->context->arena;
	struct program program = {
		BPF_PROG_TYPE_KPROBE,
		BPF_TRACE_KPROBE_MULTI,
		.selector = expr__context(expr_pool__new(arena, runtime->arch), HIT_COOKIE),
		.guard = task_guard__write_plain,
		.state = (void *)links->guard,
	};

	for (size_t i = 0; i < count; i++) {
		vec_for_each(placed, &functions[i]->handlers)
			vec__push(arena, &program.cases,
				  (struct program_case){ i, (*placed)->handler });
	}
	return program__load(&program, runtime, fd);
}

static int create_link(struct runtime *runtime, int program, struct linked_function **functions,
		       size_t count)
{
	const char **names = arena__alloc(runtime->context->arena, count, sizeof(*names));
	__u64 *cookies = arena__alloc(runtime->context->arena, count, sizeof(*cookies));
	struct bpf_link_create_opts options;

	for (size_t i = 0; i < count; i++) {
		names[i] = functions[i]->name;
		cookies[i] = i;
	}
	memset(&options, 0, sizeof(options));
	options.sz = sizeof(options);
	options.kprobe_multi.cnt = count;
	options.kprobe_multi.syms = names;
	options.kprobe_multi.cookies = cookies;
	return runtime->libbpf->bpf_link_create(program, 0, BPF_TRACE_KPROBE_MULTI, &options);
}

static void link_functions(struct multi_links *links, struct linked_function **functions,
			   size_t count)
{
	struct runtime *runtime = links->guard->runtime;
	struct multi_link link;
	struct error *error = load(links, functions, count, &link.program);

	if (error && error->code == E2BIG && count > 1) {
		link_functions(links, functions, count / 2);
		link_functions(links, functions + count / 2, count - count / 2);
	}
	if (error__ignore(error))
		return;
	link.fd = create_link(runtime, link.program, functions, count);
	pr_debug("Linking %zu functions at once: %s\n", count,
		 link.fd < 0 ? strerror(errno) : "done");
	if (link.fd < 0)
		return;
	vec__push(runtime->context->arena, &links->all, link);
	for (size_t i = 0; i < count; i++) {
		vec_for_each(placed, &functions[i]->handlers)
			(*placed)->is_linked = true;
	}
}

void multi_links__open(struct multi_links *links, const struct task_guard *guard,
		       struct placed_handlers *handlers)
{
	struct context *context = guard->runtime->context;
	struct linked_functions functions;

	*links = (struct multi_links){ guard };
	if (handlers->count < LEAST_FUNCTIONS || kernel__is_before(context, OLDEST_LINUX))
		return;
	functions = find_functions(context->arena, handlers);
	if (functions.count >= LEAST_FUNCTIONS)
		link_functions(links, functions.items, functions.count);
}

void multi_links__report(const struct multi_links *links, struct losses *losses)
{
	const struct runtime *runtime = links->guard->runtime;
	u64 missed = 0;

	vec_for_each(link, &links->all) {
		struct multi_link_info info = {};
		u32 size = sizeof(info);

		runtime->libbpf->bpf_obj_get_info_by_fd(link->fd, &info, &size);
		missed += info.missed + runtime__count_skips(runtime, link->program);
	}
	if (missed)
		losses__add(losses, runtime->context->arena, LOSS_MISSED,
			    "The kernel missed %llu hit%s, on the whole machine: %s.", missed,
			    missed == 1 ? "" : "s", MISSED_BY_NESTING)
			->count = missed;
}

void multi_links__close(struct multi_links *links)
{
	vec_for_each(link, &links->all)
		close(link->fd);
	links->all.count = 0;
}
