/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_TRACE_WITNESS_H
#define PERF_TRACE_WITNESS_H

#include "util/probe-event.h"
#include "util/stream/format.h"

/*
 * The kernel does not say when it fails to read a number: the field keeps an earlier hit's bytes.
 * A witness is a hidden argument that shows whether the same memory could be read.
 */

/* Adds them to the probes of @plan from @first on. Later arguments may only be appended. */
struct error *add_witnesses(struct context *context, struct probe_plan *plan, size_t first);

/* Whether the witnesses of @argument say that this record does not hold its value. */
bool witnesses_deny(const struct definition_argument *argument, const struct event_format *format,
		    const u8 *raw, size_t size);

/* As field__string(), and NULL too for a string that was cut short for lack of room. */
const char *whole_string(const struct event_field *field, const u8 *raw, size_t size,
			 unsigned int index);

#endif
