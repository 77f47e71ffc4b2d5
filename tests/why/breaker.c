// SPDX-License-Identifier: GPL-2.0
/*
 * Usage: twin FOLDER SEED_FILE...
 * Breaks the seeds at random, and keeps in FOLDER an input for each way to an error. For each it
 * prints the input's number, the place of the last branch before that error was made, and those of
 * the callers' tests of it: the first branch that each has taken, and those before later errors.
 *
 * It is linked to an unoptimized library that note-branches.awk and a mark on each error have
 * made to tell this.
 */
#include <setjmp.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>

#define MAX_SIZE 8192
#define MAX_INPUTS 8192
#define MAX_BRANCHES 65536
#define MAX_CALLERS 32

/* Each is a hit of a probe, which is slow in a guest. */
#define MAX_STEPS 30000

/* In steps. */
#define MAX_WORK 1000000000
#define WORK_OF_INPUT 4000

struct input {
	size_t size;
	unsigned char data[MAX_SIZE];
};

/* A compiler copies a test for the ways that lead to it, so the branch before it counts too. */
struct way {
	int branch, before;
};

struct finding {
	struct way way;
	int callers[2 * MAX_CALLERS];
	long steps;
	struct input input;
};

extern const char *const branch_places[];
extern const bool handles_errors;
bool fails(int number, const unsigned char *data, size_t size);
int note_error(void);
void *twin_malloc(size_t size);
void *twin_calloc(size_t count, size_t size);
void *twin_realloc(void *old, size_t size);
void twin_free(void *old);

unsigned char branch_marks[2 * MAX_BRANCHES];

/* The log. Branch 0 is a function's entry. */
long step_count;
int step_branches[65536];
void **step_frames[65536];

static struct input inputs[MAX_INPUTS];
static struct finding findings[MAX_INPUTS];
static size_t input_count, finding_count;
static struct way cause;
static void **top_frame, **caller_frames[MAX_CALLERS];
static long error_step;
static int sequels[MAX_CALLERS], sequel_count;
static sigjmp_buf escape;

/* Each input starts with an empty heap, so that no leak or overrun lasts. */
static _Alignas(16) char heap[8 << 20];
static size_t heap_used;

void *twin_malloc(size_t size)
{
	if (size > sizeof(heap) / 2 || heap_used > sizeof(heap) / 4)
		siglongjmp(escape, 1);
	heap_used += (size + 31) & ~15UL;
	return heap + heap_used - ((size + 31) & ~15UL);
}

void *twin_calloc(size_t count, size_t size)
{
	return memset(twin_malloc(count * size), 0, count * size);
}

void *twin_realloc(void *old, size_t size)
{
	return old ? memmove(twin_malloc(size), old, size) : twin_malloc(size);
}

void twin_free(void *old)
{
}

/* The last step of @frame before step @end, or its entry. */
static long step_before(void **frame, long end)
{
	while (end && step_frames[--end] != frame)
		continue;
	return end;
}

/* A function without a branch of its own leaves it to its caller. */
int note_error(void)
{
	void **frame = *(void ***)__builtin_frame_address(0);
	struct way way = {};

	for (; !way.branch && frame < top_frame && step_count < MAX_STEPS; frame = *frame) {
		long last = step_before(frame, step_count);

		way = (struct way){ step_branches[last], step_branches[step_before(frame, last)] };
	}
	if (cause.branch && !handles_errors) {
		if (way.branch && sequel_count < MAX_CALLERS)
			sequels[sequel_count++] = way.branch;
		return 0;
	}
	cause = way;
	for (int i = 0; i < MAX_CALLERS - 1; i++) {
		caller_frames[i] = frame < top_frame ? frame : NULL;
		frame = frame < top_frame ? *frame : frame;
	}
	error_step = step_count;
	return 0;
}

static void give_up(int number)
{
	siglongjmp(escape, number);
}

static void damage(struct input *input)
{
	static const unsigned char edges[] = { 0, 1, 2, 3, 4, 8, 16, 127, 128, 254, 255 };
	const struct input *other = &inputs[random() % input_count];
	size_t at = random() % (random() % 4 ? input->size : input->size / 8 + 1);
	size_t from = random() % other->size, count = 1 + random() % 8;

	switch (random() % 8) {
	case 0:
		input->size = at + 1;
		break;
	case 1:
		input->data[at] ^= 1 << random() % 8;
		break;
	case 2:
		input->data[at] = edges[random() % sizeof(edges)];
		break;
	case 3:
		input->data[at] += random() % 7 - 3;
		break;
	case 4:
		input->data[at] = other->data[from];
		break;
	case 5:
		if (at + count < input->size)
			memmove(input->data + at, input->data + at + count,
				(input->size -= count) - at);
		break;
	case 6:
		if (input->size + count > MAX_SIZE || from + count > other->size)
			break;
		memmove(input->data + at + count, input->data + at, input->size - at);
		memcpy(input->data + at, other->data + from, count);
		input->size += count;
		break;
	default:
		input->data[at] = random();
	}
}

static void keep_finding(const struct input *input)
{
	struct finding *finding = findings;
	int count = sequel_count;

	while (finding < findings + finding_count && memcmp(&finding->way, &cause, sizeof(cause)))
		finding++;
	if (finding == findings + finding_count && finding_count < MAX_INPUTS - 1)
		finding_count++;
	if (finding->steps && finding->steps <= step_count)
		return;
	*finding = (struct finding){ cause, .steps = step_count, .input = *input };
	memcpy(finding->callers, sequels, count * sizeof(int));
	for (void ***frame = caller_frames; *frame; frame++) {
		long step = error_step;

		while (step < step_count && step_frames[step] < *frame)
			step++;
		if (step < step_count && step_frames[step] == *frame && step_branches[step])
			finding->callers[count++] = step_branches[step];
	}
}

static void try_input(const struct input *input)
{
	static const struct itimerval limit = { .it_value.tv_usec = 20000 }, never;
	static unsigned char known[sizeof(branch_marks)], data[2 * MAX_SIZE];
	bool has_failed;

	memset(data, 0, sizeof(data));
	memcpy(data, input->data, input->size);
	cause = (struct way){};
	step_count = heap_used = sequel_count = 0;
	top_frame = __builtin_frame_address(0);
	if (sigsetjmp(escape, 1))
		return;
	setitimer(ITIMER_VIRTUAL, &limit, NULL);
	has_failed = fails(0, data, input->size);
	setitimer(ITIMER_VIRTUAL, &never, NULL);
	if (has_failed && cause.branch && step_count < MAX_STEPS)
		keep_finding(input);
	if (memcmp(known, branch_marks, sizeof(known)) && input_count < MAX_INPUTS) {
		memcpy(known, branch_marks, sizeof(known));
		inputs[input_count++] = *input;
	}
}

int main(int argc, char **argv)
{
	static struct input input;

	signal(SIGVTALRM, give_up);
	signal(SIGSEGV, give_up);
	signal(SIGFPE, give_up);
	for (int i = 2; i < argc; i++) {
		FILE *file = fopen(argv[i], "r");

		if (!file || !(input.size = fread(input.data, 1, MAX_SIZE, file)))
			return 1;
		fclose(file);
		inputs[input_count++] = input;
	}
	for (long work = 0; input_count && work < MAX_WORK; work += step_count + WORK_OF_INPUT) {
		input = inputs[random() % input_count];
		for (long count = 1 + random() % 3; count; count--)
			damage(&input);
		try_input(&input);
	}
	for (size_t i = 0; i < finding_count; i++) {
		char name[4096];
		FILE *file;

		snprintf(name, sizeof(name), "%s/%zu", argv[1], i);
		file = fopen(name, "w");
		if (!file || !fwrite(findings[i].input.data, findings[i].input.size, 1, file) ||
		    fclose(file))
			return 1;
		printf("%zu %s", i, branch_places[findings[i].way.branch]);
		for (const int *caller = findings[i].callers; *caller; caller++)
			printf(" %s", branch_places[*caller]);
		printf("\n");
	}
	return !finding_count;
}
