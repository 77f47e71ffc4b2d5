// SPDX-License-Identifier: GPL-2.0
#include "util/base/parallel.h"

#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/param.h>
#include <unistd.h>

#define BYTES_PER_WORKER (2U << 20)
/* libdw keeps some thousands of rows on the stack. */
#define WORKER_STACK_SIZE (2U << 20)
/* Neighbouring items share pages, so a worker takes a run of them. */
#define RUNS_PER_WORKER 64
#define NAP_MICROSECONDS 200

struct queue {
	const struct parallel_job *job;
	size_t run_length;
	size_t cpu_count; /* and one more if the caller is a side task, and so counts twice */
	atomic_size_t next;
};

struct worker {
	struct queue *queue;
	size_t number;
	pthread_t thread;
};

static atomic_size_t running_side_tasks;
static __thread bool is_side_task;

/* A side task cannot share its work out, so it ends last if it has to share its CPU. */
static void wait_for_a_cpu(const struct worker *worker)
{
	const struct queue *queue = worker->queue;

	while (worker->number && worker->number + running_side_tasks >= queue->cpu_count &&
	       queue->next < queue->job->count)
		usleep(NAP_MICROSECONDS);
}

static void *worker__run(void *object)
{
	const struct worker *worker = object;
	struct queue *queue = worker->queue;
	const struct parallel_job *job = queue->job;
	size_t first;

	wait_for_a_cpu(worker);
	while ((first = atomic_fetch_add(&queue->next, queue->run_length)) < job->count) {
		if (!worker->number)
			progress__report(job->progress, job->work, first, job->count);
		for (size_t i = first; i < first + queue->run_length && i < job->count; i++)
			job->run(job->shared, worker->number, i);
	}
	return NULL;
}

static size_t count_cpus(void)
{
	cpu_set_t allowed;

	return sched_getaffinity(0, sizeof(allowed), &allowed) ? MAX_WORKERS : CPU_COUNT(&allowed);
}

/* The scheduler may leave a new thread on its parent's CPU for as long as a whole run takes. */
static void send_to_another_cpu(pthread_t thread)
{
	cpu_set_t allowed, others;

	if (sched_getaffinity(0, sizeof(allowed), &allowed))
		return;
	others = allowed;
	CPU_CLR(sched_getcpu(), &others);
	if (!pthread_setaffinity_np(thread, sizeof(others), &others))
		pthread_setaffinity_np(thread, sizeof(allowed), &allowed);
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
	if (has_started)
		send_to_another_cpu(*thread);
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
	u64 wanted = MIN(MIN(job->bytes / BYTES_PER_WORKER, job->count), MAX_WORKERS);
	size_t cpus = wanted > 1 ? count_cpus() : 1, count = MIN(MAX(wanted, 1), cpus);
	struct queue queue = { job, job->count / (count * RUNS_PER_WORKER) + 1,
			       cpus + is_side_task };
	struct worker workers[MAX_WORKERS] = { { &queue } };

	count = start_workers(workers, count);
	worker__run(&workers[0]);
	for (size_t i = 1; i < count; i++)
		pthread_join(workers[i].thread, NULL);
	progress__end(job->progress);
}

static void *side_task__run(void *object)
{
	struct side_task *task = object;

	is_side_task = true;
	task->run(task->object);
	is_side_task = false;
	running_side_tasks--;
	return NULL;
}

void side_task__start(struct side_task *task, void *(*run)(void *object), void *object)
{
	*task = (struct side_task){ .run = run, .object = object };
	running_side_tasks++;
	task->is_running = start_thread(&task->thread, 0, side_task__run, task);
	if (!task->is_running)
		side_task__run(task);
}

void side_task__wait(struct side_task *task)
{
	if (!task->is_running)
		return;
	pthread_join(task->thread, NULL);
	task->is_running = false;
}
