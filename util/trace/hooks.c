// SPDX-License-Identifier: GPL-2.0
#include "util/trace/hooks.h"

#include <errno.h>
#include <sched.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/xattr.h>
#include <unistd.h>

#include "util/base/file.h"
#include "util/base/idmap.h"
#include "util/base/string.h"
#include "util/kernel/kernel.h"

#define ALL_TASKS (-1)
#define OWN_TASK 0
#define ATTACH_ROUNDS 8

/* About a millisecond of other tasks' time. */
#define MAX_STRANGERS_HITS 1000

/* What the guard of one program needs. */
struct guard_request {
	const struct hooks *hooks;
	size_t carrier;
};

static const struct probe *first_probe(const struct hooks *hooks, size_t carrier)
{
	return hooks->carriers->all.items[carrier]->first;
}

static bool is_kprobe(const struct hooks *hooks, size_t carrier)
{
	return first_probe(hooks, carrier)->definition.kind == KPROBE;
}

static bool is_for_each_thread(const struct hooks *hooks, size_t carrier)
{
	return !is_kprobe(hooks, carrier) && hooks->options.pids.count;
}

static bool changes_privileges(const char *path)
{
	struct stat status;

	return (!stat(path, &status) && status.st_mode & (S_ISUID | S_ISGID)) ||
	       getxattr(path, "security.capability", NULL, 0) > 0;
}

/* The kernel's return probe can kill a program, so it never goes into one that is not traced. */
static bool may_arm_everywhere(const struct hooks *hooks, size_t carrier)
{
	const struct probe *probe = first_probe(hooks, carrier);

	return is_for_each_thread(hooks, carrier) && !probe->definition.is_return &&
	       (changes_privileges(probe->definition.path) ||
		(hooks->options.starts_at_exec &&
		 !strstr(path_basename(probe->place.target->name), ".so")));
}

static void count_run(const struct guard_request *request, struct assembler *code,
		      struct asm_label skip)
{
	asm__store_constant(code, sizeof(u32), FP, -8, (s32)request->carrier);
	asm__map(code, R1, request->hooks->runs_fd);
	asm__address(code, R2, FP, -8);
	asm__call(code, BPF_FUNC_map_lookup_elem);
	asm__jump_if_constant(code, R0, BPF_JEQ, 0, skip);
	asm__set(code, R1, 1);
	asm__atomic(code, BPF_ADD, R0, 0, R1);
}

static void write_guard(void *state, struct assembler *code, struct asm_label skip)
{
	const struct guard_request *request = state;
	const struct hooks *hooks = request->hooks;

	if (is_kprobe(hooks, request->carrier) && hooks->runs_fd >= 0 &&
	    !hooks->each[request->carrier].programs.count)
		count_run(request, code, skip);
	task_guard__write(hooks->guard, may_arm_everywhere(hooks, request->carrier), code, skip);
}

/* An event runs its programs in the order in which they were attached. */
static struct error *load_cases(struct hooks *hooks, struct hook *hook, struct program program)
{
	struct program rest;
	int fd;
	struct error *error = program__load(&program, hooks->guard->runtime, &fd);

	if (!error)
		vec__push(hooks->carriers->context->arena, &hook->programs, fd);
	if (!error || error->code != E2BIG || program.cases.count == 1)
		return error;
	error__free(error);
	program.is_partial = true;
	rest = program;
	program.cases.count /= 2;
	rest.cases.items += program.cases.count;
	rest.cases.count -= program.cases.count;
	return load_cases(hooks, hook, program) ?: load_cases(hooks, hook, rest);
}

struct error *hooks__load(struct hooks *hooks)
{
	struct context *context = hooks->carriers->context;
	size_t count = hooks->carriers->all.count;

	allow_many_descriptors();
	hooks->each = arena__alloc(context->arena, count, sizeof(*hooks->each));
	for (size_t i = 0; i < count; i++)
		hooks->each[i].everywhere = -1;
	hooks->runs_fd = -1;
	if (count && kernel__is_before(context, "6.7"))
		TRY(runtime__new_map(hooks->guard->runtime, BPF_MAP_TYPE_PERCPU_ARRAY, sizeof(u32),
				     sizeof(u64), count, &hooks->runs_fd));
	for (size_t i = 0; i < count; i++) {
		struct program program =
			carrier__program(hooks->carriers->all.items[i], context->arena);

		program.guard = write_guard;
		program.state = &(struct guard_request){ hooks, i };
		TRY(load_cases(hooks, &hooks->each[i], program));
	}
	return NULL;
}

/* It stays disabled: the kernel arms a probe for any event that is open. */
static int open_event(const struct hooks *hooks, size_t carrier, int tid, bool is_inherited)
{
	struct perf_event_attr attr = { PERF_TYPE_TRACEPOINT, sizeof(attr),
					hooks->carriers->events.items[carrier].id, .disabled = 1,
					.inherit = is_inherited };

	return (int)syscall(SYS_perf_event_open, &attr, tid, tid == ALL_TASKS ? sched_getcpu() : -1,
			    -1, PERF_FLAG_FD_CLOEXEC);
}

static struct error *explain_failure(const struct hooks *hooks, size_t carrier, int code)
{
	const struct trace_event *event = &hooks->carriers->events.items[carrier];
	struct error *error = error__errno(code, "Failed to open %s:%s", event->group, event->name);

	if (code == EMFILE)
		error__hint(
			error,
			"A probe in a program takes a descriptor for each thread. Raise 'ulimit -Hn', or take the whole machine.");
	return error;
}

/* A thread that has ended is left out. */
static struct error *add_event(struct hooks *hooks, size_t carrier, int tid)
{
	int fd = open_event(hooks, carrier, tid, true);

	if (fd < 0)
		return errno == ESRCH ? NULL : explain_failure(hooks, carrier, errno);
	vec__push(hooks->carriers->context->arena, &hooks->each[carrier].events, fd);
	return NULL;
}

static struct error *arm_thread(struct hooks *hooks, int tid)
{
	for (size_t i = 0; i < hooks->carriers->all.count; i++) {
		if (is_for_each_thread(hooks, i) && hooks->each[i].programs.count)
			TRY(add_event(hooks, i, tid));
	}
	return NULL;
}

/* A program runs once for a hit, so a new thread that has inherited the events may get more. */
static struct error *arm_process(struct hooks *hooks, int pid)
{
	struct context *context = hooks->carriers->context;
	struct error *error = NULL;
	struct idmap seen = {};
	bool has_news = true;

	for (int round = 0; !error && has_news && round < ATTACH_ROUNDS; round++) {
		struct task_ids threads = {};

		has_news = false;
		list_tasks(context, context->arena, pid, &threads);
		vec_for_each(tid, &threads) {
			if (error || idmap__get(&seen, *tid))
				continue;
			idmap__set(&seen, *tid, tid);
			has_news = true;
			error = arm_thread(hooks, *tid);
		}
	}
	idmap__release(&seen, NULL);
	hooks->may_lack_thread |= has_news;
	return error;
}

/* On a traced task if there is one, so that perf itself gets no breakpoints. */
static int open_holder(const struct hooks *hooks, size_t carrier)
{
	int fd;

	if (is_kprobe(hooks, carrier))
		return open_event(hooks, carrier, OWN_TASK, false);
	if (!hooks->options.pids.count)
		return open_event(hooks, carrier, ALL_TASKS, false);
	fd = open_event(hooks, carrier, hooks->options.pids.items[0], false);
	return fd < 0 && errno == ESRCH ? open_event(hooks, carrier, OWN_TASK, false) : fd;
}

/*
 * An event holds one program, which then runs at each hit of the carrier. It must be one that is
 * not inherited: on Linux 6.12, the end of a child's copy detaches the program for all.
 */
static struct error *attach_programs(struct hooks *hooks, size_t carrier)
{
	struct hook *hook = &hooks->each[carrier];

	vec_for_each(program, &hook->programs) {
		int fd = open_holder(hooks, carrier);

		if (fd >= 0)
			vec__push(hooks->carriers->context->arena, &hook->events, fd);
		if (fd < 0 || ioctl(fd, PERF_EVENT_IOC_SET_BPF, *program))
			return explain_failure(hooks, carrier, errno);
	}
	return NULL;
}

struct error *hooks__arm(struct hooks *hooks)
{
	bool needs_threads = false;

	for (size_t i = 0; i < hooks->carriers->all.count; i++) {
		needs_threads |= is_for_each_thread(hooks, i);
		if (!may_arm_everywhere(hooks, i))
			continue;
		hooks->each[i].everywhere = open_event(hooks, i, ALL_TASKS, false);
		hooks->each[i].is_always_everywhere =
			changes_privileges(first_probe(hooks, i)->definition.path);
	}
	for (size_t i = 0; needs_threads && i < hooks->options.pids.count; i++) {
		int pid = hooks->options.pids.items[i];

		TRY(hooks->options.starts_at_exec ? arm_thread(hooks, pid) :
						    arm_process(hooks, pid));
	}
	for (size_t i = 0; i < hooks->carriers->all.count; i++)
		TRY(attach_programs(hooks, i));
	return NULL;
}

static void narrow(struct hook *hook)
{
	close_descriptor(&hook->everywhere);
	hook->everywhere = -1;
}

void hooks__withdraw(struct hooks *hooks, size_t carrier)
{
	struct hook *hook = &hooks->each[carrier];

	narrow(hook);
	vec_for_each(fd, &hook->events)
		close(*fd);
	hook->events.count = hook->programs.count = 0;
}

void hooks__close(struct hooks *hooks)
{
	for (size_t i = 0; hooks->each && i < hooks->carriers->all.count; i++)
		hooks__withdraw(hooks, i);
}

bool hooks__any_is_armed(const struct hooks *hooks)
{
	for (size_t i = 0; i < hooks->carriers->all.count; i++) {
		if (hooks->each[i].events.count)
			return true;
	}
	return false;
}

/* After an escape there may be traced tasks that have no event of their own. */
void hooks__spare_strangers(struct hooks *hooks)
{
	for (size_t i = 0; !hooks->has_seen_escape && i < hooks->carriers->all.count; i++) {
		struct hook *hook = &hooks->each[i];

		if (hook->everywhere < 0 || hook->is_always_everywhere)
			continue;
		if (runtime__count(hooks->guard->runtime, COUNTER_STRANGERS) < MAX_STRANGERS_HITS)
			return;
		narrow(hook);
	}
}

bool hooks__rearm(struct hooks *hooks, int pid)
{
	bool has_gap = false;

	hooks->has_seen_escape = true;
	for (size_t i = 0; i < hooks->carriers->all.count; i++)
		has_gap |= is_for_each_thread(hooks, i) && hooks->each[i].events.count &&
			   hooks->each[i].everywhere < 0;
	if (has_gap)
		error__ignore(arm_process(hooks, pid));
	return has_gap;
}

u64 hooks__count_skips(const struct hooks *hooks, size_t carrier)
{
	const struct hook *hook = &hooks->each[carrier];

	return hook->programs.count ?
		       runtime__count_skips(hooks->guard->runtime, hook->programs.items[0]) :
		       0;
}

u64 hooks__count_runs(const struct hooks *hooks, size_t carrier)
{
	const struct libbpf_calls *libbpf = hooks->guard->runtime->libbpf;
	int cpus = libbpf->libbpf_num_possible_cpus();
	u64 *runs, sum = 0;
	ARENA(scratch);

	runs = arena__alloc(&scratch, cpus > 0 ? cpus : 1, sizeof(*runs));
	if (cpus <= 0 || libbpf->bpf_map_lookup_elem(hooks->runs_fd, &(u32){ carrier }, runs))
		return ~0ULL >> 2; /* so that no loss is made up */
	for (int cpu = 0; cpu < cpus; cpu++)
		sum += runs[cpu];
	return sum;
}
