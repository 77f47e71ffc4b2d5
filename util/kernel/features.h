/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_KERNEL_FEATURES_H
#define PERF_KERNEL_FEATURES_H

#include "util/base/context.h"
#include "util/base/error.h"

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
