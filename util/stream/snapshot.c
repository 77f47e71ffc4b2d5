// SPDX-License-Identifier: GPL-2.0
#include "util/stream/snapshot.h"

#include <dirent.h>
#include <limits.h>
#include <stdio.h>
#include <sys/mman.h>

#include "util/base/file.h"
#include "util/base/memory.h"
#include "util/base/strbuf.h"
#include "util/base/string.h"
#include "util/elf/file.h"
#include "util/kernel/kernel.h"
#include "util/target/module-path.h"

/* More than any vmlinux has. Its true end would cost a pass over all of kallsyms. */
#define VMLINUX_ROOM (256U << 20)

/* The task, the time, the CPU and the ID that OUR_SAMPLE_TYPE appends to every other record. */
#define TRAILER_SIZE 32

struct snapshot {
	struct context *context;
	struct record_sink sink;
	struct strmap build_ids; /* by device and inode; "" for none */
	bool with_data;
};

struct mapping_body {
	s32 pid, tid;
	u64 start, size, offset;
	u8 build_id_size, reserved[3], build_id[MAX_BUILD_ID_SIZE];
	u32 protection, flags;
};

/* With a @time of 0 it takes effect at once. */
static struct error *emit_at(u64 time, struct record_sink sink, struct perf_event_header header,
			     const void *body, size_t body_size, const char *text)
{
	static const char zeros[TRAILER_SIZE + 8];
	size_t length = text ? strnlen(text, PATH_MAX - 1) : 0;
	size_t padding = TRAILER_SIZE + (text ? 8 - length % 8 : 0);
	STRBUF(record);

	header.size = sizeof(header) + body_size + length + padding;
	strbuf__add_bytes(&record, &header, sizeof(header));
	strbuf__add_bytes(&record, body, body_size);
	strbuf__add_bytes(&record, text ?: "", length);
	strbuf__add_bytes(&record, zeros, padding);
	memcpy(record.text + record.length - TRAILER_SIZE + sizeof(u64), &time, sizeof(time));
	return sink.take(sink.state, record.text);
}

static struct error *emit(struct record_sink sink, struct perf_event_header header,
			  const void *body, size_t body_size, const char *text)
{
	return emit_at(0, sink, header, body, body_size, text);
}

struct error *report_loss(const struct loss *loss, struct record_sink sink)
{
	struct loss_body body = { loss->message ? LOSS_MARK + loss->cause : 0, loss->count };

	return emit(sink, (struct perf_event_header){ PERF_RECORD_LOST }, &body, sizeof(body),
		    loss->message);
}

static struct error *emit_mapping(u64 time, struct record_sink sink, struct mapping_body body,
				  const char *path, const char *build_id)
{
	struct perf_event_header header = { PERF_RECORD_MMAP2 };
	size_t size = build_id ? strlen(build_id) / 2 : 0;

	header.misc = body.pid == KERNEL_PID ? PERF_RECORD_MISC_KERNEL : PERF_RECORD_MISC_USER;
	body.protection = body.protection ?: PROT_READ | PROT_EXEC;
	header.misc |= body.protection & PROT_EXEC ? 0 : PERF_RECORD_MISC_MMAP_DATA;
	body.flags = MAP_PRIVATE;
	if (size && size <= MAX_BUILD_ID_SIZE) {
		header.misc |= PERF_RECORD_MISC_MMAP_BUILD_ID;
		body.build_id_size = size;
		for (size_t i = 0; i < size; i++)
			body.build_id[i] = strtoul(
				(char[3]){ build_id[2 * i], build_id[2 * i + 1] }, NULL, 16);
	}
	return emit_at(time, sink, header, &body, sizeof(body), path);
}

bool find_running_vmlinux(struct context *context, struct kernel_image *vmlinux)
{
	FILE *file = fopen(arena__printf(context->arena, "%s/kallsyms", context->procfs), "re");
	char *line __free = NULL;
	size_t capacity = 0;

	*vmlinux = (struct kernel_image){ .size = VMLINUX_ROOM };
	while (file && !vmlinux->name && getline(&line, &capacity, file) > 0) {
		vmlinux->start = strtoull(line, NULL, 16);
		if (ends_with(line, " _text\n"))
			vmlinux->name = "_text";
		else if (ends_with(line, " _stext\n"))
			vmlinux->name = "_stext";
	}
	if (file)
		fclose(file);
	return vmlinux->name && vmlinux->start;
}

/* No lines if it cannot be read: tasks end at any time. */
static struct strings read_lines(struct arena *arena, const char *path)
{
	struct strings lines = {};
	char *text;

	if (!error__ignore(file__read(arena, path, &text, NULL)))
		strings__split(arena, text, "\n", &lines);
	return lines;
}

static int compare_images(const void *a, const void *b)
{
	return COMPARE(((const struct kernel_image *)a)->start,
		       ((const struct kernel_image *)b)->start);
}

/* "dummy 16384 0 - Live 0xffffffffc0a01000" */
void find_running_modules(struct context *context, struct arena *arena,
			  struct kernel_images *modules)
{
	struct strings lines =
		read_lines(arena, arena__printf(arena, "%s/modules", context->procfs));

	vec_for_each(line, &lines) {
		struct kernel_image module;
		struct strings words = {};

		strings__split(arena, (char *)*line, " ", &words);
		if (words.count < 6 || !parse_u64(words.items[1], 10, &module.size) ||
		    !parse_u64(words.items[5], 0, &module.start) || !module.start)
			continue;
		module.name = words.items[0];
		vec__push(arena, modules, module);
	}
	vec__sort(modules, compare_images);
}

/* A module's size counts its data, which may lie elsewhere, so an image ends at the next. */
static struct mapping_body map_image(const struct kernel_image *image,
				     const struct kernel_images *modules)
{
	struct mapping_body body = { KERNEL_PID, 0, image->start, image->size };

	vec_for_each(other, modules) {
		if (other->start > body.start && other->start - body.start < body.size)
			body.size = other->start - body.start;
	}
	return body;
}

/* perf takes the symbols of a module from its file, so that is named if there is one. */
static const char *module_mapping_name(struct context *context, const char *module)
{
	const char *path;

	if (error__ignore(find_module_path(context, module, &path)))
		return arena__printf(context->arena, "[%s]", module);
	return path;
}

static bool has_image(const struct kernel_images *images, const struct kernel_image *wanted)
{
	vec_for_each(image, images) {
		if (image->start == wanted->start && streq(image->name, wanted->name))
			return true;
	}
	return false;
}

static struct error *emit_changes(struct context *context, struct kernel_images *known,
				  struct kernel_images now, u64 time, struct record_sink sink)
{
	size_t kept = 0;

	vec_for_each(module, known) {
		if (has_image(&now, module))
			known->items[kept++] = *module;
		else
			TRY(emit_mapping(time, sink, map_image(module, &now), "[unknown]", NULL));
	}
	known->count = kept;
	vec_for_each(module, &now) {
		if (has_image(known, module))
			continue;
		TRY(emit_mapping(time, sink, map_image(module, &now),
				 module_mapping_name(context, module->name),
				 kernel__build_id(context, module->name)));
		vec__push(context->arena, known, *module)->name =
			arena__strdup(context->arena, module->name);
	}
	return NULL;
}

struct error *snapshot_modules(struct context *context, struct kernel_images *known, u64 time,
			       struct record_sink sink)
{
	struct kernel_images now = {};
	ARENA(scratch);

	find_running_modules(context, &scratch, &now);
	return emit_changes(context, known, now, time, sink);
}

struct error *snapshot_kernel(struct context *context, struct kernel_images *modules,
			      struct record_sink sink)
{
	struct kernel_images running = {};
	struct kernel_image vmlinux;
	struct mapping_body body;

	if (!find_running_vmlinux(context, &vmlinux))
		return NULL;
	find_running_modules(context, context->arena, &running);
	body = map_image(&vmlinux, &running);
	body.offset = vmlinux.start;
	TRY(emit_mapping(0, sink, body,
			 arena__printf(context->arena, KERNEL_MAPPING "%s", vmlinux.name),
			 kernel__build_id(context, NULL)));
	return emit_changes(context, modules, running, 0, sink);
}

void list_tasks(struct context *context, struct arena *arena, int pid, struct task_ids *ids)
{
	DIR *folder = opendir(pid ? arena__printf(arena, "%s/%d/task", context->procfs, pid) :
				    context->procfs);
	const struct dirent *entry;
	u64 id;

	if (!folder)
		return;
	while ((entry = readdir(folder))) {
		if (parse_u64(entry->d_name, 10, &id))
			vec__push(arena, ids, (int)id);
	}
	closedir(folder);
}

static const char *mapped_build_id(struct snapshot *snapshot, int pid, const char *identity,
				   const char *path)
{
	const char *build_id = strmap__get(&snapshot->build_ids, identity);
	struct arena *arena = snapshot->context->arena;
	struct elf_file *file;
	ARENA(scratch);

	if (build_id || *path != '/')
		return build_id;
	path = arena__printf(&scratch, "%s/%d/root%s", snapshot->context->procfs, pid, path);
	if (error__ignore(elf_file__open(&scratch, path, &file)) || !file->build_id)
		build_id = "";
	else
		build_id = arena__strdup(arena, file->build_id);
	strmap__set(arena, &snapshot->build_ids, arena__strdup(arena, identity), build_id);
	return build_id;
}

/* "55d0c2a00000-55d0c2a20000 r-xp 00002000 fe:01 1234    /usr/bin/cat" */
static struct error *snapshot_mapping(struct snapshot *snapshot, int pid, const char *line)
{
	struct mapping_body body = { pid, pid };
	const char *identity, *path;
	char *rest;

	body.start = strtoull(line, &rest, 16);
	if (*rest != '-')
		return NULL;
	body.size = strtoull(rest + 1, &rest, 16) - body.start;
	if (strnlen(rest, 6) < 6)
		return NULL;
	if (snapshot->with_data && starts_with(rest, " r--") && strchr(rest, '/'))
		body.protection = PROT_READ;
	else if (rest[3] != 'x')
		return NULL;
	body.offset = strtoull(rest + 6, &rest, 16);
	identity = rest;
	path = rest + strcspn(rest, "/[");
	return emit_mapping(0, snapshot->sink, body, *path ? path : "//anon",
			    mapped_build_id(snapshot, pid, identity, path));
}

static struct error *snapshot_process(struct snapshot *snapshot, int pid, bool with_mappings)
{
	const char *procfs = snapshot->context->procfs;
	struct task_ids threads = {};
	struct strings lines = {};
	ARENA(scratch);

	list_tasks(snapshot->context, &scratch, pid, &threads);
	vec_for_each(tid, &threads) {
		s32 body[] = { pid, *tid };

		lines = read_lines(
			&scratch, arena__printf(&scratch, "%s/%d/task/%d/comm", procfs, pid, *tid));
		if (lines.count)
			TRY(emit(snapshot->sink, (struct perf_event_header){ PERF_RECORD_COMM },
				 body, sizeof(body), arena__strndup(&scratch, lines.items[0], 15)));
	}
	if (!with_mappings)
		return NULL;
	/* A main thread that has ended has none. */
	lines.count = 0;
	for (size_t i = 0; i < threads.count && !lines.count; i++)
		lines = read_lines(&scratch, arena__printf(&scratch, "%s/%d/task/%d/maps", procfs,
							   pid, threads.items[i]));
	vec_for_each(line, &lines)
		TRY(snapshot_mapping(snapshot, pid, *line));
	return NULL;
}

struct error *snapshot_tasks(struct context *context, int pid, bool with_mappings, bool with_data,
			     struct record_sink sink)
{
	struct snapshot snapshot = { context, sink, .with_data = with_data };
	struct task_ids processes = {};

	if (pid)
		return snapshot_process(&snapshot, pid, with_mappings);
	list_tasks(context, context->arena, 0, &processes);
	vec_for_each(process, &processes)
		TRY(snapshot_process(&snapshot, *process, with_mappings));
	return NULL;
}
