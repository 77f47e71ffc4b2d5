// SPDX-License-Identifier: GPL-2.0
#include "util/place/safety/step-back.h"

#include "util/code/arrival.h"
#include "util/code/effect.h"

static bool may_store(const struct instruction *instruction, const struct effect *effect,
		      const struct arch *arch)
{
	if (arch->effects && arch->effects->may_store)
		return arch->effects->may_store(instruction__code(instruction), effect);
	return effect->access.is_store;
}

bool probe_place__step_back(struct probe_place *place)
{
	struct target *target = place->target;
	struct instruction before;
	struct effect effect;

	if (!place->symbol ||
	    site__compare(place->site, symbols__entry(target->symbols, place->symbol)) <= 0 ||
	    !is_only_fallen_into(target, place->symbol, place->site, &before) ||
	    before.kind > INSTRUCTION_NOP)
		return false;
	effect = instruction__effect(&before, target->arch);
	if (effect.changed & register_bit(target->arch->stack_pointer))
		return false;
	place->site = before.site;
	place->overwritten |= effect.changed;
	place->is_before_store = may_store(&before, &effect, target->arch);
	return true;
}
