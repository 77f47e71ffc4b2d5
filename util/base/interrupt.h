/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_BASE_INTERRUPT_H
#define PERF_BASE_INTERRUPT_H

#include <signal.h>

#include "util/base/error.h"

#define INTERRUPT_COUNT 5

/* Puts off SIGINT, SIGTERM, SIGHUP, SIGQUIT and SIGPIPE while work must not be cut short. */
struct interrupts {
	struct sigaction saved[INTERRUPT_COUNT];
};

/* Holds may nest. A system call that waits fails with EINTR when a signal comes. */
void interrupts__hold(struct interrupts *interrupts);

/* Fails with EINTR if one has come. */
struct error *interrupts__check(void);

/* Puts the old handlers back and delivers the signal, if one has come. */
void interrupts__release(struct interrupts *interrupts);

/* Holds them to the end of the scope. */
#define HOLD_INTERRUPTS(name)                                  \
	struct interrupts name __cleanup(interrupts__release); \
	interrupts__hold(&(name))

#endif
