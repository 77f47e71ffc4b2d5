/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_TRACE_HOOKS_H
#define PERF_TRACE_HOOKS_H

#include "util/trace/carriers.h"
#include "util/trace/task-guard.h"

/*
 * The perf events that arm the carriers and hold their programs. They record nothing.
 *
 * A kprobe needs one, whatever its task and CPU. A uprobe's breakpoints go only into processes that
 * have one, so each traced thread gets its own, which its children inherit: other users of a
 * library are then not slowed down. But the kernel takes a task's events away when it runs a
 * program with other privileges. So a command's probes in a program are armed for the whole machine
 * too, until that turns out to cost anybody else.
 */

struct hook {
	VEC(int) events;
	VEC(int) programs;
	int everywhere; /* that one for the whole machine, or -1 */
	bool is_always_everywhere;
};

struct hooks {
	const struct carriers *carriers;
	const struct task_guard *guard;
	struct ring_options options;
	struct hook *each; /* in parallel with the carriers */
	bool has_seen_escape;
	bool may_lack_thread;
	int runs_fd; /* -1 if the kernel itself counts the hits that it skips */
};

/* Needs the first three members. The programs load, but nothing is armed yet. */
struct error *hooks__load(struct hooks *hooks);
struct error *hooks__arm(struct hooks *hooks);

/* These take the breakpoints off at once: those of one carrier, or all. */
void hooks__withdraw(struct hooks *hooks, size_t carrier);
void hooks__close(struct hooks *hooks);
bool hooks__any_is_armed(const struct hooks *hooks);

/* To be called now and then. */
void hooks__spare_strangers(struct hooks *hooks);

/* For a process that has lost its events. False if no hit was missed meanwhile. */
bool hooks__rearm(struct hooks *hooks, int pid);

/*
 * A kprobe's program is skipped while its CPU runs another. Newer kernels count that. On older ones
 * the programs count their runs, which the caller takes off the hits.
 */
u64 hooks__count_skips(const struct hooks *hooks, size_t carrier);
u64 hooks__count_runs(const struct hooks *hooks, size_t carrier);

#endif
