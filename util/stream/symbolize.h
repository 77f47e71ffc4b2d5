/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_STREAM_SYMBOLIZE_H
#define PERF_STREAM_SYMBOLIZE_H

#include "util/stream/tasks.h"
#include "util/target/target.h"

/* Names recorded addresses. A file is used only if its build ID is the recorded one. */
struct symbolizer {
	struct targets targets; /* .vmlinux may name the recorded kernel's */
	struct tasks *tasks;
	const char *release; /* of the recorded kernel; NULL if unknown */
	struct strmap demangled;
};

struct stack_frame {
	u64 address;	    /* at run time */
	u64 file_address;   /* the offset in a program's file; otherwise @address */
	const char *file;   /* NULL if nothing is mapped there */
	const char *symbol; /* NULL if unknown */
	u64 offset;	    /* from the symbol */
	u64 size;	    /* of the symbol */
};

/* @task is NULL for an address in the kernel. */
struct stack_frame symbolizer__resolve(struct symbolizer *symbolizer, const struct task *task,
				       u64 address);

/* Walks the call chain of a sample, from the innermost frame. */
struct frame_walk {
	struct symbolizer *symbolizer;
	const struct task *task;
	const u8 *next;
	size_t left;
	bool in_kernel;
};

bool frame_walk__next(struct frame_walk *walk, struct stack_frame *frame);

#endif
