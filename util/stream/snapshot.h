/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_STREAM_SNAPSHOT_H
#define PERF_STREAM_SNAPSHOT_H

#include "util/base/context.h"
#include "util/stream/loss.h"
#include "util/stream/record.h"

/* The kernel reports only changes. These write the records for what exists already. */

/* Where the running kernel has vmlinux or a module. */
struct kernel_image {
	const char *name; /* of a module, or of the symbol at the start of vmlinux */
	u64 start;
	u64 size;
};

DEFINE_VEC(kernel_images, struct kernel_image);

/* False, or no modules, if the kernel hides its addresses. */
bool find_running_vmlinux(struct context *context, struct kernel_image *vmlinux);
void find_running_modules(struct context *context, struct arena *arena,
			  struct kernel_images *modules);

/* The IDs of the threads of @pid, or with 0 those of all processes. */
DEFINE_VEC(task_ids, int);
void list_tasks(struct context *context, struct arena *arena, int pid, struct task_ids *ids);

/* Fills @modules, for snapshot_modules(). */
struct error *snapshot_kernel(struct context *context, struct kernel_images *modules,
			      struct record_sink sink);

/* Nor does it report modules. This tells how they differ from the @known ones, as of @time. */
struct error *snapshot_modules(struct context *context, struct kernel_images *known, u64 time,
			       struct record_sink sink);

/*
 * The names of the threads of @pid, or with 0 of all, and if wanted the code that they map.
 * @with_data adds the read-only parts of those files.
 */
struct error *snapshot_tasks(struct context *context, int pid, bool with_mappings, bool with_data,
			     struct record_sink sink);

struct error *report_loss(const struct loss *loss, struct record_sink sink);

#endif
