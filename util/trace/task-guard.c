// SPDX-License-Identifier: GPL-2.0
#include "util/trace/task-guard.h"

#include <errno.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <unistd.h>

#include "util/base/file.h"
#include "util/target/procfs.h"

#define MAX_TASKS 65536

/* On the program's stack. */
#define KEY (-8)
#define VALUE (-16)

#define ARGUMENT(number) ((number) * sizeof(u64))

/* The kernel's own dev_t. */
#define MINOR_BITS 20

static struct process_identity beside_us(const struct runtime *runtime, int pid)
{
	return (struct process_identity){ runtime->namespace_device, runtime->namespace_inode,
					  pid };
}

/* "NStgid:\t812\t1" has the ID of the process in each namespace, from ours to its own. */
static struct error *identify(struct runtime *runtime, int pid, struct process_identity *process)
{
	struct arena *arena = runtime->context->arena;
	const char *folder = arena__printf(arena, "%s/%d", runtime->context->procfs, pid);
	struct stat namespace;
	char *status, *ids;

	if (error__ignore(
		    file__read(arena, arena__printf(arena, "%s/status", folder), &status, NULL)) ||
	    !(ids = strstr(status, "\nNStgid:") ?: strstr(status, "\nTgid:")))
		return no_such_process(pid);
	*process = (struct process_identity){ .pid = (s32)strtol(strchr(ids, ':') + 1, &ids, 10) };
	if (!runtime->namespace_inode)
		return NULL;
	while (*ids == '\t')
		process->pid = (s32)strtol(ids + 1, &ids, 10);
	if (stat(arena__printf(arena, "%s/ns/pid", folder), &namespace))
		return error__errno(errno, "Failed to find the PID namespace of process %d", pid);
	process->device = (u64)major(namespace.st_dev) << MINOR_BITS | minor(namespace.st_dev);
	process->inode = namespace.st_ino;
	return NULL;
}

static void jump_if_process(struct assembler *code, const struct process_identity *process,
			    struct asm_label label)
{
	if (process->inode) {
		/* It gives zeros for a task of another namespace. */
		asm__set(code, R1, process->device);
		asm__set(code, R2, process->inode);
		asm__address(code, R3, FP, KEY);
		asm__set(code, R4, sizeof(struct bpf_pidns_info));
		asm__call(code, BPF_FUNC_get_ns_current_pid_tgid);
		asm__load(code, sizeof(u32), R0, FP,
			  KEY + (int)offsetof(struct bpf_pidns_info, tgid));
	} else {
		asm__call(code, BPF_FUNC_get_current_pid_tgid);
		asm__apply_constant(code, BPF_RSH, R0, 32);
	}
	asm__jump_if_constant(code, R0, BPF_JEQ, process->pid, label);
}

/* Calls a map's @helper on the set, for the task in R0. */
static void call_on_set(const struct task_guard *guard, struct assembler *code,
			enum bpf_func_id helper)
{
	asm__store(code, sizeof(u64), FP, KEY, R0);
	asm__map(code, R1, guard->set_fd);
	asm__address(code, R2, FP, KEY);
	asm__call(code, helper);
}

static void count(const struct task_guard *guard, struct assembler *code,
		  enum runtime_counter counter)
{
	asm__map_value(code, R1, guard->runtime->globals_fd, counter * sizeof(u64));
	asm__set(code, R2, 1);
	asm__atomic(code, BPF_ADD, R1, 0, R2);
}

static void jump_if_traced(const struct task_guard *guard, struct assembler *code,
			   struct asm_label label)
{
	vec_for_each(process, &guard->processes)
		jump_if_process(code, process, label);
	asm__call(code, BPF_FUNC_get_current_task);
	call_on_set(guard, code, BPF_FUNC_map_lookup_elem);
	asm__jump_if_constant(code, R0, BPF_JNE, 0, label);
}

/* Ends the program after adding the task in R0. */
static void add_task(const struct task_guard *guard, struct assembler *code)
{
	struct asm_label done = asm__label(code);

	asm__store_constant(code, sizeof(u64), FP, VALUE, 0);
	asm__address(code, R3, FP, VALUE);
	asm__set(code, R4, BPF_ANY);
	call_on_set(guard, code, BPF_FUNC_map_update_elem);
	asm__jump_if_constant(code, R0, BPF_JEQ, 0, done);
	count(guard, code, COUNTER_NO_TASK);
	asm__place(code, done);
	asm__return(code, 0);
}

static struct error *attach(struct task_guard *guard, const char *tracepoint,
			    struct assembler *code)
{
	int program, link;

	TRY(program__load_code(&(struct program){ .type = BPF_PROG_TYPE_RAW_TRACEPOINT },
			       guard->runtime, code, &program));
	link = guard->runtime->libbpf->bpf_raw_tracepoint_open(tracepoint, program);
	if (link < 0)
		return error__errno(errno, "Failed to follow tasks at the tracepoint %s",
				    tracepoint);
	vec__push(code->arena, &guard->links, link);
	return NULL;
}

static struct error *follow_deaths(struct task_guard *guard)
{
	struct assembler code = { guard->runtime->context->arena };

	asm__load(&code, sizeof(u64), R0, R1, ARGUMENT(0));
	call_on_set(guard, &code, BPF_FUNC_map_delete_elem);
	asm__return(&code, 0);
	return attach(guard, "sched_process_free", &code);
}

static struct error *follow_births(struct task_guard *guard)
{
	struct assembler code = { guard->runtime->context->arena };
	struct asm_label traced = asm__label(&code);

	asm__load(&code, sizeof(u64), R6, R1, ARGUMENT(1));
	jump_if_traced(guard, &code, traced);
	/* In case the death of an earlier task at this address was missed. */
	asm__move(&code, R0, R6);
	call_on_set(guard, &code, BPF_FUNC_map_delete_elem);
	asm__return(&code, 0);
	asm__place(&code, traced);
	asm__move(&code, R0, R6);
	add_task(guard, &code);
	return attach(guard, "sched_process_fork", &code);
}

/* An exec renames the task as soon as its old program is gone. */
static struct error *await_exec(struct task_guard *guard, int pid)
{
	struct process_identity command = beside_us(guard->runtime, pid);
	struct assembler code = { guard->runtime->context->arena };
	struct asm_label found = asm__label(&code);

	jump_if_process(&code, &command, found);
	asm__return(&code, 0);
	asm__place(&code, found);
	asm__call(&code, BPF_FUNC_get_current_task);
	add_task(guard, &code);
	return attach(guard, "task_rename", &code);
}

struct error *task_guard__open(struct task_guard *guard, struct runtime *runtime,
			       const struct ring_options *options)
{
	*guard = (struct task_guard){ runtime, .takes_all = !options->pids.count };
	TRY(runtime__new_map(runtime, BPF_MAP_TYPE_ARRAY, sizeof(u32), sizeof(u64), 1,
			     &guard->switch_fd));
	if (guard->takes_all)
		return NULL;
	TRY(runtime__new_map(runtime, BPF_MAP_TYPE_HASH, sizeof(u64), sizeof(u64), MAX_TASKS,
			     &guard->set_fd));
	for (size_t i = 0; !options->starts_at_exec && i < options->pids.count; i++)
		TRY(identify(runtime, options->pids.items[i],
			     vec__push(runtime->context->arena, &guard->processes,
				       (struct process_identity){})));
	TRY(follow_deaths(guard));
	TRY(follow_births(guard));
	return options->starts_at_exec ? await_exec(guard, options->pids.items[0]) : NULL;
}

void task_guard__close(struct task_guard *guard)
{
	vec_for_each(link, &guard->links)
		close(*link);
	guard->links.count = 0;
}

struct error *task_guard__switch(struct task_guard *guard, bool is_on)
{
	if (guard->runtime->libbpf->bpf_map_update_elem(guard->switch_fd, &(u32){ 0 },
							&(u64){ is_on }, BPF_ANY))
		return error__errno(errno, "Failed to switch the BPF programs %s",
				    is_on ? "on" : "off");
	return NULL;
}

void task_guard__write(const struct task_guard *guard, bool counts_strangers,
		       struct assembler *code, struct asm_label skip)
{
	struct asm_label traced = asm__label(code);

	asm__map_value(code, R1, guard->switch_fd, 0);
	asm__load(code, sizeof(u64), R1, R1, 0);
	asm__jump_if_constant(code, R1, BPF_JEQ, 0, skip);
	if (guard->takes_all)
		return;
	jump_if_traced(guard, code, traced);
	if (counts_strangers)
		count(guard, code, COUNTER_STRANGERS);
	asm__jump(code, skip);
	asm__place(code, traced);
}

void task_guard__write_plain(void *guard, struct assembler *code, struct asm_label skip)
{
	task_guard__write(guard, false, code, skip);
}
