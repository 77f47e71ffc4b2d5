/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_KERNEL_TRACEFS_H
#define PERF_KERNEL_TRACEFS_H

#include "util/base/context.h"
#include "util/base/error.h"

/* Where tracefs is mounted. */
struct error *tracefs__root(struct context *context, const char **root);

/*
 * The folder for what we know about the kernel's probes beyond tracefs: /run/perf-probe, for root.
 * Fails if it is absent and not to be created, or if another user could write to it.
 */
struct error *tracefs__state_folder(struct context *context, bool create, const char **folder);

/* The same in /dev/shm, since a full or read-only /run may be the very thing to be debugged. */
struct error *tracefs__spare_folder(struct context *context, bool create, const char **folder);

/* What the running kernel's probe events can do. Backports make its version useless as a guide. */
enum kernel_feature {
	FEATURE_MULTIPLE_SITES,	     /* several sites in one event */
	FEATURE_RETURN_OFFSET,	     /* a return probe on SYMBOL+OFFSET */
	FEATURE_MAXACTIVE,	     /* rN: */
	FEATURE_SDT_COUNTER,	     /* PATH:OFFSET(COUNTER) */
	FEATURE_USER_DEREFERENCE,    /* +u8(...) */
	FEATURE_CONSTANTS,	     /* \42 */
	FEATURE_NUMBERED_ARGUMENTS,  /* $argN */
	FEATURE_BTF_ARGUMENTS,	     /* name, name->member and $arg* */
	FEATURE_ARGUMENTS_AT_RETURN, /* $argN in a kernel return probe */
	FEATURE_TYPE_HEX,	     /* :x8 to :x64 */
	FEATURE_TYPE_USTRING,
	FEATURE_TYPE_CHAR,
	FEATURE_TYPE_SYMSTR,
	FEATURE_TYPE_DENTRY, /* :%pd and :%pD */
	FEATURE_TYPE_ARRAY,
};

/* By the README in tracefs. False if that cannot be read, as without root. */
bool kernel__lacks_feature(struct context *context, enum kernel_feature feature);

/* Fails, naming the feature and the Linux that brought it, if the kernel lacks it. */
struct error *kernel__require_feature(struct context *context, enum kernel_feature feature);

#endif
