// SPDX-License-Identifier: GPL-2.0
#include "util/ui/loss-print.h"

#include <poll.h>
#include <unistd.h>

#include "util/ui/print.h"

static void print_next(struct capture *capture)
{
	print_colored(stderr, COLOR_YELLOW, "Warning: %s",
		      capture->losses.items[capture->losses_shown++].message);
}

void print_losses(struct capture *capture)
{
	while (capture->losses_shown < capture->losses.count)
		print_next(capture);
}

void print_losses_without_waiting(struct capture *capture)
{
	while (capture->losses_shown < capture->losses.count &&
	       poll(&(struct pollfd){ STDERR_FILENO, POLLOUT }, 1, 0) > 0)
		print_next(capture);
}

bool print_death(const struct workload *workload)
{
	const char *name = sigabbrev_np(workload->signal);

	if (!workload->signal)
		return false;
	if (name)
		print_colored(stderr, COLOR_YELLOW, "%s was killed by SIG%s.", workload->name,
			      name);
	else
		print_colored(stderr, COLOR_YELLOW, "%s was killed by signal %d.", workload->name,
			      workload->signal);
	return true;
}
