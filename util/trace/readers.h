/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_TRACE_READERS_H
#define PERF_TRACE_READERS_H

#include "util/base/context.h"

/*
 * The processes through which our output passes on its way to the user: the rest of a pipeline, a
 * terminal emulator, tmux, sshd. Each line makes them work, so in a trace of the whole machine
 * their hits would make more lines, without end.
 */

struct output_reader {
	int pid;
	const char *name;
};

DEFINE_VEC(output_readers, struct output_reader);

/* As far as procfs and the kernel's table of sockets show them now. */
void find_output_readers(struct context *context, struct output_readers *readers);

bool output_readers__contain(const struct output_readers *readers, int pid);

/* Tells the user that they are left out. */
void output_readers__note(const struct output_readers *readers, struct context *context);

#endif
