/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_ARCH_STEPPING_H
#define PERF_ARCH_STEPPING_H

#include "arch/decoder.h"

/*
 * The instructions that the kernel's probes cannot handle. A probe runs the instruction that it
 * covers from a copy, or imitates it. For a uprobe the kernel looks at the instruction only when a
 * process maps it, and if it cannot handle it, says nothing.
 *
 * Every hook is optional. @code starts at the instruction and runs on as far as can be read. Texts
 * complete "it ...", and are NULL where all is well.
 */

enum step_fault {
	STEP_WORKS,
	STEP_UNSUPPORTED,    /* the uprobe never fires */
	STEP_MISREAD,	     /* the kernel takes it for a jump */
	STEP_LOSES_REGISTER, /* the kernel drops its result */
};

/* Of a load and a store that are atomic together. A trap between the two makes the store fail. */
enum reservation {
	RESERVATION_KEPT,
	RESERVATION_TAKEN,
	RESERVATION_ENDED
};

struct stepping {
	/* Sets *@can_be_passed if the probe may go behind the instruction instead. */
	enum step_fault (*uprobe_fault)(struct machine_code code, bool *can_be_passed);
	bool passing_changes_register; /* else the probe reads the same values there */

	/* Whether a uprobe hits once for each element that the instruction handles. */
	bool (*repeats)(struct machine_code code);

	enum reservation (*reservation)(u32 word);

	/* The kernel would accept a kprobe and then go wrong. */
	const char *(*explain_fatal_kprobe)(struct machine_code code);

	/* The same for a call, but only in vmlinux and not if *@callee is ftrace's _mcount. */
	const char *(*explain_fatal_call)(struct machine_code code, u64 *callee);

	/*
	 * The kernel would refuse a kprobe. The @offset bytes before @code are its function's, and
	 * @follows_trace_site says that ftrace's table lists the last word of them.
	 */
	const char *(*explain_refused_kprobe)(struct machine_code code, u64 offset,
					      bool follows_trace_site);
	bool refuses_faulting_access; /* one that the exception table lists */
};

extern const struct stepping x86_64_stepping, i386_stepping, arm64_stepping, ppc64le_stepping;

#endif
