// SPDX-License-Identifier: GPL-2.0
#include "util/stream/deferred.h"

#include <stdlib.h>

#include "util/base/memory.h"

/* Older headers lack PERF_RECORD_CALLCHAIN_DEFERRED, PERF_CONTEXT_USER_DEFERRED and the flag. */
#define RECORD_CALLCHAIN_DEFERRED 22
#define CONTEXT_USER_DEFERRED ((u64)-640)

struct attr_flags {
	u64 earlier : 38, defer_callchain : 1;
};

struct user_frames {
	size_t count;
	u64 addresses[];
};

bool defers_chains(const struct perf_event_attr *attr)
{
	struct attr_flags flags;

	memcpy(&flags,
	       (const u8 *)attr + offsetof(struct perf_event_attr, read_format) + sizeof(u64),
	       sizeof(flags));
	return flags.defer_callchain;
}

void deferred_chains__add(struct deferred_chains *chains, const void *record)
{
	struct byte_reader body = record__body(record);
	u64 cookie = byte_reader__number(&body, u64), count = byte_reader__number(&body, u64);
	struct user_frames *frames;

	if (record__header(record).type != RECORD_CALLCHAIN_DEFERRED || body.overran ||
	    count > body.left / sizeof(u64) || idmap__get(&chains->by_cookie, cookie))
		return;
	frames = xcalloc(1, sizeof(*frames) + count * sizeof(u64));
	frames->count = count;
	memcpy(frames->addresses, body.next, count * sizeof(u64));
	idmap__set(&chains->by_cookie, cookie, frames);
}

void deferred_chains__join(struct deferred_chains *chains, struct sample *sample)
{
	const u64 user_mark = PERF_CONTEXT_USER;
	const struct user_frames *frames;
	struct {
		u64 mark, cookie;
	} end;
	size_t kept;

	if (sample->frame_count < 2)
		return;
	kept = sample->frame_count - 2;
	memcpy(&end, sample->frames + kept * sizeof(u64), sizeof(end));
	if (end.mark != CONTEXT_USER_DEFERRED)
		return;
	sample->frame_count = kept;
	frames = idmap__get(&chains->by_cookie, end.cookie);
	if (!frames) {
		chains->missing++;
		return;
	}
	strbuf__truncate(&chains->joined, 0);
	strbuf__add_bytes(&chains->joined, sample->frames, kept * sizeof(u64));
	strbuf__add_bytes(&chains->joined, &user_mark, sizeof(user_mark));
	strbuf__add_bytes(&chains->joined, frames->addresses, frames->count * sizeof(u64));
	sample->frames = (const u8 *)chains->joined.text;
	sample->frame_count = chains->joined.length / sizeof(u64);
}

void deferred_chains__release(struct deferred_chains *chains)
{
	idmap__release(&chains->by_cookie, free);
	strbuf__release(&chains->joined);
}
