// SPDX-License-Identifier: GPL-2.0
#include "util/follow/kernel-link.h"

#include <errno.h>
#include <sys/param.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "util/base/clock.h"
#include "util/base/file.h"
#include "util/base/log.h"
#include "util/base/string.h"
#include "util/kernel/kernel.h"
#include "util/kernel/tracefs.h"

#define OLDEST_LINUX "6.10"
#define ATTACH_AS_SESSION 56 /* BPF_TRACE_KPROBE_SESSION, which older headers lack */

/* From here on, returns are kept on each task's shadow stack, and few registers are saved. */
#define GRAPH_LINUX "6.14"

/* Before, the kernel sets aside two returns for each function and CPU, in a ring for each CPU. */
#define MAX_POOL_SIZE (256ULL << 20)
#define RETURNS_EACH 2ULL
#define RETURN_SIZE 64
#define RING_SLOT_SIZE 16 /* a pointer, in a ring that is rounded up to a power of two */

bool is_never_followed(const char *name)
{
	static const char *const prefixes[] = {
		"rcu_",
		"__rcu_",
		"_raw_",
		"raw_spin_",
		"migrate_disable",
		"migrate_enable",
		"preempt_count",
		"__cond_resched",
		"bpf_get_",
		"bpf_probe_read",
		"bpf_ringbuf_",
		"__bpf_ringbuf_",
		"bpf_ktime_",
		"__bpf_prog_e",
		"bpf_dispatcher",
		"bpf_lsm_",
		"ktime_get",
		"read_tsc",
		"sched_clock",
		"irq_e",
		"__sanitizer",
		"trace_",
		"__traceiter_",
		"__bpf_trace_",
		"perf_trace_",
		"native_",
		"__x86_",
		"ct_",
		"bpf_prog_inc_m",
		"setup_detour_execution",
		"optimized_callback",
	};
	static const char *const parts[] = { "kprobe",	    "kretprobe",    "fprobe",
					     "ftrace",	    "rethook",	    "int3",
					     "_idle",	    "_nofault",	    "cpuidle",
					     "_singlestep", "_pre_handler", "_post_handler" };

	for (size_t i = 0; i < ARRAY_SIZE(prefixes); i++) {
		if (*name == *prefixes[i] && starts_with(name, prefixes[i]))
			return true;
	}
	for (size_t i = 0; i < ARRAY_SIZE(parts); i++) {
		if (strstr(name, parts[i]))
			return true;
	}
	return false;
}

static size_t default_budget(const struct kernel_link *link)
{
	u64 cpus = MAX(sysconf(_SC_NPROCESSORS_CONF), 1);

	return link->saves_all_registers ? MAX_POOL_SIZE / (RETURNS_EACH * cpus *
							    (RETURN_SIZE + cpus * RING_SLOT_SIZE)) :
					   SIZE_MAX;
}

/* Each line is "ADDRESS NAME", and " [MODULE]" if it is in one. */
static void read_functions(struct kernel_link *link, struct arena *arena, char *text)
{
	for (char *line, *name; (line = strsep(&text, "\n"));) {
		u64 address = strtoull(line, &name, 16);
		struct linkable *function;

		if (!address || *name++ != ' ')
			continue;
		name[strcspn(name, " ")] = '\0';
		if (is_never_followed(name))
			continue;
		function = *vec__push(arena, &link->functions, arena__new(arena, struct linkable));
		*function = (struct linkable){ address, name, false,
					       strmap__get(&link->by_name, name) };
		strmap__set(arena, &link->by_name, name, function);
	}
}

void kernel_link__survey(struct kernel_link *link, struct targets *targets, size_t budget)
{
	struct context *context = targets->context;
	struct target *kernel;
	const char *root;
	char *text;

	*link = (struct kernel_link){ .fd = -1 };
	if (kernel__is_before(context, OLDEST_LINUX) ||
	    error__ignore(targets__kernel(targets, &kernel)) ||
	    !symbols__named(kernel->symbols, "register_fprobe_ips") ||
	    error__ignore(tracefs__root(context, &root)) ||
	    error__ignore(file__read(
		    context->arena,
		    arena__printf(context->arena, "%s/available_filter_functions_addrs", root),
		    &text, NULL)))
		return;
	link->saves_all_registers = kernel__is_before(context, GRAPH_LINUX);
	link->room = budget ?: default_budget(link);
	read_functions(link, context->arena, text);
}

static void set_chosen(struct kernel_link *link, struct linkable *function, bool is_chosen)
{
	link->chosen += is_chosen - function->is_chosen;
	link->room -= is_chosen && !function->is_chosen && link->room;
	function->is_chosen = is_chosen;
}

bool kernel_link__choose(struct kernel_link *link, const char *name)
{
	struct linkable *first = link->room ? strmap__get(&link->by_name, name) : NULL;

	for (struct linkable *function = first; function; function = function->namesake)
		set_chosen(link, function, true);
	return first;
}

void kernel_link__choose_all(struct kernel_link *link)
{
	vec_for_each(function, &link->functions)
		set_chosen(link, *function, true);
	link->has_all = true;
}

void kernel_link__leave_out(struct kernel_link *link, const char *name)
{
	for (struct linkable *function = strmap__get(&link->by_name, name); function;
	     function = function->namesake)
		set_chosen(link, function, false);
}

bool kernel_link__knows(const struct kernel_link *link, const char *name)
{
	return strmap__get(&link->by_name, name);
}

bool kernel_link__has(const struct kernel_link *link, const char *name)
{
	const struct linkable *function = strmap__get(&link->by_name, name);

	return function && function->is_chosen;
}

/* An older libbpf passes on no addresses for a type that it does not know. */
struct error *kernel_link__attach(struct kernel_link *link, const struct call_recorder *recorder)
{
	u64 start = monotonic_ms();
	VEC(u64) addresses = {};
	union bpf_attr attr;
	ARENA(scratch);
	int program;

	if (!link->chosen)
		return NULL;
	TRY(recorder__load_for_link(recorder, ATTACH_AS_SESSION, &program));
	vec_for_each(function, &link->functions) {
		if ((*function)->is_chosen)
			vec__push(&scratch, &addresses, (*function)->address);
	}
	memset(&attr, 0, sizeof(attr));
	attr.link_create.prog_fd = program;
	attr.link_create.attach_type = ATTACH_AS_SESSION;
	attr.link_create.kprobe_multi.cnt = addresses.count;
	attr.link_create.kprobe_multi.addrs = (uintptr_t)addresses.items;
	link->fd = (int)syscall(SYS_bpf, BPF_LINK_CREATE, &attr, sizeof(attr));
	if (link->fd < 0)
		return error__hint(error__errno(errno, "Failed to probe %zu functions at once",
						addresses.count),
				   "--max-probes N follows fewer.");
	pr_debug("Linked %zu functions in %llu ms.\n", addresses.count, monotonic_ms() - start);
	return NULL;
}

void kernel_link__detach(struct kernel_link *link)
{
	u64 start = monotonic_ms();

	if (link->fd < 0)
		return;
	close(link->fd);
	pr_debug("Unlinked them in %llu ms.\n", monotonic_ms() - start);
	link->fd = -1;
}
