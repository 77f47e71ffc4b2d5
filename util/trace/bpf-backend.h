/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_TRACE_BPF_BACKEND_H
#define PERF_TRACE_BPF_BACKEND_H

#include "util/trace/backend.h"
#include "util/trace/handlers.h"

/* The BPF engine: a program computes the values, and one ring buffer brings them. */
struct error *bpf_backend__open(struct context *context, struct plan_handlers *handlers,
				struct backend **result);

#endif
