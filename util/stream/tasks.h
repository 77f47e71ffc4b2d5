/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_STREAM_TASKS_H
#define PERF_STREAM_TASKS_H

#include "util/base/idmap.h"
#include "util/base/strmap.h"
#include "util/stream/record.h"

/* The threads of the traced machine and the code that they map, as the records so far tell. */

struct mapped_file {
	const char *path;
	const char *build_id; /* NULL if not recorded */

	/* The symbolizer's */
	bool was_searched;
	struct target *target;
	u64 base;		  /* where a mapping of the kernel or a module starts in @target */
	struct file_rules *rules; /* private to unwind.c */
	struct file_sources *sources; /* private to frames.c */
};

struct mapping {
	u64 start;
	u64 size;
	u64 offset; /* in the file; for vmlinux, the address of @anchor */
	struct mapped_file *file;
};

struct address_space {
	struct mapping *mappings; /* a later one hides an earlier one */
	size_t count;
	unsigned int users;
};

struct task {
	s32 pid;
	s32 tid;
	char name[16];
	struct address_space *space;
	u64 death; /* its place among the tasks that have ended, from 1 */
};

/* A thread still hits events on its way out, so the last ones to end are remembered. */
#define REMEMBERED_DEATHS 1024

/* All zeros but @arena is empty. */
struct tasks {
	struct arena *arena;
	struct idmap by_tid;
	struct address_space kernel;
	u64 kernel_changes;	 /* how many mappings that has had */
	const char *anchor;	 /* the symbol at which the mapping of vmlinux starts */
	struct strmap files;	 /* by build ID and path */
	struct strmap build_ids; /* by path, for mappings that carry none */
	s32 dead[REMEMBERED_DEATHS];
	u64 deaths;
};

void tasks__release(struct tasks *tasks);

/* Learns from a record of a name, a mapping, a fork or an exit, and ignores any other. */
void tasks__update(struct tasks *tasks, const void *record);

/* Never NULL. Valid until the next update. */
struct task *tasks__get(struct tasks *tasks, s32 pid, s32 tid);

/* Stands for all tasks outside our PID namespace. The kernel gives each of them the ID 0. */
struct task *tasks__foreign(struct tasks *tasks);

/* NULL if nothing is mapped there. */
const struct mapping *address_space__find(const struct address_space *space, u64 address);

/* In hexadecimal; NULL if @size is 0 or too large. */
const char *build_id_text(const u8 *bytes, size_t size, char text[2 * MAX_BUILD_ID_SIZE + 1]);

#endif
