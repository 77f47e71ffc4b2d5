/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_TRACEFS_LIMITS_H
#define PERF_TRACEFS_LIMITS_H

#include "arch/arch.h"
#include "util/base/context.h"
#include "util/syntax/definition.h"

/* The kernel's limits that matter while names and arguments are being chosen. */
#define MAX_EVENT_NAME 63
#define MAX_ARGUMENT_NAME 32
#define MAX_ARGUMENT_TEXT 63
#define MAX_ARGUMENTS 128
#define MAX_RECORD_SIZE 3072

/* What a line asks for beyond the limits that every kernel has. */
struct definition_needs {
	u32 features;	     /* a bit for each enum kernel_feature */
	bool function_entry; /* it reads $argN or a name from BTF */
};

/*
 * Whether a kernel of @arch reads @definition's line as these fields and no others, and within its
 * limits. Some kernels drop what is past a limit without a word. Trusts nothing in @definition.
 */
struct error *check_limits(const struct definition *definition, const struct arch *arch,
			   struct definition_needs *needs);

/* Whether the folder of an event of this name would clash with a file of its group. */
bool is_control_file(const char *event);

/* Whether the kernel keeps this name for a field of its own. */
bool is_reserved_field(const char *name);

/* Whether the running kernel has the features that @definition uses. */
struct error *check_features(struct context *context, const struct definition *definition);

#endif
