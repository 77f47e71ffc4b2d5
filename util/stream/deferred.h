/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_STREAM_DEFERRED_H
#define PERF_STREAM_DEFERRED_H

#include "util/base/idmap.h"
#include "util/base/strbuf.h"
#include "util/stream/record.h"

/*
 * With "--call-graph fp,defer" a sample's chain ends in a cookie. The user frames follow in a
 * record of their own, when the task leaves the kernel. All zeros is empty.
 */
struct deferred_chains {
	struct idmap by_cookie;
	struct strbuf joined;
	u64 missing; /* samples whose user frames never came */
};

bool defers_chains(const struct perf_event_attr *attr);

/* Keeps @record if it holds user frames. */
void deferred_chains__add(struct deferred_chains *chains, const void *record);

/* Puts the user frames in the place of the cookie, if any. They last until the next call. */
void deferred_chains__join(struct deferred_chains *chains, struct sample *sample);

void deferred_chains__release(struct deferred_chains *chains);

#endif
