// SPDX-License-Identifier: GPL-2.0
#include "util/trace/tracepoint-links.h"

#include <errno.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "util/base/file.h"
#include "util/place/tracepoint.h"

struct tracepoint_link {
	const struct placed_handler *placed;
	int program, fd;
};

/* The program runs for every task, although the event is ours alone and stays disabled. */
static struct error *attach_to_syscall(struct context *context, struct tracepoint_link *link)
{
	const struct tracepoint *tracepoint = link->placed->probe->place.tracepoint;
	struct perf_event_attr attr = { PERF_TYPE_TRACEPOINT, sizeof(attr), .disabled = 1 };
	struct trace_event event = { tracepoint->group, tracepoint->name };

	TRY(trace_event__read(&event, context));
	attr.config = event.id;
	link->fd = (int)syscall(SYS_perf_event_open, &attr, 0, -1, -1, PERF_FLAG_FD_CLOEXEC);
	if (link->fd < 0 || ioctl(link->fd, PERF_EVENT_IOC_SET_BPF, link->program))
		return error__errno(errno, "Failed to attach to %s:%s", event.group, event.name);
	return NULL;
}

static struct error *attach(const struct task_guard *guard, struct tracepoint_link *link)
{
	const struct probe_place *place = &link->placed->probe->place;
	struct program_case only = { 0, link->placed->handler };
	struct runtime *runtime = guard->runtime;
	struct program program = {
		place->tracepoint->syscall ? BPF_PROG_TYPE_TRACEPOINT :
					     BPF_PROG_TYPE_RAW_TRACEPOINT,
		.cases = { &only, 1, 1 },
		.guard = task_guard__write_plain,
		.state = (void *)guard,
	};

	TRY(program__load(&program, runtime, &link->program));
	if (place->tracepoint->syscall)
		return attach_to_syscall(runtime->context, link);
	link->fd = runtime->libbpf->bpf_raw_tracepoint_open(place->tracepoint->name, link->program);
	return link->fd < 0 ? error__errno(errno, "Failed to attach to %s", place->function) : NULL;
}

struct error *tracepoint_links__open(struct tracepoint_links *links, const struct task_guard *guard,
				     const struct placed_handlers *handlers)
{
	*links = (struct tracepoint_links){ guard };
	allow_many_descriptors();
	vec_for_each(placed, handlers) {
		if (placed->probe->place.tracepoint)
			TRY(attach(guard, vec__push(guard->runtime->context->arena, &links->all,
						    (struct tracepoint_link){ placed, .fd = -1 })));
	}
	return NULL;
}

void tracepoint_links__report(const struct tracepoint_links *links, struct losses *losses)
{
	vec_for_each(link, &links->all) {
		const struct runtime *runtime = links->guard->runtime;
		struct arena *arena = runtime->context->arena;
		struct loss loss = { LOSS_MISSED, runtime__count_skips(runtime, link->program),
				     NULL, link->placed->event };

		if (!loss.count)
			continue;
		loss.message = arena__printf(
			arena,
			"The kernel missed %llu hit%s of %s, on the whole machine: they came while it was handling another.",
			loss.count, loss.count == 1 ? "" : "s",
			link->placed->probe->place.function);
		vec__push(arena, losses, loss);
	}
}

void tracepoint_links__close(struct tracepoint_links *links)
{
	vec_for_each(link, &links->all)
		close_descriptor(&link->fd);
	links->all.count = 0;
}
