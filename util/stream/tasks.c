// SPDX-License-Identifier: GPL-2.0
#include "util/stream/tasks.h"

#include <stdio.h>
#include <stdlib.h>

#include "util/base/memory.h"
#include "util/base/strbuf.h"
#include "util/base/string.h"

/* The kernel's default limit. It keeps a hostile file from costing quadratic time. */
#define MAX_MAPPINGS 65536

/* No thread has this ID. */
#define FOREIGN_KEY INT32_MIN

static struct address_space *address_space__copy(const struct address_space *original)
{
	struct address_space *space = xcalloc(1, sizeof(*space));

	space->users = 1;
	if (original && original->count) {
		space->count = original->count;
		space->mappings = xcalloc(space->count, sizeof(*space->mappings));
		memcpy(space->mappings, original->mappings,
		       space->count * sizeof(*space->mappings));
	}
	return space;
}

static void address_space__put(struct address_space *space)
{
	if (--space->users)
		return;
	free(space->mappings);
	free(space);
}

static void address_space__add(struct address_space *space, const struct mapping *mapping)
{
	size_t kept = 0;

	for (size_t i = 0; i < space->count; i++) {
		const struct mapping *old = &space->mappings[i];

		if (old->start < mapping->start ||
		    old->start + old->size > mapping->start + mapping->size)
			space->mappings[kept++] = *old;
	}
	kept -= kept == MAX_MAPPINGS;
	space->mappings = xreallocarray(space->mappings, kept + 1, sizeof(*mapping));
	space->mappings[kept] = *mapping;
	space->count = kept + 1;
}

const struct mapping *address_space__find(const struct address_space *space, u64 address)
{
	for (size_t i = space->count; i-- > 0;) {
		if (address - space->mappings[i].start < space->mappings[i].size)
			return &space->mappings[i];
	}
	return NULL;
}

static void task__free(void *object)
{
	struct task *task = object;

	address_space__put(task->space);
	free(task);
}

void tasks__release(struct tasks *tasks)
{
	idmap__release(&tasks->by_tid, task__free);
	free(tasks->kernel.mappings);
}

static void forget(struct tasks *tasks, s32 tid)
{
	struct task *task = idmap__get(&tasks->by_tid, (u32)tid);

	idmap__remove(&tasks->by_tid, (u32)tid);
	task__free(task);
}

/* Takes the place of any task that had this ID. A thread joins the address space of @relative. */
static struct task *create(struct tasks *tasks, s32 pid, s32 tid, const struct task *relative)
{
	struct task *task = xcalloc(1, sizeof(*task)), *old = idmap__get(&tasks->by_tid, (u32)tid);

	*task = (struct task){ pid, tid };
	if (relative && relative->pid == pid) {
		task->space = relative->space;
		task->space->users++;
	} else {
		task->space = address_space__copy(relative ? relative->space : NULL);
	}
	snprintf(task->name, sizeof(task->name), tid ? ":%d" : "swapper", tid);
	if (old)
		forget(tasks, tid);
	idmap__set(&tasks->by_tid, (u32)tid, task);
	return task;
}

struct task *tasks__get(struct tasks *tasks, s32 pid, s32 tid)
{
	struct task *task = idmap__get(&tasks->by_tid, (u32)tid), *leader;

	if (task)
		return task;
	leader = idmap__get(&tasks->by_tid, (u32)pid);
	if (!leader && pid != tid)
		leader = create(tasks, pid, pid, NULL);
	return create(tasks, pid, tid, leader);
}

struct task *tasks__foreign(struct tasks *tasks)
{
	struct task *task = tasks__get(tasks, FOREIGN_KEY, FOREIGN_KEY);

	snprintf(task->name, sizeof(task->name), "(outside)");
	task->pid = task->tid = 0;
	return task;
}

static struct task *read_task(struct tasks *tasks, struct byte_reader *body)
{
	s32 pid = byte_reader__number(body, s32), tid = byte_reader__number(body, s32);

	return tasks__get(tasks, pid, tid);
}

static void on_name(struct tasks *tasks, struct byte_reader *body, bool is_exec)
{
	struct task *task = read_task(tasks, body);

	snprintf(task->name, sizeof(task->name), "%s", byte_reader__string(body));
	if (is_exec) {
		address_space__put(task->space);
		task->space = address_space__copy(NULL);
		task->death = 0;
	}
}

static void on_fork(struct tasks *tasks, struct byte_reader *body, bool is_made_up)
{
	s32 pid = byte_reader__number(body, s32), parent_pid = byte_reader__number(body, s32);
	s32 tid = byte_reader__number(body, s32), parent_tid = byte_reader__number(body, s32);
	struct task parent = *tasks__get(tasks, parent_pid, parent_tid), *child;

	/* A process that was there before the recording has its own mappings listed. */
	child = create(tasks, pid, tid, is_made_up && pid != parent_pid ? NULL : &parent);
	if (*parent.name != ':' && parent_tid)
		memcpy(child->name, parent.name, sizeof(child->name));
}

static void on_exit_of_task(struct tasks *tasks, struct byte_reader *body)
{
	s32 *slot = &tasks->dead[tasks->deaths++ % REMEMBERED_DEATHS];
	struct task *task = idmap__get(&tasks->by_tid, (u32)*slot);

	if (task && task->death && task->death + REMEMBERED_DEATHS == tasks->deaths)
		forget(tasks, *slot);
	byte_reader__take(body, 2 * sizeof(s32));
	*slot = byte_reader__number(body, s32);
	task = idmap__get(&tasks->by_tid, (u32)*slot);
	if (task)
		task->death = tasks->deaths;
}

const char *build_id_text(const u8 *bytes, size_t size, char text[2 * MAX_BUILD_ID_SIZE + 1])
{
	if (!size || size > MAX_BUILD_ID_SIZE)
		return NULL;
	for (size_t i = 0; i < size; i++)
		snprintf(text + 2 * i, 3, "%02x", bytes[i]);
	return text;
}

static struct mapped_file *find_file(struct tasks *tasks, const char *path, const char *build_id)
{
	struct mapped_file *file;
	STRBUF(key);

	build_id = build_id ?: strmap__get(&tasks->build_ids, path);
	strbuf__addf(&key, "%s %s", build_id ?: "", path);
	file = strmap__get(&tasks->files, key.text);
	if (file)
		return file;
	file = arena__new(tasks->arena, struct mapped_file);
	file->path = arena__strdup(tasks->arena, path);
	file->build_id = build_id ? arena__strdup(tasks->arena, build_id) : NULL;
	strmap__set(tasks->arena, &tasks->files, arena__strdup(tasks->arena, key.text), file);
	return file;
}

static void on_mapping(struct tasks *tasks, struct byte_reader *body,
		       struct perf_event_header header)
{
	bool in_kernel = (header.misc & PERF_RECORD_MISC_CPUMODE_MASK) == PERF_RECORD_MISC_KERNEL;
	struct task *task = read_task(tasks, body);
	const char *path, *anchor, *build_id = NULL;
	char text[2 * MAX_BUILD_ID_SIZE + 1];
	struct mapping mapping;

	mapping.start = byte_reader__number(body, u64);
	mapping.size = byte_reader__number(body, u64);
	mapping.offset = byte_reader__number(body, u64);
	if (header.type == PERF_RECORD_MMAP2) {
		/* The size of a build ID, padding, the ID, the protection and the flags. */
		const u8 *identity = byte_reader__take(body, 4 + MAX_BUILD_ID_SIZE + 8);

		if (identity && header.misc & PERF_RECORD_MISC_MMAP_BUILD_ID)
			build_id = build_id_text(identity + 4, identity[0], text);
	}
	path = byte_reader__string(body);
	if (body->overran)
		return;
	anchor = in_kernel ? skip_prefix(path, KERNEL_MAPPING) : NULL;
	if (anchor)
		tasks->anchor = arena__strdup(tasks->arena, anchor);
	mapping.file = find_file(tasks, anchor ? KERNEL_MAPPING : path, build_id);
	tasks->kernel_changes += in_kernel;
	address_space__add(in_kernel ? &tasks->kernel : task->space, &mapping);
}

void tasks__update(struct tasks *tasks, const void *record)
{
	struct perf_event_header header = record__header(record);
	struct byte_reader body = record__body(record), start = body;

	/* Foreign tasks all have the ID 0, and must not be taken for the idle task. */
	if (!byte_reader__number(&start, s32) &&
	    (header.misc & PERF_RECORD_MISC_CPUMODE_MASK) != PERF_RECORD_MISC_KERNEL)
		return;
	if (header.type == PERF_RECORD_COMM)
		on_name(tasks, &body, header.misc & PERF_RECORD_MISC_COMM_EXEC);
	else if (header.type == PERF_RECORD_FORK)
		on_fork(tasks, &body, header.misc & PERF_RECORD_MISC_FORK_EXEC);
	else if (header.type == PERF_RECORD_EXIT)
		on_exit_of_task(tasks, &body);
	else if (header.type == PERF_RECORD_MMAP || header.type == PERF_RECORD_MMAP2)
		on_mapping(tasks, &body, header);
}
