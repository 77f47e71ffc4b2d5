/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_FOLLOW_INQUEST_H
#define PERF_FOLLOW_INQUEST_H

#include "util/follow/net.h"

/* Replays each call of one recording once, and hands what a callee's shows to its caller's. */
struct inquest {
	struct arena *arena;
	struct net *net;
	struct idmap causes; /* of each call that has been replayed; its owner releases it */
};

bool can_be_replayed(const struct invocation *call);

/* Sets @call->has_failed. */
void judge_result(struct invocation *call);

/* @call can be replayed. */
const struct causes *inquest__causes(struct inquest *inquest, struct invocation *call);

/* Where a @call fails with 0 or NULL, so may one that it has @tested and that gives an int. */
bool inquest__has_failed_with_zero(struct inquest *inquest, const struct invocation *call,
				   struct invocation *tested);

/* Whether @test compares with zero a status, such as EINVAL, that a callee's test has chosen. */
bool inquest__has_failed_with_status(struct inquest *inquest, const struct invocation *call,
				     const struct cause *test);

/* A negative number that was worked out need not be a failure. */
bool inquest__is_mere_number(struct inquest *inquest, struct invocation *tested);

#endif
