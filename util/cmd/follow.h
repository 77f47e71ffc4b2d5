/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_CMD_FOLLOW_H
#define PERF_CMD_FOLLOW_H

#include "util/cmd/command.h"
#include "util/follow/follower.h"

/* --why, --tree and --steps, on top of --trace. */

/* Refuses what does not go with them, and sets what they imply. */
struct error *probe_command__settle_following(struct probe_command *command);

/* In the place of adding the specs to @plan and preparing the engine. */
struct error *probe_command__plan_following(struct probe_command *command,
					    struct engine_choice *choice, struct tracer_plan *plan,
					    struct handler_options options);

#endif
