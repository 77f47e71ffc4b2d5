/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_TRACEFS_REFUSAL_H
#define PERF_TRACEFS_REFUSAL_H

#include "util/code/instruction.h"
#include "util/place/safety/obstacle.h"
#include "util/syntax/spec.h"

/* How far to look for the places where the kernel allows no kprobe. */
enum ban_search {
	BANS_IN_TABLES,	 /* what is quick: the kernel will tell the rest when it is written to */
	BANS_EVERYWHERE, /* nothing will be written */
	BANS_AFTER_BOOT, /* the same, and the init code of an offline vmlinux */
	BANS_IGNORED,
};

/* The obstacle at a place that the kernel has just refused, which never says why. */
struct obstacle explain_refusal(const struct probe_place *place);

/* The places of one spec that get no probe, counted by obstacle. */
struct skipped_places {
	struct caveats *caveats; /* gets those that cost hits */
	bool breaks_count;	 /* one is a single instruction that is in the way */
	size_t count;
	VEC(struct skipped_kind {
		struct obstacle obstacle;
		struct probe_place first;
		size_t count;
	})
	kinds;
};

void skipped_places__add(struct skipped_places *skipped, const struct probe_place *place,
			 struct obstacle obstacle);

/* Says how many and why: in a warning, or in an error if none is @kept or passes are lost. */
struct error *skipped_places__report(const struct skipped_places *skipped, struct context *context,
				     size_t kept);

/* Whether @site is known to lie inside an instruction of @holder, and which. */
bool find_split_instruction(struct target *target, const struct symbol *holder, struct site site,
			    struct instruction *split);

/* Why @place can have no probe, if it cannot. It may move @place, as avoid_harm() does. */
struct obstacle find_obstacle(struct probe_place *place, const struct probe_point *point,
			      enum ban_search bans);

/* Drops the places that the kernel would refuse and says why; fails if that leaves none. */
struct error *drop_unprobeable_places(struct context *context, const struct probe_point *point,
				      enum ban_search bans, struct probe_places *places);

#endif
