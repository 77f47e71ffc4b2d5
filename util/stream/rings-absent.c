// SPDX-License-Identifier: GPL-2.0
/* Replaces rings.c in a build without libperf. Opening fails, so nothing else is called. */
#include "util/stream/rings.h"

#include <errno.h>

struct error *rings__check_support(void)
{
	return error__new(
		ENOSYS,
		"This perf was built without libperf, so it cannot record. Run scripts/kernel-source and build it again.");
}

struct error *rings__open(struct context *context __maybe_unused,
			  const struct trace_events *events __maybe_unused,
			  const struct ring_options *options __maybe_unused,
			  struct rings **result __maybe_unused)
{
	return rings__check_support();
}

void rings__close(struct rings *rings __maybe_unused)
{
}

struct error *rings__enable(struct rings *rings __maybe_unused)
{
	return rings__check_support();
}

void rings__disable(struct rings *rings __maybe_unused)
{
}

bool rings__map_data(const struct rings *rings __maybe_unused)
{
	return false;
}

const struct perf_event_attr *rings__attr(const struct rings *rings __maybe_unused,
					  size_t event __maybe_unused)
{
	return NULL;
}

const struct event_ids *rings__ids(const struct rings *rings __maybe_unused,
				   size_t event __maybe_unused)
{
	return NULL;
}

int rings__fd(const struct rings *rings __maybe_unused)
{
	return -1;
}

struct error *rings__drain(struct rings *rings __maybe_unused,
			   struct record_sink sink __maybe_unused)
{
	return rings__check_support();
}

u64 rings__lost(const struct rings *rings __maybe_unused)
{
	return 0;
}

void rings__withdraw(struct rings *rings __maybe_unused, size_t event __maybe_unused)
{
}

bool rings__have_events(const struct rings *rings __maybe_unused)
{
	return false;
}

bool rings__may_lack_thread(const struct rings *rings __maybe_unused)
{
	return false;
}

bool rings__miss_new_cpu(const struct rings *rings __maybe_unused, int cpu __maybe_unused)
{
	return false;
}

struct error *rings__attach_process(struct rings *rings __maybe_unused, int pid __maybe_unused)
{
	return rings__check_support();
}

struct error *rings__attach_cpu(struct rings *rings __maybe_unused, int cpu __maybe_unused)
{
	return rings__check_support();
}

u64 rings__count(const struct rings *rings __maybe_unused, size_t event __maybe_unused)
{
	return 0;
}

bool rings__flush_losses(struct rings *rings __maybe_unused)
{
	return false;
}
