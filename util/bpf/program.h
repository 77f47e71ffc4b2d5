/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_BPF_PROGRAM_H
#define PERF_BPF_PROGRAM_H

#include "util/bpf/assembler.h"
#include "util/bpf/runtime.h"

/* One BPF program, which serves many places: the selector tells it which one has been hit. */

/*
 * Code that many handlers share, so that each costs a program only a few instructions. It finds the
 * handler's ID in R0 and the context in R6, and must keep R6 and R7.
 */
struct handwritten {
	void (*write)(const struct handwritten *handwritten, struct assembler *code);
};

struct program_case {
	u64 selected_by; /* several cases may have the same number, and then run in their order */
	const struct handler *handler;
};

struct program {
	enum bpf_prog_type type; /* KPROBE, for uprobes too, RAW_TRACEPOINT or TRACEPOINT */
	u32 attach_type;	 /* that of a multi link; else 0 */
	bool is_sleepable;	 /* it pages in what it reads, which only a uprobe's can */

	const struct expr *selector; /* if NULL, every case runs */
	VEC(struct program_case) cases;
	bool is_partial; /* other programs have the remaining cases */

	/* Optional: code that goes to @skip if the task is not traced. It may change R0 to R5. */
	void (*guard)(void *state, struct assembler *code, struct asm_label skip);
	void *state;
};

/*
 * At a tracepoint, REGISTER N is word N of the context. A program that is too large gives E2BIG,
 * and its cases can then be spread over several. One that the verifier refuses gives EPROTO. @fd
 * lasts as long as the runtime.
 */
struct error *program__load(const struct program *program, struct runtime *runtime, int *fd);

/* The same for code that was written by hand. @program gives only the kind. */
struct error *program__load_code(const struct program *program, struct runtime *runtime,
				 struct assembler *code, int *fd);

#endif
