/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_PLACE_TRACEPOINT_H
#define PERF_PLACE_TRACEPOINT_H

#include "util/place/place.h"
#include "util/syntax/spec.h"

/*
 * One of the running kernel's tracepoints. BPF is handed the arguments of its TP_PROTO, and to an
 * expression those are its registers, from 0. The site of its place is the function that calls
 * whoever listens, and gets no probe.
 */
struct tracepoint {
	const char *group, *name;

	/*
	 * The events of single system calls are no tracepoints to the kernel. BPF is handed their
	 * records, whose words are the registers.
	 */
	const char *syscall; /* "sys_openat", or NULL */
	bool is_syscall_exit;

	/* Private to util/value/prototype.c. */
	Dwarf_Die scope;
	struct debuginfo *debuginfo;
};

/* In the record of a system call, the arguments or the result follow the header and the number. */
#define FIRST_SYSCALL_WORD 2

#define TRACEPOINT_ITERATOR "__traceiter_"

/* Appends one place for each that matches. Finding none is an error. */
struct error *find_tracepoint_places(struct targets *targets, const struct tracepoint_name *wanted,
				     struct probe_places *places);

/* Where the site of @place is in the running kernel; 0 if that is hidden. */
u64 tracepoint_address(const struct probe_place *place);

#endif
