// SPDX-License-Identifier: GPL-2.0
#include "util/base/interrupt.h"

#include <errno.h>
#include <string.h>

static const int signals[INTERRUPT_COUNT] = { SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE };

static volatile sig_atomic_t pending;

static void remember(int number)
{
	pending = number;
}

void interrupts__hold(struct interrupts *interrupts)
{
	const struct sigaction action = { .sa_handler = remember };

	for (int i = 0; i < INTERRUPT_COUNT; i++) {
		sigaction(signals[i], NULL, &interrupts->saved[i]);
		/* nohup means what it says. */
		if (interrupts->saved[i].sa_handler != SIG_IGN)
			sigaction(signals[i], &action, NULL);
	}
}

struct error *interrupts__check(void)
{
	return pending ? error__new(EINTR, "Interrupted by SIG%s.", sigabbrev_np(pending)) : NULL;
}

void interrupts__release(struct interrupts *interrupts)
{
	int number;

	for (int i = 0; i < INTERRUPT_COUNT; i++)
		sigaction(signals[i], &interrupts->saved[i], NULL);
	number = pending;
	pending = 0;
	if (number)
		raise(number);
}
