// SPDX-License-Identifier: GPL-2.0
#include "util/base/parallel.h"

#include <sched.h>
#include <signal.h>
#include <stdatomic.h>

#define BYTES_PER_WORKER (2U << 20)
/* libdw keeps some thousands of rows on the stack. */
#define WORKER_STACK_SIZE (2U << 20)
/* Neighbouring items share pages, so a worker takes a run of them. */
#define RUNS_PER_WORKER 64

struct queue {
	const struct parallel_job *job;
	size_t run_length;
	atomic_size_t next;
};

struct worker {
	struct queue *queue;
	size_t number;
	pthread_t thread;
};

static void *worker__run(void *object)
{
	const struct worker *worker = object;
	struct queue *queue = worker->queue;
	const struct parallel_job *job = queue->job;
	size_t first;

	while ((first = atomic_fetch_add(&queue->next, queue->run_length)) < job->count) {
		if (!worker->number)
			progress__report(job->progress, job->work, first, job->count);
		for (size_t i = first; i < first + queue->run_length && i < job->count; i++)
			job->run(job->shared, worker->number, i);
	}
	return NULL;
}

static size_t count_workers(const struct parallel_job *job)
{
	u64 count = job->bytes / BYTES_PER_WORKER;
	cpu_set_t allowed;

	if (count > job->count)
		count = job->count;
	if (count < 2)
		return 1;
	if (!sched_getaffinity(0, sizeof(allowed), &allowed) && count > (u64)CPU_COUNT(&allowed))
		count = CPU_COUNT(&allowed);
	return count < MAX_WORKERS ? count : MAX_WORKERS;
}

/* Signals stay with the caller, which may put them off. A @stack_size of 0 is the usual one. */
static bool start_thread(pthread_t *thread, size_t stack_size, void *(*run)(void *object),
			 void *object)
{
	pthread_attr_t attributes;
	sigset_t all, before;
	bool has_started;

	if (pthread_attr_init(&attributes))
		return false;
	if (stack_size)
		pthread_attr_setstacksize(&attributes, stack_size);
	sigfillset(&all);
	sigdelset(&all, SIGBUS);
	sigdelset(&all, SIGSEGV);
	pthread_sigmask(SIG_BLOCK, &all, &before);
	has_started = !pthread_create(thread, &attributes, run, object);
	pthread_sigmask(SIG_SETMASK, &before, NULL);
	pthread_attr_destroy(&attributes);
	return has_started;
}

/* Returns how many workers there are now, the caller included. */
static size_t start_workers(struct worker *workers, size_t wanted)
{
	size_t count = 1;

	for (; count < wanted; count++) {
		workers[count] = (struct worker){ workers->queue, count };
		if (!start_thread(&workers[count].thread, WORKER_STACK_SIZE, worker__run,
				  &workers[count]))
			break;
	}
	return count;
}

void parallel_job__run(const struct parallel_job *job)
{
	size_t count = count_workers(job);
	struct queue queue = { job, job->count / (count * RUNS_PER_WORKER) + 1 };
	struct worker workers[MAX_WORKERS] = { { &queue } };

	count = start_workers(workers, count);
	worker__run(&workers[0]);
	for (size_t i = 1; i < count; i++)
		pthread_join(workers[i].thread, NULL);
	progress__end(job->progress);
}

void side_task__start(struct side_task *task, void *(*run)(void *object), void *object)
{
	task->is_running = start_thread(&task->thread, 0, run, object);
	if (!task->is_running)
		run(object);
}

void side_task__wait(struct side_task *task)
{
	if (!task->is_running)
		return;
	pthread_join(task->thread, NULL);
	task->is_running = false;
}
