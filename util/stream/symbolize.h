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
	u64 kernel_changes; /* those of @tasks, when the symbols of a module were last read */
};

struct stack_frame {
	u64 address;	    /* at run time */
	u64 file_address;   /* the offset in a program's file; otherwise @address */
	const char *file;   /* NULL if nothing is mapped there */
	const char *symbol; /* NULL if unknown */
	u64 offset;	    /* from the symbol */
	u64 size;	    /* of the symbol */

	/* In a call chain, where there is debug info */
	const char *source;
	int line;
	bool is_inlined; /* @symbol names a function whose copy lies in that of the next frame */
};

/* @task is NULL for an address in the kernel. */
struct stack_frame symbolizer__resolve(struct symbolizer *symbolizer, const struct task *task,
				       u64 address);

/* The file that is mapped at @address, and the site in its target. NULL if either is unknown. */
struct mapped_file *symbolizer__locate(struct symbolizer *symbolizer, const struct task *task,
				       u64 address, struct site *site);

#endif
