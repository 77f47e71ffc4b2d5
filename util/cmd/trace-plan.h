/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_CMD_TRACE_PLAN_H
#define PERF_CMD_TRACE_PLAN_H

#include "util/cmd/command.h"

/* False with a table, and with --summary -q. */
bool probe_command__shows_lines(const struct probe_command *command);

/* For the engine of @choice, or as probe_command__fall_back() has it. */
struct error *probe_command__plan_trace(struct probe_command *command, struct engine_choice *choice,
					struct tracer_plan *plan);

/*
 * After a @failure of BPF: if the events engine can serve and --engine allows, makes that the
 * choice and plans for it. Otherwise returns @failure, which may be NULL.
 */
struct error *probe_command__fall_back(struct probe_command *command, struct error *failure,
				       struct engine_choice *choice, struct tracer_plan *plan);

struct error *probe_command__rehearse_trace(struct probe_command *command,
					    struct engine_choice *choice);

#endif
