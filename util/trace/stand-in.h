/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_TRACE_STAND_IN_H
#define PERF_TRACE_STAND_IN_H

#include "util/trace/tracefs-backend.h"

/*
 * Replaces each of @events that may fail to read a number by a copy in @backend, with the witnesses
 * (witness.h) that it lacks. @definitions has one for each event, or NULL where its source types
 * are unknown, and is changed to match.
 */
struct error *prepare_stand_ins(struct backend *backend, struct context *context,
				struct trace_events *events, const struct definition **definitions);

#endif
