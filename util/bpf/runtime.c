// SPDX-License-Identifier: GPL-2.0
#include "util/bpf/runtime.h"

#include <errno.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <unistd.h>

#include "util/bpf/automaton.h"
#include "util/bpf/record.h"
#include "util/bpf/scratch.h"
#include "util/bpf/tally.h"
#include "util/kernel/kernel.h"

/* A record has room for its longest datum and this much more. What does not fit then is cut. */
#define SPARE_ROOM (60U << 10)

/* PATH_MAX */
#define LEAST_MATCHED 4096

/* Around a text that is matched: its padding, and the rest of its last stride. */
#define MATCH_MARGIN (3UL * AUTOMATON_STRIDE)

#define MAX_CLOSED_FRAMES 65536
#define LEAST_OPEN_FRAMES 16384
#define OPEN_FRAMES_FOR_EACH_CPU 1024

/* A hit may find no memory at hand for a burst of new keys, so only a larger map grows. */
#define MOST_PREALLOCATED (16U << 20)

#define LEAST_DEFAULT_RING (4U << 20)
#define LEAST_RING_FOR_TALLIES (16U << 20)
#define LEAST_RING_FOR_STACKS (32U << 20)
#define MOST_DEFAULT_RING (64U << 20)
#define RING_FOR_EACH_CPU (256U << 10)

#define INITIAL_PID_NAMESPACE 0xeffffffc
#define MINOR_BITS 20 /* of a device number inside the kernel */

struct ring_reader {
	const struct libbpf_calls *libbpf;
	struct ring_buffer *ring;

	/* During runtime__drain(). */
	struct error *(*take)(void *state, const u8 *record, size_t size);
	void *state;
	struct error *error;
	size_t budget;
};

struct error *runtime__new(struct context *context, struct runtime **result)
{
	struct libbpf_calls *libbpf = arena__new(context->arena, struct libbpf_calls);
	const struct arch *arch = kernel__arch(context);

	if (!arch || !arch->saved_registers)
		return error__new(ENOTSUP, "The BPF engine does not run on this processor.");
	TRY(libbpf__load(libbpf));
	*result = arena__new(context->arena, struct runtime);
	**result = (struct runtime){ context, libbpf, arch, LEAST_MATCHED,
				     .record_size = record__fixed_size(0) };
	return NULL;
}

static size_t room_for(const struct data *data)
{
	size_t longest = 0;

	vec_for_each(datum, data)
		longest = MAX(longest, (size_t)datum->limit);
	return MIN(record__max_size(data), record__fixed_size(data->count) + longest + SPARE_ROOM);
}

void runtime__expect(struct runtime *runtime, const struct handler *handler)
{
	size_t room = room_for(&handler->data);

	runtime->record_size = MAX(runtime->record_size, room);
	if (handler->action == ACTION_HOLD)
		runtime->held_size = MAX(runtime->held_size, room);
	runtime->kept_count = MAX(runtime->kept_count, handler->frame.kept.count);
	if (handler->frame.use != FRAME_UNUSED && handler->frame.is_closed)
		runtime->has_closed_frames = true;
	else if (handler->frame.use != FRAME_UNUSED)
		runtime->has_open_frames = true;
	runtime->has_tallies |= handler->action == ACTION_TALLY;
	vec_for_each(datum, &handler->data)
		runtime->has_stacks |= datum->kind == DATUM_USER_STATE;
	runtime->has_matches |= handler__uses(handler, EXPR_MATCH);
}

static void close_owned(void *fd)
{
	close(*(int *)fd);
}

void runtime__own(struct runtime *runtime, int fd)
{
	int *owned = arena__new(runtime->context->arena, int);

	*owned = fd;
	arena__on_release(runtime->context->arena, close_owned, owned);
}

static struct error *create_map(struct runtime *runtime, enum bpf_map_type type, u32 flags,
				size_t key_size, size_t value_size, size_t entries, int *fd)
{
	struct bpf_map_create_opts options = { sizeof(options), .map_flags = flags };

	*fd = runtime->libbpf->bpf_map_create(type, "perf_probe", key_size, value_size, entries,
					      &options);
	if (*fd < 0)
		return error__errno(errno, "Failed to create a BPF map");
	runtime__own(runtime, *fd);
	return NULL;
}

struct error *runtime__new_map(struct runtime *runtime, enum bpf_map_type type, size_t key_size,
			       size_t value_size, size_t entries, int *fd)
{
	bool grows =
		type == BPF_MAP_TYPE_HASH && (key_size + value_size) * entries > MOST_PREALLOCATED;

	return create_map(runtime, type, grows ? BPF_F_NO_PREALLOC : 0, key_size, value_size,
			  entries, fd);
}

static int take_record(void *state, void *record, size_t size)
{
	struct ring_reader *reader = state;

	reader->error = reader->take(reader->state, record, size);
	reader->budget -= MIN(reader->budget, size);
	return reader->error || !reader->budget ? -ECANCELED : 0;
}

static void close_ring(void *object)
{
	struct ring_reader *reader = object;

	reader->libbpf->ring_buffer__free(reader->ring);
}

static struct error *open_ring(struct runtime *runtime, size_t size)
{
	struct ring_reader *reader = arena__new(runtime->context->arena, struct ring_reader);

	/* It takes a power of two of pages, and two of the longest records must fit. */
	runtime->ring_size = getpagesize();
	while (runtime->ring_size < size || runtime->ring_size <= 2 * runtime->record_size)
		runtime->ring_size *= 2;
	TRY(runtime__new_map(runtime, BPF_MAP_TYPE_RINGBUF, 0, 0, runtime->ring_size,
			     &runtime->ring_fd));
	reader->libbpf = runtime->libbpf;
	reader->ring =
		runtime->libbpf->ring_buffer__new(runtime->ring_fd, take_record, reader, NULL);
	if (!reader->ring)
		return error__errno(errno, "Failed to map the BPF ring buffer");
	arena__on_release(runtime->context->arena, close_ring, reader);
	runtime->reader = reader;
	return NULL;
}

static void unmap_counters(void *counters)
{
	munmap(counters, COUNTER_COUNT * sizeof(u64));
}

/* They are mapped, since the kernel skips a kprobe's program while its CPU looks into a map. */
static struct error *open_counters(struct runtime *runtime)
{
	size_t size = COUNTER_COUNT * sizeof(u64);
	void *counters;

	TRY(create_map(runtime, BPF_MAP_TYPE_ARRAY, BPF_F_MMAPABLE, sizeof(u32), size, 1,
		       &runtime->globals_fd));
	counters = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, runtime->globals_fd, 0);
	if (counters == MAP_FAILED)
		return error__errno(errno, "Failed to map the BPF counters");
	arena__on_release(runtime->context->arena, unmap_counters, counters);
	runtime->counters = counters;
	return NULL;
}

static struct error *find_namespace(struct runtime *runtime)
{
	const char *path =
		arena__printf(runtime->context->arena, "%s/self/ns/pid", runtime->context->procfs);
	struct stat status;

	/* A kernel without namespaces has no such file. */
	if (stat(path, &status))
		return errno == ENOENT ? NULL : error__errno(errno, "Failed to read %s", path);
	if (status.st_ino != INITIAL_PID_NAMESPACE) {
		runtime->namespace_device =
			(u64)major(status.st_dev) << MINOR_BITS | minor(status.st_dev);
		runtime->namespace_inode = status.st_ino;
	}
	return NULL;
}

static struct error *open_tallies(struct runtime *runtime)
{
	if (getrandom(&runtime->seed, sizeof(runtime->seed), GRND_INSECURE) < 0)
		return error__errno(errno, "Failed to get a random number");
	return runtime__new_map(runtime, BPF_MAP_TYPE_HASH, sizeof(u64),
				sizeof(struct tally_counts), MAX_TALLIES, &runtime->tallies_fd);
}

static size_t least_ring_size(const struct runtime *runtime)
{
	if (runtime->has_stacks)
		return LEAST_RING_FOR_STACKS;
	return runtime->has_tallies ? LEAST_RING_FOR_TALLIES : LEAST_DEFAULT_RING;
}

struct error *runtime__start(struct runtime *runtime, size_t ring_size)
{
	int cpus = runtime->libbpf->libbpf_num_possible_cpus();
	size_t slot = scratch_text_offset(runtime) +
		      (runtime->has_matches ? runtime->max_matched + MATCH_MARGIN : sizeof(u64));

	if (cpus < 0)
		return error__errno(-cpus, "Failed to count the CPUs");
	if (!ring_size)
		ring_size = MIN(MAX((size_t)cpus * RING_FOR_EACH_CPU, least_ring_size(runtime)),
				(size_t)MOST_DEFAULT_RING);
	TRY(find_namespace(runtime));
	TRY(open_counters(runtime));
	TRY(runtime__new_map(runtime, BPF_MAP_TYPE_ARRAY, sizeof(u32), slot,
			     (size_t)cpus * SCRATCH_SLOTS, &runtime->scratch_fd));
	if (runtime->has_closed_frames)
		TRY(runtime__new_map(runtime, BPF_MAP_TYPE_HASH, sizeof(struct frame_key),
				     frame_record_offset(runtime) + runtime->held_size,
				     MAX_CLOSED_FRAMES, &runtime->closed_frames_fd));
	if (runtime->has_open_frames)
		TRY(runtime__new_map(runtime, BPF_MAP_TYPE_LRU_HASH, sizeof(struct frame_key),
				     frame_record_offset(runtime),
				     MAX(LEAST_OPEN_FRAMES, cpus * OPEN_FRAMES_FOR_EACH_CPU),
				     &runtime->open_frames_fd));
	if (runtime->has_tallies)
		TRY(open_tallies(runtime));
	return open_ring(runtime, ring_size);
}

struct error *runtime__drain(struct runtime *runtime,
			     struct error *(*take)(void *state, const u8 *record, size_t size),
			     void *state)
{
	struct ring_reader *reader = runtime->reader;

	/* Without a budget, a flood would keep it here for good. */
	*reader = (struct ring_reader){ reader->libbpf, reader->ring, take,
					state,		NULL,	      runtime->ring_size };
	runtime->libbpf->ring_buffer__consume(reader->ring);
	return reader->error;
}

u64 runtime__count(const struct runtime *runtime, enum runtime_counter counter)
{
	return runtime->counters[counter];
}

u64 runtime__count_skips(const struct runtime *runtime, int program)
{
	struct bpf_prog_info info = {};
	u32 size = sizeof(info);

	runtime->libbpf->bpf_obj_get_info_by_fd(program, &info, &size);
	return info.recursion_misses;
}
