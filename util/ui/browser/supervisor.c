// SPDX-License-Identifier: GPL-2.0
#include "util/ui/browser/supervisor.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

static int wait_and_relay(pid_t child, const sigset_t *signals)
{
	int status = 0;

	while (!waitpid(child, &status, WNOHANG)) {
		siginfo_t sent;

		/* What the terminal sends reaches the child too. */
		if (sigwaitinfo(signals, &sent) > 0 && sent.si_signo != SIGCHLD &&
		    sent.si_code != SI_KERNEL)
			kill(child, sent.si_signo);
	}
	return status;
}

__noreturn static void end_like(int status, const sigset_t *signals)
{
	if (WIFSIGNALED(status)) {
		setrlimit(RLIMIT_CORE, &(struct rlimit){});
		signal(WTERMSIG(status), SIG_DFL);
		raise(WTERMSIG(status));
		sigprocmask(SIG_UNBLOCK, signals, NULL);
	}
	_exit(WIFEXITED(status) ? WEXITSTATUS(status) : 1);
}

struct error *continue_supervised(struct screen *screen)
{
	static const int awaited[] = { SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM };
	sigset_t signals, old;
	int status;
	pid_t child;

	sigemptyset(&signals);
	for (size_t i = 0; i < ARRAY_SIZE(awaited); i++)
		sigaddset(&signals, awaited[i]);
	signal(SIGCHLD, SIG_DFL);
	sigprocmask(SIG_BLOCK, &signals, &old);
	fflush(NULL);
	child = fork();
	if (child <= 0) {
		sigprocmask(SIG_SETMASK, &old, NULL);
		if (child < 0)
			return error__errno(errno, "Failed to start the browser");
		prctl(PR_SET_PDEATHSIG, SIGTERM);
		return NULL;
	}
	status = wait_and_relay(child, &signals);
	screen__rescue(screen);
	end_like(status, &signals);
}
