/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_PLAN_SAVED_H
#define PERF_PLAN_SAVED_H

#include "util/tracefs/probe.h"

/* Resolved probes that another machine can add without debug info: Documentation/plans.adoc. */

#define PLAN_FORMAT "perf-probe-plan"
#define PLAN_VERSION 1

/* Parsed, JSON takes some tens of times its size. A probe takes about 500 bytes. */
#define MAX_PLAN_SIZE (16U << 20)

struct saved_probe {
	struct definition definition;
	struct image_addr address; /* of a uprobe: what its file offset must load at */
};

struct saved_target {
	enum target_kind kind;
	const char *name; /* as in struct target */
	const struct arch *arch;
	const char *build_id;
	VEC(struct saved_probe) probes;
	const struct elf_file *program; /* the file, once it has been verified */
};

struct saved_plan {
	VEC(struct saved_target) targets;
};

/* Appends @plan as JSON. Fails if a target has no build ID. */
struct error *probe_plan__export(const struct probe_plan *plan, struct arena *arena,
				 struct strbuf *text);

/* Trusts nothing in @text, and touches no file. @name is for messages. */
struct error *saved_plan__parse(struct arena *arena, const char *name, const char *text,
				size_t size, struct saved_plan *saved);

/* Whether each target on this machine is the build that the plan was made for. */
struct error *saved_plan__verify(struct saved_plan *saved, struct context *context);

/* Finds the plan's only program as -x @name and --target-ns @pid would. Either may be absent. */
struct error *saved_plan__move_program(struct saved_plan *saved, struct context *context,
				       const char *name, int pid);

/* The probes of @plan then have a definition, but neither a spec nor a place. */
struct error *saved_plan__probes(const struct saved_plan *saved, struct context *context,
				 struct probe_plan *plan);

#endif
