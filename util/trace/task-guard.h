/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_TRACE_TASK_GUARD_H
#define PERF_TRACE_TASK_GUARD_H

#include "util/bpf/program.h"
#include "util/stream/rings.h"

/*
 * The kernel runs a probe's program for every task, so each program starts by asking whether this
 * one is traced. Programs on the scheduler's tracepoints keep the set of those that are: a command
 * joins it at its exec, and a new task if its parent is traced. The set has the tasks' addresses,
 * which need no layout of any struct and mean the same in each namespace.
 */

/* A process as BPF can know it. */
struct process_identity {
	u64 device, inode; /* of the PID namespace that it lives in; 0 to use the root one's IDs */
	s32 pid;
};

struct task_guard {
	struct runtime *runtime;
	bool takes_all;
	VEC(struct process_identity) processes; /* that were running already */
	int switch_fd, set_fd;
	VEC(int) links;
};

/* No task passes until it is switched on. Close it even if this fails. */
struct error *task_guard__open(struct task_guard *guard, struct runtime *runtime,
			       const struct ring_options *options);
void task_guard__close(struct task_guard *guard);

/* Starts or stops all programs at one moment, so that no entry is seen without its exit. */
struct error *task_guard__switch(struct task_guard *guard, bool is_on);

/* Goes to @skip unless the task is traced. */
void task_guard__write(const struct task_guard *guard, bool counts_strangers,
		       struct assembler *code, struct asm_label skip);

/* The same without counting, as the guard of a struct program. */
void task_guard__write_plain(void *guard, struct assembler *code, struct asm_label skip);

#endif
