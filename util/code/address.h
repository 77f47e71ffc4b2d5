/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_CODE_ADDRESS_H
#define PERF_CODE_ADDRESS_H

#include "util/code/holding.h"

/* A place in memory, by a name that is the same throughout a function. */
struct address {
	enum {
		ADDRESS_UNKNOWN, /* but for its displacement, which is @offset */
		ADDRESS_IMAGE,
		ADDRESS_FRAME,	 /* from the CFA */
		ADDRESS_POINTER, /* from the value @base */
	} kind;
	s64 offset;
	struct content base;
};

/* @offset bytes from where @holder points before @node runs. */
struct address routine__address(struct routine *routine, u32 node, int holder, s64 offset);

/* What the instruction at @node reads or writes, if it does. */
struct address routine__accessed(struct routine *routine, u32 node);

static inline bool address__has_same_base(struct address a, struct address b)
{
	return a.kind && a.kind == b.kind && content__equal(a.base, b.base);
}

#endif
