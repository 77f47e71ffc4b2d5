/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_FOLLOW_NET_H
#define PERF_FOLLOW_NET_H

#include "util/follow/function.h"
#include "util/follow/kernel-link.h"
#include "util/trace/carriers.h"

/*
 * The probes that catch what a thread does inside the top function. Callees are found in the code,
 * nearest first, until the budget is spent.
 *
 *			in a program			in the kernel
 *	a callee	its entry, calls and exits	its entry and return: see kernel-link.h
 *	its branches	all, for --why			those of the top function and of --also;
 *							with a link and a top in a module, also of
 *							that module's functions that can fail
 *	by a pointer	each that may be meant		all, if a link has room for the whole
 *							kernel; else the call is named
 */

#define DEFAULT_KPROBE_BUDGET 128
#define DEFAULT_MODULE_BUDGET 512 /* beside a link */
#define DEFAULT_UPROBE_BUDGET 8192

struct net_options {
	bool seeks_causes;
	unsigned int depth; /* of the deepest callees */
	size_t budget;	    /* 0 for the default */
	struct strings also;
};

struct net_site {
	struct followed_function *function;
	u32 line; /* NO_LINE if it is only an entry or a return */
	bool is_entry, is_return;
	struct placed_handler placed;
};

struct net {
	struct net_options options;
	struct followed_functions functions;
	struct call_recorder recorder;
	struct kernel_link link;
	VEC(struct net_site) sites; /* by the IDs of their records */

	VEC(struct followed_function *) reached; /* nearest first */
	const struct probe *model;		 /* a probe of the top function */
	size_t room, probed;
	bool has_pointer_calls;
	struct strings left_out; /* for lack of room */
};

/* Needs the options and functions.targets. @tops are probes at entries, in one kind of target. */
struct error *net__cast(struct net *net, const struct probes *tops);

/* Once the kernel has had its say. */
void net__forget_refused(struct net *net, const struct placed_handlers *placed);

struct coverage net__coverage(struct net *net);

#endif
