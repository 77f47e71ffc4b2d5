/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_BPF_ACTION_H
#define PERF_BPF_ACTION_H

#include "util/bpf/compiler.h"

/* The steps that handler.h lists. */
void compile_handler(struct bpf_compiler *compiler, const struct handler *handler);

#endif
