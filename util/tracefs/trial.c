// SPDX-License-Identifier: GPL-2.0
/* No version or file tells how a kernel reads some operands, so perf tries them on itself. */
#include "util/tracefs/trial.h"

#include <errno.h>
#include <limits.h>
#include <link.h>
#include <linux/perf_event.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "util/base/file.h"
#include "util/base/interrupt.h"
#include "util/tracefs/global.h"
#include "util/tracefs/journal.h"

#define KNOWN_VALUE 0x5eed1e55

/* It fits into an operand's offset, and is mostly free. */
#define LOW_ADDRESS 0x70000000

static volatile u32 known;
static bool is_seen_right;

static void set_known(void)
{
	known = KNOWN_VALUE;
}

/* A call through it is never inlined, and starts at the very address that it holds. */
static void (*volatile const probed)(void) = set_known;

/* The first object is the program itself. */
static int find_file_offset(struct dl_phdr_info *object, size_t size, void *result)
{
	u64 address = (uintptr_t)probed - object->dlpi_addr;

	(void)size;
	for (int i = 0; i < object->dlpi_phnum; i++) {
		const ElfW(Phdr) *segment = &object->dlpi_phdr[i];

		if (segment->p_type == PT_LOAD && address - segment->p_vaddr < segment->p_filesz)
			*(u64 *)result = address - segment->p_vaddr + segment->p_offset;
	}
	return 1;
}

/* Counts the hits of one call at which the kernel finds the known value. */
static struct error *count_right_hits(struct probe_files *files, const struct definition *trial,
				      u64 *hits)
{
	struct perf_event_attr attributes = { PERF_TYPE_TRACEPOINT, sizeof(attributes) };
	struct arena *arena = files->context->arena;
	int fd __close = -1;
	char *id;

	TRY(file__read(arena,
		       arena__printf(arena, "%s/events/%s/id", files->root,
				     definition__event_key(arena, trial)),
		       &id, NULL));
	attributes.config = strtoull(id, NULL, 10);
	set_known();
	fd = (int)syscall(SYS_perf_event_open, &attributes, 0, -1, -1, PERF_FLAG_FD_CLOEXEC);
	if (fd < 0 ||
	    ioctl(fd, PERF_EVENT_IOC_SET_FILTER, arena__printf(arena, "known == %u", KNOWN_VALUE)))
		return error__errno(errno, "Failed to open a trial event");
	probed();
	if (read(fd, hits, sizeof(*hits)) != sizeof(*hits))
		return error__errno(errno, "Failed to read a trial event");
	return NULL;
}

static u64 probed_offset(void)
{
	u64 offset = 0;

	dl_iterate_phdr(find_file_offset, &offset);
	return offset;
}

static const char *known_by_file_offset(struct arena *arena)
{
	s64 distance = (s64)(uintptr_t)&known - (s64)(uintptr_t)probed;

	return arena__printf(arena, "@+%lld", (s64)probed_offset() + distance);
}

/* @fetch is an operand that should give the known value. */
static struct error *run_trial(struct probe_files *files, const char *fetch, u64 *hits)
{
	struct arena *arena = files->context->arena;
	struct journal *journal = journal__new(arena);
	struct definition *trial = vec__push(
		arena, &journal->definitions,
		(struct definition){ UPROBE, .group = "perf_probe_trial", .event = "operand",
				     .path = "/proc/self/exe", .offset = probed_offset() });
	struct error *error, *leftover = NULL;
	bool place_is_refused;

	vec__push(arena, &trial->arguments, (struct definition_argument){ "known", fetch, "u32" });
	TRY(journal__save(journal, files));
	error = probe_files__add(files, trial, &place_is_refused);
	if (!error) {
		error = count_right_hits(files, trial, hits);
		leftover = probe_files__remove(files, trial);
	}
	if (leftover)
		journal__abandon(journal);
	return error__combine(error, leftover ?: journal__finish(journal));
}

struct error *check_file_offsets(struct probe_files *files, const struct definitions *definitions)
{
	vec_for_each(definition, definitions) {
		struct error *error;
		u64 hits = 0;

		if (is_seen_right || !reads_at_file_offset(definition))
			continue;
		error = run_trial(files, known_by_file_offset(files->context->arena), &hits);
		if (error)
			return error__prepend(
				error,
				"%s:%s reads memory as @+OFFSET, which many kernels get wrong, and this one could not be tested:\n ",
				definition->group, definition->event);
		is_seen_right = hits;
		if (is_seen_right)
			return NULL;
		return error__hint(
			error__new(
				ENOTSUP,
				"%s:%s reads memory as @+OFFSET, and this kernel adds that offset twice. Linux 7.2 and 6.12.97 do not.",
				definition->group, definition->event),
			"If an older perf made the event, its plan or its cache entry, remove that and make it again.");
	}
	return NULL;
}

struct error *check_listed_file_offsets(struct context *context, struct definition listed)
{
	struct definitions definitions = {};
	struct probe_files *files;
	struct error *error;

	if (is_seen_right || !reads_at_file_offset(&listed))
		return NULL;
	vec__push(context->arena, &definitions, listed);
	TRY(probe_files__open(context, &files));
	HOLD_INTERRUPTS(held);
	TRY(probe_files__lock(files));
	error = check_file_offsets(files, &definitions);
	probe_files__unlock(files);
	/* To "perf record", ENOTSUP would mean that the system's perf may take over. */
	if (error)
		error->code = ESTALE;
	return error;
}

static struct error *try_base_of_zero(struct context *context, const u32 *low, u64 *hits)
{
	struct probe_files *files;
	struct error *error;

	TRY(probe_files__open(context, &files));
	HOLD_INTERRUPTS(held);
	TRY(probe_files__lock(files));
	error = run_trial(files, arena__printf(context->arena, "+%lu(\\0)", (unsigned long)low),
			  hits);
	probe_files__unlock(files);
	return error;
}

bool is_seen_to_follow_zero(struct context *context)
{
	static bool is_tried;
	static u64 hits;
	u32 *low;

	if (is_tried)
		return hits;
	is_tried = true;
	low = mmap((void *)LOW_ADDRESS, sizeof(*low), PROT_READ | PROT_WRITE,
		   MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	if (low == MAP_FAILED)
		return false;
	*low = KNOWN_VALUE;
	if ((uintptr_t)low <= INT_MAX)
		error__ignore(try_base_of_zero(context, low, &hits));
	munmap(low, sizeof(*low));
	return hits;
}
