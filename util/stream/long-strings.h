/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_STREAM_LONG_STRINGS_H
#define PERF_STREAM_LONG_STRINGS_H

#include "util/stream/events.h"

/* A probe cannot limit a string to less than 4 KiB, and the kernel's room for a hit is small. */

/* How many strings @definition reads whose length is up to the traced code. */
unsigned long count_long_strings(const struct definition *definition);

/* Whether the kernel may have to drop a hit with so many. */
bool can_overfill_kprobe(struct context *context, unsigned long long_strings);

/* Whether strings that overfill a hit cost this kernel no more than the hit and a warning. */
bool survives_long_strings(struct context *context, enum probe_kind kind);

/* Fails if the strings of one of @events could corrupt this kernel's memory, or make it panic. */
struct error *check_strings_are_harmless(struct context *context,
					 const struct trace_events *events);

#endif
