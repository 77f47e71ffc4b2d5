// SPDX-License-Identifier: GPL-2.0
#include "util/trace/pace.h"

#include <errno.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <unistd.h>

#include "util/base/clock.h"

enum {
	WATCHED_BUFFERS,
	WATCHED_OUTPUT,
	WATCHED_WORKLOAD,
	WATCHED_PROCESSES
};

/* Before Linux 5.3 there is no descriptor, which poll() allows, and we look at each timeout. */
static void watch_process(struct pace *pace, int pid)
{
	vec__push(pace->arena, &pace->watched,
		  (struct pollfd){ pid ? (int)syscall(SYS_pidfd_open, pid, 0) : -1, POLLIN });
}

static void do_nothing(int signal __maybe_unused)
{
}

static void let_alarms_interrupt(void)
{
	sigset_t alarm;

	sigemptyset(&alarm);
	sigaddset(&alarm, SIGALRM);
	sigaction(SIGALRM, &(struct sigaction){ .sa_handler = do_nothing }, NULL);
	sigprocmask(SIG_UNBLOCK, &alarm, NULL);
}

void pace__begin(struct pace *pace, struct arena *arena, struct workload *workload,
		 const struct task_ids *pids)
{
	*pace = (struct pace){ arena, workload };
	vec__push(arena, &pace->watched, (struct pollfd){ -1, POLLIN });
	vec__push(arena, &pace->watched, (struct pollfd){ -1 });
	watch_process(pace, workload->pid);
	vec_for_each(pid, pids) {
		watch_process(pace, *pid);
		vec__push(arena, &pace->pids, *pid);
	}
	/* A script's background job starts with SIGINT ignored, and scripts stop perf with it. */
	signal(SIGINT, SIG_DFL);
	signal(SIGXFSZ, SIG_IGN);
	let_alarms_interrupt();
	interrupts__hold(&pace->interrupts);
}

void pace__stop_after(struct pace *pace, u64 nanoseconds)
{
	pace->deadline = monotonic_ns() + nanoseconds;
}

void pace__stop_when_closed(struct pace *pace, int output)
{
	pace->watched.items[WATCHED_OUTPUT].fd = output;
}

/* O_NONBLOCK would do too, but for all who share the terminal or the pipe. */
void limit_blocking(int milliseconds)
{
	struct timeval interval = { milliseconds / 1000, milliseconds % 1000 * 1000L };

	setitimer(ITIMER_REAL, &(struct itimerval){ interval, interval }, NULL);
}

static bool processes_have_ended(struct pace *pace)
{
	bool all = pace->pids.count;

	for (size_t i = 0; i < pace->pids.count; i++) {
		struct pollfd *watched = &pace->watched.items[WATCHED_PROCESSES + i];
		int *pid = &pace->pids.items[i];

		if (watched->revents) {
			close(watched->fd);
			watched->fd = -1;
			*pid = 0;
		} else if (*pid && watched->fd < 0 && kill(*pid, 0) && errno == ESRCH) {
			*pid = 0;
		}
		all &= !*pid;
	}
	return all;
}

static bool is_interrupted(void)
{
	struct error *signalled = interrupts__check();
	bool is_set = signalled;

	error__free(signalled);
	return is_set;
}

bool pace__wait(struct pace *pace, int buffers, int timeout_ms)
{
	struct pollfd *watched = pace->watched.items;

	if (pace->deadline) {
		s64 left_ms = ((s64)(pace->deadline - monotonic_ns()) + 999999) / 1000000;

		if (left_ms <= 0)
			return false;
		timeout_ms = left_ms < timeout_ms ? (int)left_ms : timeout_ms;
	}
	watched[WATCHED_BUFFERS].fd = buffers;
	if (!is_interrupted())
		poll(watched, pace->watched.count, timeout_ms);
	return !is_interrupted() && !watched[WATCHED_OUTPUT].revents &&
	       !workload__has_ended(pace->workload) && !processes_have_ended(pace);
}
