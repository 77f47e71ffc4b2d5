// SPDX-License-Identifier: GPL-2.0
#include "util/trace/workload.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#define PATIENCE_MS 2000
#define NAP_MS 5

/* If we die first, the gate closes and the command never runs. */
__noreturn static void wait_and_exec(int gate, const char **argv)
{
	char go;
	int code;

	if (read(gate, &go, 1) != 1)
		_exit(127);
	execvp(argv[0], (char **)argv);
	code = errno;
	send(gate, &code, sizeof(code), MSG_NOSIGNAL);
	_exit(127);
}

struct error *workload__prepare(struct workload *workload, struct arena *arena,
				const struct strings *words)
{
	const char **argv = arena__alloc(arena, words->count + 1, sizeof(*argv));
	int ends[2], pid, code;

	*workload = (struct workload){ .gate = -1 };
	if (!words->count)
		return NULL;
	for (size_t i = 0; i < words->count; i++)
		argv[i] = words->items[i];
	if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends))
		return error__errno(errno, "Failed to start %s", argv[0]);
	/* Were it ignored, the exit status would be thrown away. */
	signal(SIGCHLD, SIG_DFL);
	pid = fork();
	code = errno;
	close(ends[!pid ? 0 : 1]);
	if (!pid)
		wait_and_exec(ends[1], argv);
	*workload = (struct workload){ argv[0], pid < 0 ? 0 : pid, ends[0] };
	return pid < 0 ? error__errno(code, "Failed to start %s", argv[0]) : NULL;
}

static void close_gate(struct workload *workload)
{
	if (workload->gate >= 0)
		close(workload->gate);
	workload->gate = -1;
}

struct error *workload__start(struct workload *workload)
{
	int code = 0;

	if (!workload->pid)
		return NULL;
	if (send(workload->gate, "", 1, MSG_NOSIGNAL) != 1)
		code = errno;
	else if (TEMP_FAILURE_RETRY(read(workload->gate, &code, sizeof(code))) != sizeof(code))
		code = 0;
	close_gate(workload);
	return code ? error__errno(code, "Failed to run %s", workload->name) : NULL;
}

bool workload__has_ended(struct workload *workload)
{
	int status;

	if (workload->pid && waitpid(workload->pid, &status, WNOHANG) == workload->pid) {
		workload->signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
		workload->status = workload->signal ? 128 + workload->signal : WEXITSTATUS(status);
		workload->pid = 0;
	}
	return workload->name && !workload->pid;
}

/* One that we sent, or that has ended us too. */
static bool is_interrupt(int signal)
{
	return signal == SIGTERM || signal == SIGINT || signal == SIGHUP || signal == SIGQUIT ||
	       signal == SIGPIPE;
}

void workload__stop(struct workload *workload)
{
	close_gate(workload);
	if (!workload->pid)
		return;
	kill(workload->pid, SIGTERM);
	for (int waited = 0; waited < PATIENCE_MS && !workload__has_ended(workload);
	     waited += NAP_MS)
		poll(NULL, 0, NAP_MS);
	workload->status = 0;
	if (is_interrupt(workload->signal))
		workload->signal = 0;
}
