/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_TRACE_WITNESS_H
#define PERF_TRACE_WITNESS_H

#include "util/probe-event.h"

/*
 * The kernel does not say when it fails to read a number: the field keeps an earlier hit's bytes.
 * A witness is a hidden argument that shows whether the same memory could be read. read-check.h
 * judges them.
 */

/* Adds them to the probes of @plan from @first on. Later arguments may only be appended. */
struct error *add_witnesses(struct context *context, struct probe_plan *plan, size_t first);

#endif
