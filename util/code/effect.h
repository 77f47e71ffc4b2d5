/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_CODE_EFFECT_H
#define PERF_CODE_EFFECT_H

#include "arch/effect.h"
#include "util/code/instruction.h"

struct effect instruction__effect(const struct instruction *instruction, const struct arch *arch);

/* How many bytes of the register @number are read by an instruction that needs it. */
static inline unsigned int effect__width_read(const struct effect *effect, unsigned int number)
{
	if (effect->copies[0].size && effect->copies[0].from == number)
		return effect->copies[0].size;
	return effect->access.base == number && effect->access.size ? 8 : effect->width ?: 8;
}

bool instruction__may_store(const struct instruction *instruction, const struct effect *effect,
			    const struct arch *arch);

#endif
