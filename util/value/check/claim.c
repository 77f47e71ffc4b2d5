// SPDX-License-Identifier: GPL-2.0
#include "util/value/check/claim.h"

#include <sys/param.h>

struct register_reads claim__register_reads(const struct claim *claim)
{
	unsigned int number = claim->spot.number;
	struct register_reads reads = {};
	const struct flow *flow = &claim->routine->flow;
	struct contents here, there;
	ARENA(scratch);
	bool *is_reached = arena__alloc(&scratch, flow->node_count, sizeof(*is_reached));

	flow__reach(flow, claim->node, is_reached);
	routine__contents(claim->routine, claim->node, &here);
	for (u32 node = 0; reads.widest < 8 && node < flow->code.count; node++) {
		const struct effect *effect = &claim->routine->steps[node].effect;

		if (!is_reached[node] || !(effect->needed & claim->spot.registers) ||
		    !spot__equal(claim->spot, claim__spot_before(claim, node)))
			continue;
		routine__contents(claim->routine, node, &there);
		if (!content__equal(here.of[number], there.of[number]))
			continue;
		reads.widest = MAX(reads.widest, effect__width_read(effect, number));
		reads.is_extended |= effect__width_read(effect, number) < effect->width;
	}
	return reads;
}

struct content claim__content(const struct claim *claim)
{
	struct contents here;

	routine__contents(claim->routine, claim->node, &here);
	return here.of[spot__holder(claim->spot, claim->routine)];
}

u32 claim__end_of_run(const struct claim *claim)
{
	return MIN(claim->node + claim->frame->schedule->run.count,
		   claim->routine->flow.code.count);
}

bool claim__follows_loop(const struct claim *claim)
{
	vec_for_each(edge, &claim->routine->flow.back_edges) {
		if (edge->head <= claim->node)
			return true;
	}
	return false;
}

enum handout claim__handout(struct claim *claim)
{
	if (claim->spot.kind != SPOT_SLOT)
		return HANDOUT_NONE;
	return routine__handout(claim->routine, claim->spot.slot - (s64)claim->bits.start / 8,
				type__size(&claim->type));
}

enum verdict unless_assigned(const struct claim *claim, int first, int last)
{
	struct usage usage = {};
	ARENA(scratch);

	if (!read_usage(&scratch, claim->frame, claim->variable, claim->bits, &usage) ||
	    usage.is_address_taken || usage__assigns_between(&usage, first, last))
		return VERDICT_UNCHECKED;
	/* Without markers, nothing shows which of several assignments the spot has followed. */
	return first <= last && !claim->frame->has_markers && usage.assignments.count > 1 ?
		       VERDICT_UNCHECKED :
		       VERDICT_HOLDS;
}
