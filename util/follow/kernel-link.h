/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_FOLLOW_KERNEL_LINK_H
#define PERF_FOLLOW_KERNEL_LINK_H

#include "util/follow/recorder.h"

/*
 * Since Linux 6.10, with CONFIG_FPROBE, one link probes the entries and returns of any number of
 * functions, and a thread that is not recorded pays for no return. Only so can calls through
 * pointers be followed, since the code does not say where they lead.
 */

struct linkable {
	u64 address;
	const char *name;
	bool is_chosen;
	struct linkable *namesake;
};

struct kernel_link {
	VEC(struct linkable *) functions; /* none if the kernel has no such link */
	struct strmap by_name;
	size_t room; /* how many more may be chosen */
	size_t chosen;
	bool has_all;
	bool saves_all_registers;
	int fd;
};

/* Whether a recording does without @name, because it is called too often or serves the probes. */
bool is_never_followed(const char *name);

/* @budget is the user's, or 0. */
void kernel_link__survey(struct kernel_link *link, struct targets *targets, size_t budget);

/* Each function of that name. False if there is none, or no room. */
bool kernel_link__choose(struct kernel_link *link, const char *name);
void kernel_link__choose_all(struct kernel_link *link);
void kernel_link__leave_out(struct kernel_link *link, const char *name);
bool kernel_link__knows(const struct kernel_link *link, const char *name);
bool kernel_link__has(const struct kernel_link *link, const char *name);

struct error *kernel_link__attach(struct kernel_link *link, const struct call_recorder *recorder);
void kernel_link__detach(struct kernel_link *link);

#endif
